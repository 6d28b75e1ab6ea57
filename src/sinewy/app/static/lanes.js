// Plots stacked on one time axis.

import { clamp, indexAt } from "./clock.js";
import { button, colour, h } from "./dom.js";

const PAGE_SECONDS = 20;

/** Round numbers between two limits, about `count` of them. */
export function ticks(from, to, count) {
  const rough = (to - from) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const found = [];
  for (let index = Math.ceil(from / step - 1e-9); index * step <= to; index++) found.push(Number((index * step).toPrecision(12)));
  return found;
}

export const highest = (arrays) => Math.max(...arrays.map((values) => values.reduce((most, value) => (value > most ? value : most), -Infinity)));

/** A cleared canvas, and ways to draw on it in seconds and values. */
export class Plot {
  constructor(canvas, [from, to], [low, high] = [0, 1]) {
    const { clientWidth: width, clientHeight: height } = canvas;
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    Object.assign(this, { from, to, low, high, width, height, pen: canvas.getContext("2d") });
    this.pen.reset();
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  x = (time) => ((time - this.from) / (this.to - this.from)) * this.width;
  y = (value) => this.height - 3 - ((value - this.low) / (this.high - this.low)) * (this.height - 6);

  /** A curve, broken where its values are NaN. */
  line(times, values, { stroke, width = 1.6, dashed = false, faint = false, tinted = false }) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: stroke, lineWidth: width, lineJoin: "round", globalAlpha: faint ? 0.35 : 1 });
    if (dashed) pen.setLineDash([4, 3]);
    const [curve, area] = [new Path2D(), new Path2D()];
    const last = Math.min(indexAt(times, this.to), times.length - 1);
    for (let at = Math.max(indexAt(times, this.from) - 1, 0), joined = false; at <= last; at++) {
      const [x, y] = [this.x(times[at]), this.y(values[at])];
      if (!Number.isNaN(y)) {
        curve[joined ? "lineTo" : "moveTo"](x, y);
        if (!joined) area.moveTo(x, this.y(this.low));
        area.lineTo(x, y);
        if (at === last || Number.isNaN(values[at + 1])) area.lineTo(x, this.y(this.low));
      }
      joined = !Number.isNaN(y);
    }
    pen.stroke(curve);
    if (tinted) Object.assign(pen, { fillStyle: stroke, globalAlpha: 0.15 }).fill(area);
    pen.globalAlpha = 1;
    pen.setLineDash([]);
  }

  /** A box from one time to another, of the full height unless `top` and `height` give pixels. */
  box(from, to, fill, top = 0, height = this.height) {
    if (to < this.from || from > this.to) return;
    this.pen.fillStyle = fill;
    this.pen.fillRect(this.x(from), top, Math.max(this.x(to) - this.x(from), 1), height);
  }

  write(words, x, y, align = "left") {
    Object.assign(this.pen, { font: `11px ${colour("font")}`, fillStyle: colour("muted"), textAlign: align, textBaseline: "middle" });
    Object.assign(this.pen, { strokeStyle: colour("paper"), lineWidth: 4 }).strokeText(words, x, y);
    this.pen.fillText(words, x, y);
  }
}

export class Lanes {
  #lanes = [];
  #rows = h("div");
  #head = h("div.playhead");
  #track = h("div.track", this.#head);
  #axis = h("canvas");
  #whole;
  #span = [];

  /** A long recording is shown a page at a time, until the button `zoom` is pressed. */
  constructor(clock) {
    const long = clock.end - clock.start > 1.5 * PAGE_SECONDS;
    [this.clock, this.#whole] = [clock, !long];
    this.element = h("div.lanes", this.#rows, h("div.lane.axis", h("span"), this.#axis), this.#track);
    this.zoom = long && button("", () => this.#toggle(), "plain");
    this.#track.onpointerdown = (event) => {
      this.#track.setPointerCapture(event.pointerId);
      this.#point(event);
    };
    this.#track.addEventListener("pointermove", (event) => this.#track.hasPointerCapture(event.pointerId) && this.#point(event));
    new ResizeObserver(() => this.paint()).observe(this.element);
    clock.listen(() => this.#follow());
  }

  /** `paint(plot)` draws a lane, whose values lie within `limits()`. */
  add({ label, description, paint, limits = () => [0, 1], side, kind = "usual" }) {
    const canvas = h("canvas", { role: "img", ariaLabel: description });
    this.#rows.append(h(`div.lane.${kind}`, h("div.label", label), canvas, side));
    this.#lanes.push(() => paint(new Plot(canvas, this.#span, limits())));
  }

  paint() {
    if (!this.#axis.clientWidth) return;
    for (const paint of this.#lanes) paint();
    const axis = new Plot(this.#axis, this.#span);
    for (const time of ticks(...this.#span, axis.width / 70)) {
      const x = axis.x(time);
      axis.box(time, time, colour("faint"), 0, 4);
      axis.write(`${time} s`, x, 14, x < 15 ? "left" : x > axis.width - 15 ? "right" : "center");
    }
  }

  #toggle() {
    this.#whole = !this.#whole;
    this.#follow();
  }

  #point(event) {
    const [from, to] = this.#span;
    const { left, width } = this.#track.getBoundingClientRect();
    this.clock.seek(from + (to - from) * clamp((event.clientX - left) / width, 0, 0.9999));
  }

  #follow() {
    const { start, end, time } = this.clock;
    const pages = this.#whole ? 1 : Math.round((end - start) / PAGE_SECONDS);
    const length = (end - start) / pages;
    const from = start + length * Math.min(Math.floor((time - start) / length + 1e-9), pages - 1);
    if (from !== this.#span[0] || from + length !== this.#span[1]) {
      this.#span = [from, from + length];
      if (this.zoom) this.zoom.textContent = this.#whole ? "Zoom in" : "Show all";
      this.paint();
    }
    this.#head.style.left = `${(100 * (time - from)) / length}%`;
  }
}
