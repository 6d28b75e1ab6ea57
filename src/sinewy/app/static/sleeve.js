// A sensor sleeve: fit it once, then adapt it to a new wearing.

import { job, save, upload } from "./api.js";
import { Clock, nearest, transport } from "./clock.js";
import { button, capital, colour, facts, fill, h, intro, legend, notes } from "./dom.js";
import { choice, downloads, dropZone, field, number, text, tick, values } from "./forms.js";
import { Lanes, highest, ticks } from "./lanes.js";
import { Status } from "./status.js";

const FILES = [["Angles (CSV)", ".csv"], ["Report (HTML)", ".html"], ["Adapted model", ".sleeve"], ["Firmware (C header)", ".h"]];
const VERDICTS = { applied: "Adapted", "not needed": "No adapting needed", declined: "Not adapted" };
const CURVES = { known: ["Known", "faint", "solid"], before: ["Before", "right", "dashed"], after: ["After", "left", "solid"] };

export function sleeveView(view) {
  const status = new Status();
  const [picked, fitted, outcome, remark] = [h("div.stack"), h("div.stack"), h("div.stack"), h("div")];
  const reading = h("div.fields", field("Rows a second", "rate", number("from the log")), field("Its sensors", "channels", text("named as before")));
  let model, log, clock;

  function clear(...parts) {
    clock?.pause();
    for (const part of parts) fill(part);
  }

  async function adapt(task) {
    clear(outcome);
    if (!model || !log) throw new Error(model ? "drop a new log to adapt to" : "fit a model, or drop one, in step 1 first");
    const request = { model: model.id, file: log.id, ...values(reading) };
    const menu = downloads(status, FILES.map(([label, extension]) => [label, "sleeve-export", () => ({ ...request, extension })]));
    clock = show(outcome, log, menu, await job("sleeve-adapt", request, task));
    outcome.scrollIntoView({ block: "nearest" });
  }

  async function useModel(result, task) {
    model = result.model;
    fill(fitted, facts(result.facts), notes(result.notes), h("div.row", button("Download the model", () => save(model))));
    if (log) await adapt(task);
  }

  /** Lists the logs' columns, and gives a function that fits to those picked. */
  async function useLogs(files, task) {
    const { numbers, texts } = await job("sleeve-columns", { file: files[0].id }, task);
    const angle = choice(numbers.map((name) => [name, name]));
    angle.value = numbers.find((name) => /angle/i.test(name)) ?? numbers.at(-1);
    const boxes = numbers.map((name) => h("label.tick", Object.assign(tick(), { value: name }), h("span", name)));
    const sensors = () => boxes.filter((box) => !box.hidden).map((box) => box.firstChild);
    angle.onchange = () => boxes.forEach((box) => (box.hidden = box.firstChild.value === angle.value));
    angle.onchange();
    const fields = h(
      "div.fields",
      field("Known angle", "angle", angle),
      field("Wearings", "group", choice([["", "One in each log"], ...[...texts, ...numbers].map((name) => [name, `By ${name}`])])),
      field("Rows a second", "rate", number("from the log")),
    );
    const fit = async (task) => {
      const channels = sensors().filter((box) => box.checked).map((box) => box.value);
      model = null;
      clear(fitted, outcome);
      const result = await job("sleeve-fit", { files: files.map((file) => file.id), channels: channels.length ? channels : null, ...values(fields) }, task);
      for (const box of sensors()) box.checked = result.channels.includes(box.value);
      await useModel(result, task);
    };
    const legend = h("legend", "Sensors ", h("span.small", "Tick none to have them found"));
    fill(picked, h("fieldset", legend, boxes), fields, h("div.row", button("Fit", () => status.run("Fitting", fit), "primary")));
    return fit;
  }

  function name(zone, files) {
    zone.firstChild.textContent = files.map((file) => file.name).join(", ");
    zone.classList.add("filled");
  }

  const takeFirst = (dropped) =>
    status.run("Reading", async (task) => {
      const files = [];
      for (const file of dropped) files.push(await upload(file, task));
      model = null;
      clear(picked, fitted, outcome, remark);
      name(first, files);
      if (/\.sleeve$/i.test(files[0].name)) await useModel(await job("sleeve-model", { model: files[0].id }, task), task);
      else await useLogs(files, task);
    });
  const takeSecond = ([file]) =>
    status.run("Adapting", async (task) => {
      log = await upload(file, task);
      name(second, [log]);
      if (model) await adapt(task);
    });
  const demo = () =>
    status.run("Simulating a sleeve", async (task) => {
      const { logs, note } = await job("sleeve-demo", {}, task);
      log = logs[1];
      name(first, [logs[0]]);
      name(second, [log]);
      fill(remark, notes([note]));
      await (await useLogs([logs[0]], task))(task);
    });

  const first = dropZone("Drop logs with known angles", "CSV or serial logs, or a .sleeve model", takeFirst, { multiple: true, extras: button("Try the demo", demo) });
  const second = dropZone("Drop a log of a new wearing", "It needs no angles: only some seconds of bending", takeSecond);
  const step = (count, title, ...parts) => h("section.card.padded.stack.step", h("h2", h("span.count", count), title), parts);
  fill(
    view,
    intro("Joint angles from a sleeve that slips", "Fit a flex-sensor sleeve once. Each time it is worn again, it adapts by itself."),
    h(
      "div.halves",
      step("1", "Fit", first, picked, fitted),
      step("2", "Adapt", second, reading, h("div.row", button("Adapt", () => status.run("Adapting", adapt)))),
    ),
    outcome,
    remark,
    status.element,
  );
}

function show(outcome, log, menu, result) {
  const clock = new Clock(0, result.time.at(-1));
  const lanes = new Lanes(clock);
  const names = Object.keys(CURVES).filter((name) => name in result.curves && (name !== "before" || result.verdict === "applied"));
  const arrays = names.map((name) => result.curves[name]);
  const limits = [-highest(arrays.map((each) => each.map((value) => -value))) - 5, highest(arrays) + 5];
  const figures = h("span.figures.stacked");
  clock.listen(() => {
    const at = nearest(result.time, clock.time);
    fill(figures, names.map((name, index) => h("span", `${CURVES[name][0]} ${Number.isNaN(arrays[index][at]) ? "–" : `${arrays[index][at].toFixed(0)}°`}`)));
  });
  lanes.add({
    label: [h("strong", "Joint angle"), figures],
    description: "The joint’s angle over time, before and after adapting",
    kind: "huge",
    limits: () => limits,
    paint(plot) {
      for (const degrees of ticks(...limits, 7)) plot.box(plot.from, plot.to, colour("line"), plot.y(degrees), 1);
      for (const name of names) {
        const [, stroke, kind] = CURVES[name];
        plot.line(result.time, result.curves[name], { stroke: colour(stroke), dashed: kind === "dashed", width: name === "known" ? 4 : 1.6 });
      }
      for (const degrees of ticks(...limits, 7)) plot.write(`${degrees}°`, plot.width - 2, plot.y(degrees), "right");
    },
  });
  const sound = result.trusted && result.verdict !== "declined";
  const verdict = h(`div.verdict.${sound ? "sound" : "doubtful"}`, { role: "status" }, h("strong", VERDICTS[result.verdict], !result.trusted && ": do not trust these angles"), h("span", `${capital(result.reason)}.`));
  fill(
    outcome,
    h("div.card", h("div.padded.stack", h("div.title", verdict, menu), facts(result.facts), notes(result.notes)),
      transport(clock, lanes.zoom),
      h("div.key", h("h2", log.name), legend(names.map((name) => CURVES[name]))),
      lanes.element),
  );
  return clock;
}
