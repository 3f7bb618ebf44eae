// The comparison's charts.
function costAxis(title, values) {
  const wide = Math.max(...values) > 30 * Math.min(...values);
  return wide ? { title, type: "log", dtick: 1 } : { title, type: "linear", rangemode: "tozero" };
}

function drawCosts(cohort, entries) {
  const families = [...new Set(cohort.entries.map((entry) => entry.family))];
  const titles = {
    train_seconds: "Training time (s)",
    texts_per_second: "Prediction speed (texts/s)",
    megabytes: "Model size (MB)",
  };
  for (const [cost, title] of Object.entries(titles)) {
    const traces = families.map((family, n) => {
      const own = entries.filter((entry) => entry.family === family);
      return {
        name: plain(family), mode: "markers", marker: { size: 10, color: seriesColour(n) },
        x: own.map((entry) => entry[cost]), y: own.map((entry) => entry.val_score),
        text: own.map((entry) => plain(entry.model)), cliponaxis: false,
        hovertemplate: "%{text}: %{y:.3f} at %{x:,.3r}<extra></extra>",
        error_y: {
          array: own.map((entry) => entry.val_high - entry.val_score),
          arrayminus: own.map((entry) => entry.val_score - entry.val_low),
          visible: entries.length <= 20, thickness: 1, width: 0,
        },
      };
    });
    const x = costAxis(title, entries.map((entry) => entry[cost]));
    plot(byId(cost), traces, x, { title: `Validation ${cohort.metric}` });
  }
}

const line = ({ side, label }, x, y, { name = "", dash = "solid", ...rest } = {}) => ({
  x, y, name: plain(`${label}${name}`), mode: "lines", line: { color: colour(side), dash }, ...rest,
});

function drawPrecision(cohort, pair, recalls) {
  byId("ranking").hidden = !cohort.drawn_classes.length;
  if (byId("ranking").hidden) return;
  const chosen = cohort.drawn_classes[byId("class").selectedIndex];
  const traces = pair.map((run) => line(run, recalls, run.precisions[chosen]));
  plot(byId("precision"), traces, { title: "Recall", range: [0, 1] }, { title: "Precision", range: [0, 1.03] });
}

function drawCalibration(pair) {
  const traces = pair.map((run) => line(run, run.calibration.confidence, run.calibration.right, {
    mode: "lines+markers", text: run.calibration.rows,
    hovertemplate: "%{text} rows: %{y:.0%} right at %{x:.0%}<extra></extra>",
  }));
  const low = Math.floor(10 * Math.min(...traces.flatMap((trace) => trace.x))) / 10;
  const ideal = { x: [low, 1], y: [low, 1], name: "ideal", mode: "lines", line: { color: colour("muted"), dash: "dot", width: 1 } };
  plot(byId("calibration"), [...traces, ideal], { title: "Probability given" }, { title: "Share that is right" });
}

function drawLearning(cohort, pair) {
  const without = new Set(pair.filter((run) => !run.learning.epoch.length).map((run) => run.label));
  byId("no-epochs").textContent = without.size ? `Not trained in epochs: ${[...without].join(", ")}.` : "";
  const runs = pair.filter((run) => run.learning.epoch.length);
  byId("curves").hidden = !runs.length;
  if (!runs.length) return;
  const curve = (run, key, options) =>
    line(run, run.learning.epoch, run.learning[key], { mode: "lines+markers", marker: { size: 5 }, ...options });
  const last = Math.max(...runs.map((run) => run.learning.epoch.at(-1)));
  const x = { title: "Epoch", dtick: Math.ceil(last / 10) };
  plot(byId("score-curve"), runs.map((run) => curve(run, "score")), x, { title: `Validation ${cohort.metric}` });
  const losses = runs.flatMap((run) => [
    curve(run, "val_loss", { name: ", validation" }),
    curve(run, "train_loss", { name: ", training", dash: "dot" }),
  ]).filter((trace) => trace.y.length);
  plot(byId("loss-curve"), losses, x, { title: "Loss" });
}

function drawSearch(section, search) {
  const shares = Object.entries(search.importances).reverse();
  if (shares.length) {
    const bars = {
      type: "bar", orientation: "h", marker: { color: colour("a") },
      x: shares.map(([, share]) => share), y: shares.map(([key]) => plain(key)),
    };
    plot(section.querySelector(".importance"), [bars], { title: "", tickformat: ".0%" }, { title: "" }, { showlegend: false });
  }
  const key = section.querySelector("select").value;
  const traces = [["finished", "a"], ["pruned", "muted"]].map(([outcome, tone]) => {
    const trials = search.trials.filter((trial) => trial.outcome === outcome);
    const values = trials.map((trial) => trial.settings[key]);
    return {
      name: outcome, mode: "markers", marker: { color: colour(tone), size: 9 },
      x: values.map((value) => (typeof value === "number" ? value : plain(value))),
      y: trials.map((trial) => trial.score), text: trials.map((trial) => `trial ${trial.number}`),
    };
  });
  const values = traces.flatMap((trace) => trace.x);
  const wide = Math.min(...values) > 0 && Math.max(...values) > 8 * Math.min(...values);
  const type = values.every(Number.isFinite) ? (wide ? "log" : "linear") : "category";
  plot(section.querySelector(".trials"), traces, { title: key, type, dtick: wide ? "D2" : undefined, tickformat: "~g" }, { title: `Validation ${search.metric.replace("_", " ").replace("f1", "F1")}` });
}
