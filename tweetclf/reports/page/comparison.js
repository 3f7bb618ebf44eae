// What is chosen in the comparison, and what each control redraws.
const { cohorts, searches, recalls } = JSON.parse(byId("data").textContent);
const searchSections = [...document.querySelectorAll("section.search")];
let cohort, runs, pair, showEntries;

function unpack(packed, length) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const Numbers = { 2: Uint16Array, 4: Uint32Array }[bytes.length / length] ?? Uint8Array;
  return new Numbers(bytes.buffer);
}

// An answer is a number in `cohort.answers`, or a start and an end in the text.
function unpackAnswers(packed, gold) {
  if (!Array.isArray(gold[0])) return unpack(packed, gold.length);
  const ends = unpack(packed, 2 * gold.length);
  return gold.map((_, n) => [ends[2 * n], ends[2 * n + 1]]);
}

function chooseCohort() {
  cohort = cohorts[byId("cohort").selectedIndex];
  const { entries, tweets } = cohort;
  for (const part of ["title", "sentence", "caveat"]) byId(part).textContent = cohort[part];
  byId("sample").textContent = tweets.row.length < tweets.total
    ? `To keep this page small, the lists of tweets and the scores by column use a random ${count(tweets.row.length)} of the ${count(tweets.total)} rows.`
    : "";
  runs = entries.flatMap((entry) =>
    entry.runs.map((run) => ({ ...run, label: entry.seeds > 1 ? `${entry.model}, seed ${run.seed}` : entry.model })));
  const names = runs.map((run) => `${run.label} (${run.name})`);
  setOptions(byId("run-a"), names);
  setOptions(byId("run-b"), names, entries.length > 1 ? entries[0].seeds : runs.length - 1);
  setOptions(byId("class"), cohort.drawn_classes.map((n) => cohort.labels[n]), cohort.drawn_classes.indexOf(cohort.first_class));
  setOptions(byId("slice"), tweets.slices.map((slice) => slice.name));
  byId("slice-title").textContent = `${cohort.credit[0].toUpperCase()}${cohort.credit.slice(1)} by`;
  showEntries = leaderboardTable(cohort);
  filterEntries();
  choosePair();
  drawDoubts(cohort);
}

function filterEntries() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const entries = cohort.entries.filter((entry) =>
    words.every((word) => `${entry.model} ${entry.settings} ${entry.verdict.replace(/.* is better/, "")}`.toLowerCase().includes(word)));
  showEntries(entries);
  drawCosts(cohort, entries);
}

function choosePair() {
  pair = ["a", "b"].map((side) => {
    const run = runs[byId(`run-${side}`).selectedIndex], rows = cohort.tweets.row.length;
    const predicted = unpackAnswers(run.predicted, cohort.tweets.gold);
    return { ...run, side, predicted, percent: unpack(run.percent, rows), credit: unpack(run.credit, rows) };
  });
  for (const draw of [drawDifferences, drawConfusion, drawClasses, drawSlices]) draw(cohort, pair);
  drawPairCharts();
}

function drawPairCharts() {
  drawPrecision(cohort, pair, recalls);
  drawCalibration(pair);
  drawLearning(cohort, pair);
}

const drawSearches = () => searchSections.forEach((section, n) => drawSearch(section, searches[n]));

byId("cohort").onchange = chooseCohort;
byId("filter").oninput = filterEntries;
byId("run-a").onchange = byId("run-b").onchange = choosePair;
byId("search").oninput = () => drawDifferences(cohort, pair);
byId("class").onchange = () => drawPrecision(cohort, pair, recalls);
byId("slice").onchange = () => drawSlices(cohort, pair);
searchSections.forEach((section, n) => {
  const { importances, trials } = searches[n], select = section.querySelector("select");
  setOptions(select, Object.keys({ ...importances, ...trials[0].settings }));
  select.onchange = drawSearches;
});

followTheme(() => [filterEntries, drawPairCharts, drawSearches].forEach((draw) => draw()));
chooseCohort();
drawSearches();
