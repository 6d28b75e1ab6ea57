// What the views of muscles share.

import { about } from "./api.js";
import { nearest } from "./clock.js";
import { capital, colour, h } from "./dom.js";
import { highest } from "./lanes.js";
import { sideColour } from "./stage.js";

export const SIDES = [["Left", "left", "tinted"], ["Right", "right"], ["Trunk", "middle"]];

export const smallPrint = () => h("p.small", `${about.physics_note}. ${about.disclaimer}`);

/** A round activation just above every value of some curves. */
export const topOf = (...curves) => Math.max(0.3, Math.ceil(10 * highest(curves.flatMap((each) => Object.values(each.values)))) / 10);

/** A group's name, and a function that puts its muscles' values at a time beneath it. */
export function groupLabel(group) {
  const figures = group.muscles.map((name) => {
    const figure = h("span");
    figure.style.color = sideColour(name);
    return figure;
  });
  const update = (curves, time) => {
    const at = nearest(curves.time, time);
    group.muscles.forEach((name, index) => {
      const value = Math.abs(curves.time[at] - time) < 0.5 ? curves.values[name][at] : NaN;
      const side = { _l: "L ", _r: "R " }[name.slice(-2)] ?? "";
      figures[index].textContent = side + (Number.isNaN(value) ? "–" : value.toFixed(2));
    });
  };
  return [[h("strong", capital(group.label)), h("span.figures", figures)], update];
}

/** The left is tinted beneath, so that it shows where the two agree, and without colour. */
export function drawGroup(plot, group, curves, style = {}) {
  for (const name of group.muscles) {
    plot.line(curves.time, curves.values[name], { stroke: sideColour(name), tinted: name.endsWith("_l") && !style.faint, ...style });
  }
}

export const laneKind = (group, ...curves) =>
  highest(curves.flatMap((each) => group.muscles.map((name) => each.values[name]))) < 0.1 ? "low" : "usual";

export function drawUnseen(plot, group, curves) {
  if (group.muscles.every((name) => curves.values[name].every(Number.isNaN))) plot.write("not in view", plot.width / 2, plot.height / 2, "center");
}

export function shadeRepetitions(plot, repetitions) {
  const shade = colour("wash");
  for (const [start, , end] of repetitions) plot.box(start, end - (plot.to - plot.from) / 400, shade);
}

export const repetitionLane = (repetitions) => ({
  label: "Repetition",
  description: `${repetitions.length} repetitions`,
  kind: "thin",
  paint(plot) {
    shadeRepetitions(plot, repetitions);
    repetitions.forEach(([start, , end], index) => {
      if (plot.x(end) - plot.x(start) > 16) plot.write(index + 1, plot.x((start + end) / 2), plot.height / 2 + 1, "center");
    });
  },
});
