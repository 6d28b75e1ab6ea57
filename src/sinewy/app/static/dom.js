// Building elements. Text is only ever set as text, so names in a user's files cannot become markup.

/** An element from "tag.class.class", its properties and its children. Empty children are skipped. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (parts[0]?.constructor === Object) Object.assign(element, parts.shift());
  return fill(element, ...parts);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const button = (text, onclick, kind = "plain") => h(`button.${kind}`, { type: "button", onclick }, text);
const colours = {};
export const colour = (name) => (colours[name] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));

export function reveal(input) {
  input.closest("details")?.setAttribute("open", "");
  input.focus();
  input.scrollIntoView({ block: "center" });
}

export const intro = (title, text) => h("div.intro", h("h1", title), h("p", text));

export const facts = (pairs) => h("dl.facts", pairs.map(([name, text]) => h("div", h("dt", capital(name)), h("dd", text))));

export const notes = (lines) => lines.length > 0 && h("ul.notes", lines.map((line) => h("li", line)));

/** Entries of [text, colour's name, kind of line]. */
export function legend(entries) {
  const entry = ([text, name, kind = "solid"]) => {
    const line = h(`i.${kind}`);
    line.style.color = colour(name);
    return h("span", line, text);
  };
  return h("div.legend", entries.map(entry));
}

/** A card with a table. `rowHead` makes the content of each row's first cell. */
export function table({ title, columns, rows, note }, rowHead = capital) {
  if (!rows.length) return null;
  const kinds = columns.map((_, at) => (at && rows.every((row) => !/^[a-z]/i.test(row[at])) ? "number" : "text"));
  const decimals = columns.map((_, at) => rows.reduce((most, row) => Math.max(most, /^-?\d+\.(\d+)$/.exec(row[at])?.[1].length ?? 0), 0));
  const aligned = (cell, at) => (/^-?[\d.]+$/.test(cell) ? Number(cell).toFixed(decimals[at]) : cell);
  const head = h("tr", columns.map((name, at) => h(`th.${kinds[at]}`, { scope: "col" }, capital(name))));
  const line = (row, index) =>
    h("tr", h("th.text", { scope: "row" }, rowHead(row[0], index)), row.slice(1).map((cell, at) => h(`td.${kinds[at + 1]}`, aligned(cell, at + 1))));
  return h(
    "section.card.padded",
    h("h2", title),
    h("div.scroll", { tabIndex: 0, role: "group", ariaLabel: title }, h("table", h("thead", head), h("tbody", rows.map(line)))),
    note && h("p.small", note),
  );
}
