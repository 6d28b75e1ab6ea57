// Muscles from the camera. Each frame is asked for when the last has been shown, so the page never lags.

import { SIDES, drawGroup, groupLabel, smallPrint } from "./activation.js";
import { job } from "./api.js";
import { indexAt } from "./clock.js";
import { button, fill, h, intro, legend, notes } from "./dom.js";
import { choice, field, number, personFields, tick, titleBar, values } from "./forms.js";
import { Plot } from "./lanes.js";
import { Status } from "./status.js";

const SECONDS = 10;
const key = new URLSearchParams(location.search).get("key") ?? "";

export function liveView(view) {
  const status = new Status();
  const content = h("div.stack");
  const heading = () => intro("Muscles as you move", "Stand where the camera sees your whole body. The movement is kept, for the other tools.");
  fill(view, fill(content, heading()), status.element);

  const prepare = () =>
    status.run("Looking for a camera", async (task) => {
      const state = await job("live-state", { key }, task);
      if (state.running) return void follow(state);
      const person = personFields(status);
      const cameras = state.cameras.length ? state.cameras.map((name, index) => [index + 1, name]) : [[1, "None found"]];
      const options = h("div.fields", field("Camera", "camera", choice(cameras), ""), field("Height, m", "height", number("1.7")), field("Keep the video too", "film", tick(), ""));
      const start = () =>
        status.run("Starting the camera", async (task) => {
          await job("live-start", { key, person: values(person), ...values(options) }, task);
          follow(state);
        });
      fill(content, heading(), h("div.card.padded.stack", options, person, h("div.row", button("Start the camera", start, "primary"))));
    });

  async function follow(state) {
    const screen = new Screen(state);
    const stop = button("Stop", () => status.run("Keeping the recording", () => job("live-stop", { key })), "primary");
    fill(content, titleBar([h("i.recording"), "Live"], [], screen.readout, stop), screen.element, smallPrint());
    try {
      let [answer, after] = [{}, 0];
      while (!answer.kept) {
        const next = job("live-next", { key, after });
        if (answer.picture) await screen.show(answer);
        answer = await next;
        after = answer.number ?? after;
      }
      finish(answer);
    } catch (error) {
      await prepare();
      status.fail(error.message);
    }
  }

  function finish(result) {
    const study = () => {
      location.hash = "muscles";
      const open = () => document.querySelector("[data-view=muscles]").dispatchEvent(new CustomEvent("open", { detail: result.file }));
      addEventListener("hashchange", open, { once: true });
    };
    const next = result.file ? [button("Open in Muscles", study, "primary"), button("Record again", prepare)] : h("p.small", "sinewy has closed. Open the recording with sinewy app, or with any other command.");
    fill(content, titleBar("The recording is kept", result.facts), h("div.card.padded.stack", result.kept.map((path) => h("code.path", path)), h("div.row", next)), notes(result.notes));
  }

  prepare();
}

/** A canvas lets each picture go at once, where an image element would leave it in the browser's cache. */
async function paint(canvas, jpeg) {
  const bitmap = await createImageBitmap(new Blob([jpeg]));
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  canvas.getContext("2d", { alpha: false }).drawImage(bitmap, 0, 0);
  bitmap.close();
}

class Screen {
  readout = h("span.readout");
  #picture = h("canvas", { role: "img", ariaLabel: "The camera’s picture, with the person’s skeleton" });
  #body = h("canvas", { role: "img", ariaLabel: "A figure from the front and the back, with its muscles coloured by activation" });
  #nobody = h("span.aside.middle", "Starting…");
  #history = { time: [], values: {} };
  #recent = [];
  #curvesDue = 0;
  #seen;

  constructor({ groups, top }) {
    this.top = top;
    this.lanes = groups.map((group) => {
      const [label, update] = groupLabel(group);
      const canvas = h("canvas", { role: "img", ariaLabel: `Activation of the ${group.label} in the last ${SECONDS} seconds` });
      for (const name of group.muscles) this.#history.values[name] = [];
      return { group, update, canvas, element: h("div.lane.usual", h("div.label", label), canvas) };
    });
    this.element = h(
      "div.card",
      h("div.stage.tall", h("figure.person", this.#picture), h("figure.body", this.#body, this.#nobody)),
      h("div.key", h("div.row", h("h2", `Activation, 0 to ${top}, over the last ${SECONDS} s`), legend(SIDES))),
      h("div.lanes.columns", this.lanes.map((lane) => lane.element)),
    );
  }

  async show(frame) {
    const painted = Promise.all([paint(this.#picture, frame.picture), frame.body && paint(this.#body, frame.body)]);
    if (this.#seen !== Boolean(frame.body)) {
      this.#seen = Boolean(frame.body);
      [this.#body.hidden, this.#nobody.textContent] = this.#seen ? [false, ""] : [true, "Nobody is in view"];
    }
    this.#remember(frame);
    if (frame.time >= this.#curvesDue) this.#drawCurves(frame);
    await painted;
    if (!document.hidden) requestAnimationFrame(() => this.#measure(frame));
  }

  /** Ten times a second: the curves move by two pixels in that time, and figures could not be read faster. */
  #drawCurves({ time, settling }) {
    this.#curvesDue = time + 0.095;
    for (const { canvas, group } of this.lanes) drawGroup(new Plot(canvas, [time - SECONDS, time], [0, this.top]), group, this.#history);
    for (const { update } of this.lanes) update(this.#history, time - settling);
  }

  /** A later frame knows the last moments better, so it replaces them. */
  #remember({ time, curves }) {
    const history = this.#history;
    const from = curves ? indexAt(curves.time, time - 0.6) : 0;
    const keep = [indexAt(history.time, time - SECONDS - 1), curves ? indexAt(history.time, curves.time[from]) : Infinity];
    history.time = [...history.time.slice(...keep), ...(curves?.time.subarray(from) ?? [time])];
    for (const [name, known] of Object.entries(history.values)) {
      history.values[name] = [...known.slice(...keep), ...(curves?.values[name].subarray(from) ?? [NaN])];
    }
  }

  #measure(frame) {
    const now = Date.now() / 1000;
    this.element.dispatchEvent(new CustomEvent("frame", { bubbles: true, detail: { time: frame.time, delay: now - frame.arrived } }));
    this.#recent.push([now, now - frame.arrived]);
    const span = now - this.#recent[0][0];
    if (span < 1) return;
    const delay = this.#recent.reduce((sum, [, each]) => sum + each, 0) / this.#recent.length;
    this.readout.textContent = `${frame.time.toFixed(0)} s · ${((this.#recent.length - 1) / span).toFixed(0)} frames a second · ${(1000 * delay).toFixed(0)} ms behind`;
    this.#recent = [];
  }
}
