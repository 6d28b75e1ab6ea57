// Choosing one recording, and making way for its result.

import { job, upload } from "./api.js";
import { button, fill, h, intro } from "./dom.js";
import { RECORDINGS, acceptDrops, dropZone, filePicker, recentButton, remember, settingsButton } from "./forms.js";

export class Opener {
  #file;
  #take = ([file]) => this.open((task) => upload(file, task));

  /** `open(file, task)` works on an uploaded file, and calls `show`. */
  constructor(status, { title, text, open }) {
    Object.assign(this, { status, work: open });
    const extras = [button("Try the demo", () => this.open((task) => job("demo", {}, task))), recentButton((file) => this.open(() => file))];
    this.element = h("div.stack", intro(title, text), dropZone("Drop a recording here", RECORDINGS, this.#take, { extras }));
  }

  open(obtain) {
    return this.status.run("Opening", async (task) => {
      this.#file = await obtain(task);
      await this.work(this.#file, task);
      remember(this.#file);
    });
  }

  /** Works on the same file again, as when a setting has changed. */
  again() {
    return this.#file && this.open(() => this.#file);
  }

  buttons() {
    return [filePicker("Open another", this.#take), settingsButton()];
  }

  show(...parts) {
    acceptDrops(fill(this.element, parts), this.#take);
  }
}
