// Plotly in the page's theme.
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const seriesColour = (n) => colour(`series-${n % 6}`);
// Plotly reads a few HTML tags in its labels.
const plain = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function plot(target, traces, x, y, layout = {}) {
  const axis = ({ title, ...rest }) => ({
    title: { text: plain(title), standoff: 8 },
    gridcolor: colour("line"), zeroline: false, automargin: true, fixedrange: true, ...rest,
  });
  Plotly.react(target, traces, {
    xaxis: axis(x), yaxis: axis(y),
    margin: { l: 50, r: 10, t: 30, b: 40 },
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
    font: { color: colour("muted"), family: "system-ui, sans-serif", size: 12 },
    showlegend: true, legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hovermode: "closest", dragmode: false, ...layout,
  }, { displayModeBar: false, responsive: true });
}

function followTheme(redraw) {
  const root = document.documentElement, prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const set = (dark) => (root.dataset.theme = dark ? "dark" : "light");
  const change = (dark) => {
    set(dark);
    redraw();
  };
  prefersDark.onchange = () => change(prefersDark.matches);
  byId("theme").onclick = () => change(root.dataset.theme !== "dark");
  set(prefersDark.matches);
}
