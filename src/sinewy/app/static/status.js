// One task at a time: its progress, a way to cancel it, and its error.

import { button, h, reveal } from "./dom.js";

export class Status {
  #controller;
  #stage = h("span", { role: "status" });
  #bar = h("progress", { ariaLabel: "Progress" });
  #busy = h("div.busy", { hidden: true }, this.#stage, this.#bar, button("Cancel", () => this.cancel()));
  #message = h("p", { role: "alert" });
  #error = h("div.error", { hidden: true }, this.#message, button("Close", () => (this.#error.hidden = true)));
  element = h("div.status", this.#busy, this.#error);

  cancel() {
    this.#controller?.abort();
  }

  /** Shows a message, and leads to the setting that it names. */
  fail(message) {
    [this.#message.textContent, this.#error.hidden] = [message, false];
    const name = /--([a-z-]+)/.exec(message)?.[1].replace("-", "_");
    const input = name && this.element.closest("[data-view]").querySelector(`[name="${name}"]`);
    if (input) reveal(input);
  }

  /** Calls `work(task)` in place of any task that is running. True if it finished. */
  async run(title, work) {
    this.cancel();
    const controller = (this.#controller = new AbortController());
    const report = (stage, done) => {
      const text = `${stage === "Working" ? title : stage}…`;
      if (this.#stage.textContent !== text) this.#stage.textContent = text;
      if (done) this.#bar.value = done;
      else this.#bar.removeAttribute("value");
    };
    report(title);
    this.#busy.hidden = false;
    this.#error.hidden = true;
    try {
      await work({ signal: controller.signal, report });
      return true;
    } catch (error) {
      if (!controller.signal.aborted) this.fail(error.message);
      return false;
    } finally {
      if (this.#controller === controller) this.#busy.hidden = true;
    }
  }
}
