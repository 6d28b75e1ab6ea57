// How much harder each muscle is asked to work.

import { button, h } from "./dom.js";
import { choice } from "./forms.js";

export class Sliders {
  #scale = {};
  #refreshers = [];
  #timer;
  #side = choice([["", "Both sides"], ["_l", "Left only"], ["_r", "Right only"]]);
  #reset = button("Reset", () => this.#change(() => (this.#scale = {})));

  /** Calls `onchange` with the factors that are not 1, by muscle. */
  constructor(onchange) {
    this.onchange = onchange;
    this.#side.onchange = () => this.#refresh();
    this.element = h("div.row", h("label.row", h("span.small", "Work harder or less"), this.#side), this.#reset);
    this.#refresh();
  }

  /** A group's slider, for those of its muscles that are in view. */
  add(group, muscles) {
    const moved = () => muscles.filter((name) => name.endsWith(this.#side.value));
    const input = h("input", { type: "range", min: 0, max: 3, step: 0.1, ariaLabel: `Effort of the ${group.label.replace("*", "")}` });
    const output = h("span");
    input.oninput = () => this.#change(() => moved().forEach((name) => (this.#scale[name] = input.valueAsNumber)));
    this.#refreshers.push(() => {
      const factors = moved().map((name) => this.#scale[name] ?? 1);
      Object.assign(input, { disabled: !factors.length, value: factors.find((factor) => factor !== 1) ?? 1 });
      input.ariaValueText = output.textContent = `${[...new Set(factors.length ? factors : [1])].map((factor) => factor.toFixed(1)).join("/")}×`;
      output.className = factors.some((factor) => factor !== 1) ? "changed" : "";
    });
    this.#refreshers.at(-1)();
    return h("div.slider", input, output);
  }

  get #changed() {
    return Object.fromEntries(Object.entries(this.#scale).filter(([, factor]) => factor !== 1));
  }

  #refresh() {
    for (const refresh of this.#refreshers) refresh();
    this.#reset.ariaDisabled = !Object.keys(this.#changed).length;
  }

  #change(update) {
    update();
    this.#refresh();
    // A drag sends one request when it pauses, not one for each step.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.onchange(this.#changed), 60);
  }
}
