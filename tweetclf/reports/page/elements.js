// Building the page. Strings only ever become text nodes, so a tweet cannot become markup.
const byId = (id) => document.getElementById(id);
const fixed = (number) => number.toFixed(3);
const count = (number) => Math.round(number).toLocaleString("en");
const rough = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });

function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

const meter = (share, side) => el("div", { class: `meter ${side}`, style: `--share:${100 * share}%` }, fixed(share));

function setOptions(select, names, chosen = 0) {
  select.replaceChildren(...names.map((name) => el("option", {}, name)));
  select.selectedIndex = chosen;
}

function press(button, within) {
  for (const other of within.querySelectorAll("[aria-pressed]")) {
    other.setAttribute("aria-pressed", other === button);
  }
}

// A column has a title, a `value` to sort by, and optionally a `show` and a class.
function sortableTable(table, columns) {
  let rows = [], sorted = null, descending = false;
  function draw() {
    const order = (one, other) => {
      const [x, y] = [sorted.value(one), sorted.value(other)];
      const sign = typeof x === "string" ? x.localeCompare(y, "en", { numeric: true }) : x - y;
      return descending ? -sign : sign;
    };
    const head = columns.map((column) => {
      const click = () => {
        descending = sorted === column && !descending;
        sorted = column;
        draw();
      };
      const direction = sorted === column ? (descending ? "descending" : "ascending") : undefined;
      const button = el("button", { type: "button", click }, column.title);
      return el("th", { class: column.class, "aria-sort": direction }, button);
    });
    const cell = (row, column) => el("td", { class: column.class }, (column.show ?? column.value)(row));
    const body = (sorted ? [...rows].sort(order) : rows).map((row) =>
      el("tr", {}, columns.map((column) => cell(row, column))));
    table.replaceChildren(el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
  }
  return (newRows) => {
    rows = newRows;
    draw();
  };
}

// Only a few items are built at first, so that a list of any length appears at once.
function pagedList(items, show, first = 8) {
  if (!items.length) return el("p", { class: "muted" }, "No tweets.");
  const list = el("ul", { class: "tweets" });
  const more = el("button", { type: "button", click: () => grow(50) });
  function grow(by) {
    const start = list.children.length;
    list.append(...items.slice(start, start + by).map((item) => el("li", {}, show(item))));
    more.textContent = `Show more (${count(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  }
  grow(first);
  return el("div", {}, list, more);
}
