// The lists of tweets.
// Each answer has `who` gave it, the `answer`, and optionally a `tone` and a `note`.
function tweetCard(cohort, { row, text, gold, extra = [] }, ...answers) {
  const all = [{ who: "gold", answer: gold }, ...answers];
  const pill = ({ who, tone = "", note = "" }, wording) => el("span", { class: `pill ${tone}` }, `${who}${wording}${note}`);
  const about = [`row ${row}`, ...extra.filter(Boolean).map((cell) => el("b", {}, cell))];
  if (!Array.isArray(gold)) {
    return el("div", { class: "tweet" }, el("p", { dir: "auto" }, text),
      el("div", {}, about, all.map((each) => pill(each, `: ${cohort.answers[each.answer]}`))));
  }
  const characters = [...text]; // Offsets count characters, and JavaScript's own count halves of emoji.
  const part = (start, end) => characters.slice(start, end).join("");
  const marked = ({ answer: [start, end], tone = "" }) =>
    el("p", { dir: "auto" }, part(0, start), el("mark", { class: tone }, part(start, end)), part(end));
  return el("div", { class: "tweet" },
    el("div", { class: "spans" }, all.flatMap((each) => [pill(each, ""), marked(each)])), el("div", {}, about));
}

function predictedList(cohort, pair, rows) {
  const { row, text, gold, extra } = cohort.tweets;
  const answer = (run, n) => ({
    who: run.side.toUpperCase(), answer: run.predicted[n], note: ` (${run.percent[n]}%)`,
    tone: { 0: "bad", 100: "good" }[run.credit[n]] ?? "partly",
  });
  return pagedList(rows, (n) =>
    tweetCard(cohort, { row: row[n], text: text[n], gold: gold[n], extra: extra[n] }, ...pair.map((run) => answer(run, n))));
}

let chosenSide = 0;

function drawDifferences(cohort, [a, b]) {
  const { text } = cohort.tweets;
  const query = byId("search").value.trim().toLowerCase();
  const matching = [...text.keys()].filter((n) => text[n].toLowerCase().includes(query));
  const sides = [["Only A is right", true, false], ["Only B is right", false, true], ["Both are wrong", false, false]];
  const lists = sides.map(([, aRight, bRight]) =>
    matching.filter((n) => (a.credit[n] === 100) === aRight && (b.credit[n] === 100) === bRight));
  byId("sides").replaceChildren(...sides.map(([name], side) => {
    const click = () => {
      chosenSide = side;
      drawDifferences(cohort, [a, b]);
    };
    return el("button", { type: "button", "aria-pressed": side === chosenSide, click }, `${name} (${count(lists[side].length)})`);
  }));
  const sureness = (n) => a.percent[n] + b.percent[n];
  const rows = lists[chosenSide].sort((one, other) => sureness(other) - sureness(one));
  byId("differences").replaceChildren(predictedList(cohort, [a, b], rows));
}

function drawConfusion(cohort, pair) {
  const { labels, tweets } = cohort;
  byId("confusions").hidden = !pair[0].confusion;
  if (!pair[0].confusion) return;
  function read(run, gold, predicted) {
    const rows = [...tweets.gold.keys()].filter((n) => tweets.gold[n] === gold && run.predicted[n] === predicted);
    rows.sort((one, other) => run.percent[other] - run.percent[one]);
    const title = `Gold ${labels[gold]}, predicted ${labels[predicted]} by ${run.label} (${count(rows.length)})`;
    byId("cell").replaceChildren(el("h3", {}, title), predictedList(cohort, pair, rows));
  }
  const matrix = (run) => {
    const rows = run.confusion.map((counts, gold) => {
      const total = counts.reduce((sum, cell) => sum + cell) || 1;
      return el("tr", {}, el("th", { scope: "row" }, labels[gold]), counts.map((cell, predicted) => {
        const click = (event) => {
          press(event.target, byId("confusion"));
          read(run, gold, predicted);
        };
        const style = `--tone:var(--${run.side});--share:${(50 * cell) / total}%`;
        return el("td", {}, el("button", { type: "button", "aria-pressed": false, style, click }, count(cell)));
      }));
    });
    const head = el("tr", {}, el("td", {}), labels.map((label) => el("th", { scope: "col" }, label)));
    const table = el("table", { class: "matrix" }, el("thead", {}, head), el("tbody", {}, rows));
    return el("div", {}, el("h3", { class: run.side }, run.label), el("div", { class: "scroll" }, table));
  };
  byId("confusion").replaceChildren(...pair.map(matrix));
  byId("cell").replaceChildren();
}

function drawDoubts(cohort) {
  const { suspects, suspect_count, conflicts, conflict_count } = cohort.tweets;
  const amount = (shown, all) => (shown.length < all ? `the first ${shown.length} of ${count(all)}` : count(all));
  byId("suspects-title").textContent = `Every run confidently disagrees (${amount(suspects, suspect_count)})`;
  byId("suspects").replaceChildren(pagedList(suspects, (tweet) => tweetCard(cohort, tweet,
    { who: "best run", answer: tweet.predicted, tone: "bad", note: ` (${tweet.percent}%)` })));
  byId("conflicts-title").textContent = `Duplicates with conflicting labels (${amount(conflicts, conflict_count)})`;
  byId("conflicts").replaceChildren(pagedList(conflicts, (group) => group.map((tweet) => tweetCard(cohort, tweet)), 3));
}
