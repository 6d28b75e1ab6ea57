// Drop zones, options and menus.

import { job, save, upload } from "./api.js";
import { button, facts, fill, h, reveal } from "./dom.js";

export const RECORDINGS = "A video of one whole person, or a C3D, TRC, BVH, CSV, JSON or NPZ motion file";

/** Calls `take(files)` with files dropped on an element. */
export function acceptDrops(element, take) {
  element.ondragover = () => element.classList.add("over");
  element.ondragleave = () => element.classList.remove("over");
  element.ondrop = (event) => {
    element.classList.remove("over");
    if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  };
  return element;
}

/** A button that opens the system's file dialogue. */
export function filePicker(text, take, { multiple = false, kind = "plain" } = {}) {
  const input = h("input", { type: "file", multiple, hidden: true });
  input.onchange = () => {
    if (input.files.length) take([...input.files]);
    input.value = "";
  };
  return [button(text, () => input.click(), kind), input];
}

export function dropZone(title, hint, take, { multiple = false, extras = [] } = {}) {
  const picker = filePicker(multiple ? "Choose files" : "Choose a file", take, { multiple, kind: "primary" });
  return acceptDrops(h("div.drop", h("strong", title), h("p", hint), h("div.row", picker, extras)), take);
}

const recent = new EventTarget();

/** Offers a recording to the other views. */
export function remember(file) {
  recent.file = file;
  recent.dispatchEvent(new Event("change"));
}

/** A button for the recording that was last opened in any view. */
export function recentButton(take) {
  const element = button("", () => take(recent.file));
  const update = () => Object.assign(element, { hidden: !recent.file, textContent: `Use ${recent.file?.name}` });
  recent.addEventListener("change", update);
  return update();
}

/** A labelled control. Messages name the terminal's options, so each field shows its own. */
export function field(label, name, input, flag = name) {
  input.name = name;
  const words = h("span", label, flag && h("code", `--${flag.replace("_", "-")}`));
  return input.type === "checkbox" ? h("label.tick", input, words) : h("label.field", words, input);
}

// A browser's own number field drops a comma that its language does not expect, so that 2,5 becomes 25.
export const number = (placeholder = "") => h("input", { type: "text", inputMode: "decimal", placeholder });
export const text = (placeholder = "") => h("input", { type: "text", placeholder, spellcheck: false });
export const tick = (checked = false) => h("input", { type: "checkbox", checked });
export const choice = (entries, select = h("select")) => fill(select, entries.map(([value, label]) => new Option(label, value)));

function numberIn({ name, value }) {
  const flag = `--${name.replace("_", "-")}`;
  if (/^\s*[1-9]\d{0,2},\d{3}\s*$/.test(value)) throw new Error(`${flag}: the comma in ${value} may mark decimals or thousands`);
  const found = Number(value.replace(",", "."));
  if (!Number.isFinite(found)) throw new Error(`${flag} is not a number`);
  return found;
}

/** The values of the named controls inside an element, less those left empty. */
export function values(element) {
  const found = {};
  for (const input of element.querySelectorAll("[name]")) {
    if (input.value.trim() === "") continue;
    found[input.name] = input.type === "checkbox" ? input.checked : input.inputMode === "decimal" ? numberIn(input) : input.value;
  }
  return found;
}

/** A headline figure naming the settings in force, which outlast a recording and may be folded out of sight. */
export function inForce({ person = {}, reading, load_b }) {
  const set = Object.entries({ ...person, load_b, ...reading }).filter(([name, value]) => value && (name !== "load_at" || person.load || load_b));
  const words = set.map(([name, value]) => name.replace("_", " ") + (value === true || name === "profile" ? "" : ` ${value}`));
  return words.length ? [["settings", words.join(", ")]] : [];
}

export function personFields(status) {
  const profile = h("input", { type: "hidden", name: "profile" });
  const [picker, input] = filePicker("None", ([file]) =>
    status.run("Opening", async (task) => {
      profile.value = (await upload(file, task)).id;
      picker.textContent = file.name;
      clear.hidden = false;
    }),
  );
  const forget = () => ([profile.value, picker.textContent, clear.hidden] = ["", "None", true]);
  const clear = Object.assign(button("Remove", forget), { hidden: true });
  const places = [["hands", "Both hands"], ["hand_l", "Left hand"], ["hand_r", "Right hand"], ["back", "Back"]];
  return h(
    "div.fields",
    field("Body mass, kg", "mass", number("70")),
    field("Load, kg", "load", number("0")),
    field("Load at", "load_at", choice(places)),
    h("div.field", { role: "group", ariaLabel: "EMG profile" }, h("span", "EMG profile", h("code", "--profile")), h("div.row", picker, clear), input, profile),
  );
}

export const readingFields = () =>
  h(
    "div.fields",
    field("Height, m", "height", number("1.7")),
    field("Person", "person", number("1")),
    field("Frames a second", "rate", number("from the file")),
    field("Joint order", "skeleton", text("such as coco17")),
    field("Markers", "map", text("knee_l=LKNE+LKNM")),
    field("Unit", "unit", text("m, cm, mm, in or px")),
    field("Upward axis", "up", text("y, z, -y…")),
    field("Picture size", "picture", text("1920x1080")),
    field("Mirrored", "mirrored", tick()),
  );

/** Settings that fold away, and call `apply` when submitted. It says whether there is a new result. */
export function settings(title, groups, apply) {
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await apply()) scrollTo(0, 0);
  };
  return h("details.card.settings", h("summary", title), h("form", { onsubmit }, groups, h("button.primary", "Apply")));
}

/** A menu of [text, job's name, function giving its options]. Each file is made when it is asked for. */
export function downloads(status, entries, title = "Download") {
  const fetchFile = (name, options) => () => {
    close();
    status.run("Writing the file", async (task) => save(await job(name, options(), task)));
  };
  const summary = h("summary.plain", title);
  const menu = h("details.menu", summary, h("div", entries.map(([label, ...rest]) => button(label, fetchFile(...rest), "item"))));
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return menu;
}

addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
});

/** A result's title bar. It takes the focus when the control that asked for the result is gone. */
export function titleBar(title, figures, ...actions) {
  const heading = h("h1", { tabIndex: -1 }, title);
  queueMicrotask(() => document.activeElement === document.body && heading.focus());
  return h("div.title", heading, figures.length > 0 && facts(figures), h("div.row", actions));
}

export const settingsButton = () => button("Settings", (event) => reveal(event.target.closest("[data-view]").querySelector(".settings [name]")));
