// The time that a view's pictures and curves all show, and the controls that move it.

import { button, h } from "./dom.js";
import { choice } from "./forms.js";

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The index of the first of some increasing times that is not before `time`. */
export function indexAt(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function nearest(times, time) {
  const after = Math.min(indexAt(times, time), times.length - 1);
  return after && time - times[after - 1] < times[after] - time ? after - 1 : after;
}

export class Clock {
  #listeners = [];
  #frame;
  playing = false;
  speed = 1;

  /** With `sound`, an audio element that begins at `start`, the sound keeps the time. */
  constructor(start, end, sound) {
    Object.assign(this, { start, end: Math.max(end, start + 0.01), time: start, sound });
  }

  listen(listener) {
    this.#listeners.push(listener);
    listener();
  }

  seek(time) {
    this.time = clamp(time, this.start, this.end);
    if (this.sound) this.sound.currentTime = this.time - this.start;
    this.#tell();
  }

  play() {
    if (this.playing) return;
    if (this.time >= this.end) this.seek(this.start);
    this.playing = true;
    this.sound?.play().catch(() => this.pause());
    addEventListener("hashchange", () => this.pause(), { once: true });
    let last;
    const step = (now) => {
      const free = this.time + (this.speed * Math.min(now - (last ?? now), 500)) / 1000;
      this.time = this.sound?.ended ? this.end : Math.min(this.sound ? this.start + this.sound.currentTime : free, this.end);
      last = now;
      if (this.time >= this.end) return this.pause();
      this.#tell();
      this.#frame = requestAnimationFrame(step);
    };
    this.#frame = requestAnimationFrame(step);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.sound?.pause();
    this.#tell();
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}

export function transport(clock, ...extras) {
  const toggle = () => (clock.playing ? clock.pause() : clock.play());
  const play = button("", toggle, "play");
  const slider = h("input.scrubber", { type: "range", min: clock.start, max: clock.end, step: "any", ariaLabel: "Time" });
  slider.oninput = () => clock.seek(slider.valueAsNumber);
  slider.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (direction) clock.seek(clock.time + direction * (event.shiftKey ? 1 : 0.1));
    else if (event.key === " ") toggle();
    else return;
    event.preventDefault();
  };
  const speed = choice([[1, "1×"], [0.5, "½×"], [0.25, "¼×"]]);
  Object.assign(speed, { ariaLabel: "Speed", onchange: () => (clock.speed = Number(speed.value)) });
  const readout = h("span.readout");
  clock.listen(() => {
    play.ariaLabel = clock.playing ? "Pause" : "Play";
    slider.value = clock.time;
    slider.ariaValueText = `${clock.time.toFixed(1)} seconds`;
    readout.textContent = `${clock.time.toFixed(1)} / ${clock.end.toFixed(1)} s`;
  });
  return h("div.transport", play, readout, slider, !clock.sound && speed, extras);
}
