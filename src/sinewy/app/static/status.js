// One task at a time: its progress, a way to cancel it, and its error.

import { button, h } from "./dom.js";

export class Status {
  #controller;
  #stage = h("span", { role: "status" });
  #bar = h("progress", { ariaLabel: "Progress" });
  #busy = h("div.busy", { hidden: true }, this.#stage, this.#bar, button("Cancel", () => this.cancel()));
  #error = h("p.error", { role: "alert", hidden: true });
  element = h("div.status", this.#busy, this.#error);

  cancel() {
    this.#controller?.abort();
  }

  fail(message) {
    Object.assign(this.#error, { textContent: message, hidden: false });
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
