// One recording: the person, the body and the curves on one timeline, with a slider for each muscle.

import { SIDES, drawGroup, drawUnseen, groupLabel, laneKind, repetitionLane, shadeRepetitions, smallPrint, topOf } from "./activation.js";
import { job } from "./api.js";
import { Clock, transport } from "./clock.js";
import { button, fill, h, legend, notes, table } from "./dom.js";
import { downloads, inForce, personFields, readingFields, settings, titleBar, values } from "./forms.js";
import { Lanes } from "./lanes.js";
import { Opener } from "./opener.js";
import { Sliders } from "./sliders.js";
import { Body, Person } from "./stage.js";
import { Status } from "./status.js";

const FILES = [["Report (HTML)", ".html"], ["Table (CSV)", ".csv"], ["OpenSim (STO)", ".sto"], ["Curves (PNG)", ".png"], ["Video (MP4)", ".mp4"]];
const EDITED_FILES = [["Four panels (MP4)", ".mp4"], ["Motion (TRC)", ".trc"], ["Motion (BVH)", ".bvh"]];

export function musclesView(view) {
  const status = new Status();
  const [person, reading] = [personFields(status), readingFields()];
  let close;
  const opener = new Opener(status, {
    title: "Which muscles worked?",
    text: "See 22 muscles through a movement, repetition by repetition, and how it would have to change to work one harder.",
    async open(file, task) {
      const request = { file: file.id, person: values(person), reading: values(reading) };
      const result = await job("muscles", request, task);
      close?.();
      close = show(opener, status, file, request, result);
    },
  });
  fill(view, opener.element, settings("Body mass, load and other settings", [person, reading], () => opener.again()), status.element);
  view.addEventListener("open", (event) => opener.open(() => event.detail));
}

/** Shows a result, and gives a function that stops it. */
function show(opener, status, file, request, result) {
  const { curves, repetitions, tables } = result;
  const clock = new Clock(curves.time[0], curves.time.at(-1));
  const person = new Person(clock, file, result.skeletons, "Recording");
  const recorded = new Body(clock, `/studies/${result.study}/recorded`, "As recorded");
  const recommended = new Body(clock, `/studies/${result.study}/recommended`, "Recommended", { hidden: true });
  const [lanes, key, outcome, editing] = [new Lanes(clock), h("div.row"), h("div.stack"), new Status()];
  let edit, top;

  function showEdit(next) {
    edit = next;
    top = edit ? topOf(curves, edit.curves) : topOf(curves);
    person.overlay(edit?.skeletons);
    if (edit) recommended.refresh();
    else recommended.element.hidden = true;
    const styles = edit ? [["Recorded", "ink", "faint"], ["Recommended", "ink"]] : [];
    fill(key, h("h2", `Activation, 0 to ${top}`), legend([...SIDES, ...styles]));
    const scaled = (extension) => () => ({ ...request, scale: edit.scale, extension });
    const card = edit && table(edit.table);
    card?.append(h("div.row", downloads(status, EDITED_FILES.map(([text, end]) => [text, "edit-export", scaled(end)]), "Download the recommended motion")));
    fill(outcome, edit && notes(edit.notes), card);
    lanes.paint();
    clock.seek(clock.time);
  }

  const sliders = new Sliders((scale) => {
    editing.cancel();
    if (!Object.keys(scale).length) return showEdit(null);
    editing.run("Finding the motion", async (task) => {
      showEdit({ scale, ...(await job("edit", { study: result.study, scale, around: clock.time }, task)) });
      if (!edit.whole) showEdit({ scale, ...(await job("edit", { study: result.study, scale }, task)) });
    });
  });

  if (repetitions.length) lanes.add(repetitionLane(repetitions));
  for (const group of result.groups) {
    const [label, update] = groupLabel(group);
    clock.listen(() => update(edit?.curves ?? curves, clock.time));
    lanes.add({
      label,
      description: `Activation of the ${group.label} over time`,
      side: sliders.add(group, group.muscles.filter((name) => !curves.values[name].every(Number.isNaN))),
      kind: laneKind(group, curves),
      limits: () => [0, top],
      paint(plot) {
        shadeRepetitions(plot, repetitions);
        drawUnseen(plot, group, curves);
        drawGroup(plot, group, curves, { faint: Boolean(edit) });
        if (edit) drawGroup(plot, group, edit.curves);
      },
    });
  }
  lanes.element.classList.add("with-sliders");
  showEdit(null);

  const goTo = (text, index) => Object.assign(button(text, () => clock.seek(repetitions[index][1]), "link"), { ariaLabel: `Show repetition ${text}` });
  const files = FILES.map(([text, extension]) => [text, "muscles-export", () => ({ ...request, extension })]);
  opener.show(
    titleBar(file.name, [...result.facts, ...inForce(request)], opener.buttons(), downloads(status, files)),
    notes(result.notes),
    h(
      "div.card",
      h("div.pinned", h("div.stage", person.element, recorded.element, recommended.element), transport(clock, lanes.zoom)),
      h("div.key", key, sliders.element),
      lanes.element,
    ),
    outcome,
    table(tables.repetitions, goTo),
    h("div.pair", table(tables.symmetry), table(tables.muscles)),
    smallPrint(),
    editing.element,
  );
  return () => {
    clock.pause();
    editing.cancel();
  };
}
