// The tables of scores.
function scoreColumn(cohort, split, title) {
  const get = (entry, name) => entry[`${split}_${name}`];
  const low = Math.min(...cohort.entries.map((entry) => get(entry, "low")));
  const span = Math.max(...cohort.entries.map((entry) => get(entry, "high"))) - low || 1;
  const share = (value) => `${(100 * value) / span}%`;
  const show = (entry) => [
    el("b", {}, fixed(get(entry, "score"))),
    get(entry, "spread") !== null && ` ± ${fixed(get(entry, "spread"))}`,
    el("div", { class: "range" },
      el("i", { style: `left:${share(get(entry, "low") - low)};width:${share(get(entry, "high") - get(entry, "low"))}` }),
      el("b", { style: `left:${share(get(entry, "score") - low)}` })),
    el("small", { class: "muted" }, `${fixed(get(entry, "low"))} to ${fixed(get(entry, "high"))}`),
  ];
  return { title: `${title} ${cohort.metric}`, value: (entry) => -cohort.sign * get(entry, "score"), show };
}

function modelCell(entry) {
  const codes = (settings) => Object.entries(settings).map(([key, value]) => el("code", {}, `${key}=${value}`));
  const folders = entry.runs.map((run) => el("code", {}, run.name));
  return [
    el("details", {}, el("summary", {}, el("b", {}, entry.model)),
      el("div", { class: "settings" }, el("p", {}, "Runs: ", folders), el("p", {}, codes(entry.all_settings)))),
    el("div", { class: "settings" }, codes(entry.differences)),
  ];
}

function verdictCell(entry) {
  const won = entry.p_value === null || entry.verdict === `${entry.model} is better`;
  const tone = won ? "good" : entry.verdict.endsWith("is better") ? "bad" : "";
  const p = entry.p_value !== null && (entry.p_value < 0.001 ? " p < 0.001" : ` p = ${fixed(entry.p_value)}`);
  return [el("span", { class: `pill ${tone}` }, entry.verdict), el("small", { class: "muted" }, p)];
}

function leaderboardTable(cohort) {
  const number = (title, key) => ({ title, class: "number", value: (entry) => entry[key], show: (entry) => rough(entry[key]) });
  return sortableTable(byId("leaderboard"), [
    { title: "Model", value: (entry) => entry.model, show: modelCell },
    scoreColumn(cohort, "val", "Validation"),
    ...(cohort.entries[0].test_score === null ? [] : [scoreColumn(cohort, "test", "Test")]),
    { title: "Verdict", value: (entry) => -(entry.p_value ?? 2), show: verdictCell },
    number("Seeds", "seeds"),
    number("Train (s)", "train_seconds"),
    number("Texts/s", "texts_per_second"),
    number("MB", "megabytes"),
  ]);
}

function drawClasses(cohort, pair) {
  const rows = (n) => cohort.class_rows[n];
  const scores = cohort.class_measures.flatMap((name, position) => pair.map((run) => ({
    title: `${run.side.toUpperCase()} ${name}`,
    value: (n) => run.per_class[n][position],
    show: (n) => meter(run.per_class[n][position], run.side),
  })));
  byId("classes").hidden = !cohort.labels.length;
  sortableTable(byId("classes"), [
    { title: "Class", value: (n) => cohort.labels[n] },
    { title: "Rows", class: "number", value: rows, show: (n) => count(rows(n)) },
    ...scores,
  ])([...cohort.labels.keys()]);
}

function drawSlices({ tweets }, pair) {
  const slice = tweets.slices[byId("slice").selectedIndex];
  const groups = slice.values.map((name, position) => ({ name, position, rows: 0, a: 0, b: 0 }));
  slice.codes.forEach((code, n) => {
    groups[code].rows += 1;
    for (const run of pair) groups[code][run.side] += run.credit[n] / 100;
  });
  const gap = (group) => (group.a - group.b) / group.rows;
  sortableTable(byId("slices"), [
    { title: slice.name, value: (group) => (slice.ordered ? group.position : group.name), show: (group) => group.name },
    { title: "Rows", class: "number", value: (group) => group.rows, show: (group) => count(group.rows) },
    ...pair.map(({ side, label }) => ({
      title: `${side.toUpperCase()}: ${label}`,
      value: (group) => group[side] / group.rows,
      show: (group) => meter(group[side] / group.rows, side),
    })),
    { title: "A − B", class: "number", value: gap, show: (group) => fixed(gap(group)) },
  ])(groups.filter((group) => group.rows));
}
