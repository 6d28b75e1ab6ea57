// Two recordings side by side, with B played in step with A's repetitions.

import { SIDES, drawGroup, laneKind, repetitionLane, shadeRepetitions, smallPrint, topOf } from "./activation.js";
import { job, upload } from "./api.js";
import { Clock, indexAt, transport } from "./clock.js";
import { capital, fill, h, intro, legend, notes, table } from "./dom.js";
import { RECORDINGS, downloads, dropZone, field, filePicker, inForce, number, personFields, readingFields, recentButton, settings, settingsButton, titleBar, values } from "./forms.js";
import { Lanes } from "./lanes.js";
import { Body, Person } from "./stage.js";
import { Status } from "./status.js";

const FILES = [["Report (HTML)", ".html"], ["Table (CSV)", ".csv"], ["Curves (PNG)", ".png"]];

/** The function through some increasing pairs of times, at an even pace before and after them. */
function through(from, to) {
  return (time) => {
    const at = indexAt(from, time);
    if (at === 0) return to[0] + time - from[0];
    if (at === from.length) return to[at - 1] + time - from[at - 1];
    return to[at - 1] + ((to[at] - to[at - 1]) * (time - from[at - 1])) / (from[at] - from[at - 1]);
  };
}

export function compareView(view) {
  const status = new Status();
  const [person, reading] = [personFields(status), readingFields()];
  const other = h("div.fields", field("Load in B, kg", "load_b", number("as in A")));
  const files = [];
  let clock;

  async function compare(task) {
    if (!files[0] || !files[1]) return;
    const request = { files: files.map((file) => file.id), person: values(person), reading: values(reading), ...values(other) };
    const result = await job("compare", request, task);
    clock?.pause();
    const pickers = ["Change A", "Change B"].map((text, place) => filePicker(text, take(place)));
    const menu = downloads(status, FILES.map(([text, extension]) => [text, "compare", () => ({ ...request, extension })]));
    clock = show(content, titleBar(`${files[0].name} against ${files[1].name}`, [...result.facts, ...inForce(request)], pickers, settingsButton(), menu), files, result);
  }

  const choose = (place, obtainers) =>
    status.run("Comparing", async (task) => {
      for (const [index, obtain] of obtainers.entries()) {
        const at = (place + index) % 2;
        files[at] = await obtain(task);
        zones[at].firstChild.textContent = `${"AB"[at]}: ${files[at].name}`;
        zones[at].classList.add("filled");
      }
      await compare(task);
    });
  const take = (place) => (dropped) => choose(place, dropped.slice(0, 2).map((file) => (task) => upload(file, task)));
  const zones = ["Drop recording A here", "Drop recording B here"].map((title, place) =>
    dropZone(title, RECORDINGS, take(place), { multiple: true, extras: recentButton((file) => choose(place, [() => file])) }),
  );
  const content = h(
    "div.stack",
    intro("What changed between two takes?", "Before and after, or one technique against another, matched repetition by repetition."),
    h("div.halves", zones),
  );
  fill(view, content, settings("Body mass, load and other settings", [person, other, reading], () => choose(0, [])), status.element);
}

function show(content, title, files, result) {
  const [a, b] = result.recordings;
  const matched = Math.min(a.repetitions.length, b.repetitions.length);
  const [knotsA, knotsB] = [a, b].map((one) => (matched ? one.repetitions.slice(0, matched).flat() : [one.curves.time[0]]));
  const [inB, inA] = [through(knotsA, knotsB), through(knotsB, knotsA)];
  const warped = { time: b.curves.time.map(inA), values: b.curves.values };
  const clock = new Clock(a.curves.time[0], Math.max(a.curves.time.at(-1), warped.time.at(-1)));
  const half = (one, place, own) => [
    new Person(clock, files[place], one.skeletons, "AB"[place], own).element,
    new Body(clock, `/studies/${one.study}/recorded`, "", { own }).element,
  ];

  const [lanes, top] = [new Lanes(clock), topOf(a.curves, b.curves)];
  if (matched) lanes.add(repetitionLane(a.repetitions));
  for (const group of result.groups) {
    lanes.add({
      label: h("strong", capital(group.label)),
      description: `Activation of the ${group.label} in both recordings`,
      kind: laneKind(group, a.curves, b.curves),
      limits: () => [0, top],
      paint(plot) {
        shadeRepetitions(plot, a.repetitions);
        drawGroup(plot, group, a.curves, { faint: true });
        drawGroup(plot, group, warped);
      },
    });
  }
  fill(
    content,
    title,
    notes(result.notes),
    h("div.card", h("div.pinned", h("div.stage.two", half(a, 0), half(b, 1, inB)), transport(clock, lanes.zoom)),
      h("div.key", h("div.row", h("h2", `Activation, 0 to ${top}`), legend([["A", "ink", "faint"], ["B", "ink"], ...SIDES])),
        matched && h("span.small", `B is stretched to keep step with A for ${matched} repetition${matched > 1 ? "s" : ""}`)),
      lanes.element),
    table(result.tables.repetitions),
    table(result.tables.muscles),
    smallPrint(),
  );
  return clock;
}
