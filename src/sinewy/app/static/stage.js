// The person and the muscle body, at a clock's time. `own` turns that time into the recording's own.

import { job } from "./api.js";
import { clamp, indexAt } from "./clock.js";
import { colour, h } from "./dom.js";

const sideOf = (name) => ({ _l: "left", _r: "right" })[name.slice(-2)] ?? "middle";
export const sideColour = (name) => colour(sideOf(name));

/** Loads an uploaded video; where the browser lacks its codec, a copy that the server makes. */
async function load(video, file) {
  const attempt = (url) =>
    new Promise((resolve) => {
      video.onloadeddata = () => resolve(video.videoWidth > 0);
      video.onerror = () => resolve(false);
      video.src = url;
    });
  if (!file.copy && (await attempt(file.url))) return;
  file.copy ??= job("playable", { file: file.id });
  if (!(await attempt((await file.copy).url))) throw new Error("this browser cannot play the video");
}

export class Person {
  #video = h("video", { muted: true, playsInline: true, preload: "auto", ariaHidden: "true" });
  #canvas = h("canvas", { role: "img", ariaLabel: "The person, with their skeleton" });
  #ready = false;

  constructor(clock, file, skeletons, caption, own = (time) => time) {
    Object.assign(this, { clock, own, skeletons });
    const scale = 900 / Math.max(...skeletons.size);
    [this.#canvas.width, this.#canvas.height] = skeletons.size.map((side) => side * scale);
    const aside = h("span.aside");
    this.element = h("figure.person", skeletons.filmed && this.#video, this.#canvas, h("figcaption", caption), aside);
    this.element.style.setProperty("--aspect", clamp(skeletons.size[0] / skeletons.size[1], 0.62, 1.5));
    this.#video.onseeked = () => this.#follow();
    clock.listen(() => this.#follow());
    if (!skeletons.filmed) return;
    aside.textContent = "Preparing the video…";
    load(this.#video, file).then(
      () => {
        [this.#ready, aside.textContent] = [true, ""];
        this.#follow();
      },
      (error) => (aside.textContent = error.message),
    );
  }

  /** Shows a second body over a pale first one; or, with nothing, the first alone. */
  overlay(pair) {
    this.pair = pair;
    this.#follow();
  }

  #follow() {
    const [video, { playing, speed, time }] = [this.#video, this.clock];
    if (!this.#ready) return this.#draw(this.own(time));
    const target = clamp(this.own(time), 0, video.duration - 0.01);
    const lead = video.currentTime - target;
    const running = playing && target > 0 && target < video.duration - 0.05;
    if (running) {
      // Seeking stutters, so a small lead is taken up by the pace instead.
      const pace = clamp(speed * 10 * (this.own(time + 0.1) - this.own(time)) * (1 - clamp(2 * lead, -0.3, 0.3)), 0.1, 8);
      if (Math.abs(pace / video.playbackRate - 1) > 0.03) video.playbackRate = pace;
      if (video.paused) video.play().catch(() => {});
    } else video.pause();
    if (!video.seeking && Math.abs(lead) > (running ? 0.5 : 0.002)) video.currentTime = target;
    if (!video.seeking) this.#draw(video.currentTime);
  }

  #draw(time) {
    const pen = this.#canvas.getContext("2d");
    pen.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    const paired = this.pair && time >= this.pair.time[0] - 0.05 && time <= this.pair.time.at(-1) + 0.05;
    const { time: times, points, joints, bones } = paired ? this.pair : this.skeletons;
    const frame = Math.max(indexAt(times, time + 1e-3) - 1, 0);
    const first = (frame * points.length) / times.length;
    const weight = this.skeletons.filmed ? 7 : 11;
    const stroke = (body, width, colourOf) => {
      const at = (joint, axis) => points[first + 2 * (body * joints + joint) + axis] * (axis ? this.#canvas.height : this.#canvas.width);
      bones.forEach(([from, to, name]) => {
        if (Number.isNaN(at(from, 0) + at(to, 0))) return;
        Object.assign(pen, { lineWidth: width, lineCap: "round", strokeStyle: colourOf(name) });
        pen.beginPath();
        pen.moveTo(at(from, 0), at(from, 1));
        pen.lineTo(at(to, 0), at(to, 1));
        if (name === "head" && !this.skeletons.filmed) pen.arc(at(to, 0), at(to, 1), weight, 0, 7);
        pen.stroke();
      });
    };
    if (paired) stroke(0, weight, () => colour("faint"));
    stroke(paired ? 1 : 0, weight + 3, () => colour("paper"));
    stroke(paired ? 1 : 0, weight, sideColour);
  }
}

/** The server draws the body. One picture is asked for at a time, so a slow computer skips some. */
export class Body {
  #image = h("img", { alt: "A figure from the front and the back, with its muscles coloured by activation" });
  #loading = false;
  #askedAt = 0;
  #wait = 0;
  #version = 0;

  constructor(clock, address, caption, { own = (time) => time, hidden = false } = {}) {
    Object.assign(this, { clock, address, own });
    const aside = h("span.aside.middle");
    this.element = h("figure.body", { hidden }, this.#image, h("figcaption", caption), aside);
    this.#image.onload = this.#image.onerror = ({ type }) => {
      this.#image.hidden = type === "error";
      aside.textContent = type === "error" ? "Open the recording again to see the body" : "";
      [this.#loading, this.#wait] = [false, Math.min(performance.now() - this.#askedAt, 400) / 1000];
      this.#follow();
    };
    clock.listen(() => this.#follow());
  }

  refresh() {
    this.#version += 1;
    this.element.hidden = false;
    this.#follow();
  }

  #follow() {
    // While playing, it asks for the time at which the picture will come.
    const due = this.clock.time + (this.clock.playing ? this.#wait * this.clock.speed : 0);
    const time = (Math.round(30 * this.own(due)) / 30).toFixed(3);
    const url = `${this.address}?time=${time}&version=${this.#version}`;
    if (this.#loading || this.element.hidden || url === this.#image.getAttribute("src")) return;
    [this.#loading, this.#askedAt] = [true, performance.now()];
    this.#image.src = url;
  }
}
