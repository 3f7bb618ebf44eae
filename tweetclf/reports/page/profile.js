// The profile's charts and controls. The rest of its page is plain HTML.
const { names, histograms, rates } = JSON.parse(byId("data").textContent);

function drawHistograms() {
  document.querySelectorAll(".histogram").forEach((target, n) => {
    const { name, x, shares } = histograms[n];
    const traces = shares.map((y, c) => ({
      x, y, name: plain(names[c]), mode: "lines", line: { color: seriesColour(c), shape: "hvh", width: 1.5 },
    }));
    plot(target, traces, { title: name }, { title: "Share of the class", tickformat: ".0%", rangemode: "tozero" });
  });
}

function drawRates() {
  const { name, values, counts } = rates[byId("column").selectedIndex];
  const total = (n) => counts[n].reduce((sum, cell) => sum + cell);
  sortableTable(byId("rates"), [
    { title: name, value: (n) => values[n] },
    { title: "Rows", class: "number", value: total, show: (n) => count(total(n)) },
    ...names.map((title, c) => ({
      title, value: (n) => counts[n][c] / total(n), show: (n) => meter(counts[n][c] / total(n), "a"),
    })),
  ])([...values.keys()]);
}

byId("kind").onchange = () => document.querySelectorAll(".frequent").forEach((list, n) => {
  list.hidden = n !== byId("kind").selectedIndex;
});
if (rates.length) {
  byId("column").onchange = drawRates;
  drawRates();
}
followTheme(drawHistograms);
drawHistograms();
