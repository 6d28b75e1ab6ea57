// Shows the view that the address names.

import { about } from "./api.js";
import { compareView } from "./compare.js";
import { liveView } from "./live.js";
import { musclesView } from "./muscles.js";
import { musicView } from "./music.js";
import { sleeveView } from "./sleeve.js";

const views = { muscles: musclesView, compare: compareView, live: liveView, music: musicView, sleeve: sleeveView };

function route() {
  const asked = location.hash.slice(1);
  const name = Object.hasOwn(views, asked) ? asked : "muscles";
  for (const section of document.querySelectorAll("[data-view]")) {
    section.hidden = section.dataset.view !== name;
    if (!section.hidden && !section.firstChild) views[name](section);
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · sinewy`;
  }
}

addEventListener("hashchange", route);
// A file dropped beside a drop zone would replace the page, and lose its results.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
document.querySelector("footer").textContent = `sinewy ${about.version}`;
route();
