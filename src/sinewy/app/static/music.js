// Music for a movement, played against the video.

import { about, job } from "./api.js";
import { Clock, nearest, transport } from "./clock.js";
import { button, capital, colour, facts, fill, h, legend, notes } from "./dom.js";
import { choice, downloads, field, inForce, number, readingFields, settings, tick, titleBar, values } from "./forms.js";
import { Lanes, highest } from "./lanes.js";
import { Opener } from "./opener.js";
import { Person } from "./stage.js";
import { Status } from "./status.js";

const FILES = [["Video with the music (MP4)", ".mp4"], ["MIDI", ".mid"], ["Sound (WAV)", ".wav"], ["Stems (ZIP of WAV)", ".zip"], ["Beats (CSV)", ".csv"]];

export function musicView(view) {
  const status = new Status();
  const reading = readingFields();
  const timing = h(
    "div.fields",
    field("Beats a minute", "tempo", number("from the movement")),
    field("A bar begins at, s", "first_beat", number("from the movement")),
    field("Keep the video’s sound", "keep_sound", tick()),
    field("Follow the video’s song", "follow_song", tick()),
  );
  const players = h("fieldset", h("legend", "Instruments"), about.instruments.map((name) => field(capital(name), name, tick(true), "")));
  const genre = h("div", field("Genre", "genre", choice([["", "To suit the tempo"], ...about.genres.map((name) => [name, capital(name)])]), ""));
  // The band does not know a song's key, so only the drums play along unless others are ticked again.
  timing.querySelector("[name=follow_song]").onchange = ({ target }) => {
    for (const box of players.elements) box.checked = !target.checked || box.name === "drums";
  };
  let [seed, clock, shown] = [0];
  const retake = (step) => () => {
    seed = Math.max(seed + step, 0);
    opener.again();
  };
  const earlier = button("Previous take", retake(-1));
  const headline = h("div");
  const controls = h("div.controls", headline, players, genre, h("div.row", button("Another take", retake(1), "primary"), earlier));
  controls.onchange = retake(0);

  const opener = new Opener(status, {
    title: "Music that lands on the movement",
    text: "Find the beat in a dance or a workout, and have drums, piano, guitar and bass play to it.",
    async open(file, task) {
      const instruments = about.instruments.filter((name) => values(players)[name]);
      const request = { file: file.id, reading: values(reading), take: { instruments, seed, ...values(genre), ...values(timing) } };
      const result = await job("music", request, task);
      const [{ time, playing } = {}, focused] = [shown === file ? clock : undefined, document.activeElement];
      clock?.pause();
      [clock, shown] = [new Clock(result.start, result.end, new Audio(result.sound.url)), file];
      earlier.ariaDisabled = !seed;
      fill(headline, facts(result.facts));
      const lanes = score(clock, result);
      const files = FILES.slice(result.skeletons.filmed ? 0 : 1).map(([text, extension]) => [text, "music-export", () => ({ ...request, extension })]);
      opener.show(
        titleBar(file.name, inForce(request), opener.buttons(), downloads(status, files)),
        h(
          "div.card",
          h("div.stage.tall", new Person(clock, file, result.skeletons, "Recording").element, controls),
          transport(clock, lanes.zoom),
          h("div.key", legend([["Speed of the body", "left"], ["Strong accent", "right", "dot"], ["Bar", "faint", "bar"], ["Beat", "faint", "beat"]])),
          lanes.element,
        ),
        notes(result.notes),
      );
      if (controls.contains(focused)) focused.focus();
      if (time) clock.seek(time);
      if (playing) clock.play();
    },
  });
  fill(view, opener.element, settings("Tempo, sound and other settings", [timing, reading], () => opener.again()), status.element);
}

function score(clock, { movement, beats, bars, accents, parts }) {
  const lanes = new Lanes(clock);
  const grid = (plot) => {
    const roomy = (times) => times.length > 1 && plot.x(times[1]) - plot.x(times[0]) > 4;
    for (const [times, width] of [[beats, 0], [bars, (2.5 * (plot.to - plot.from)) / plot.width]]) {
      if (roomy(times)) for (const time of times) plot.box(time, time + width, colour("faint"));
    }
  };
  const speeds = movement.values.filter(Number.isFinite).sort();
  lanes.add({
    label: h("strong", "Movement"),
    description: `The body’s speed, with ${beats.length} beats`,
    kind: "tall",
    limits: () => [0, 1.25 * speeds[Math.floor(0.995 * speeds.length)] + 1e-3],
    paint(plot) {
      grid(plot);
      plot.line(movement.time, movement.values, { stroke: colour("left") });
      plot.pen.fillStyle = colour("right");
      for (const time of accents) {
        plot.pen.beginPath();
        plot.pen.arc(plot.x(time), plot.y(movement.values[nearest(movement.time, time)]), 3.5, 0, 7);
        plot.pen.fill();
      }
    },
  });
  for (const [name, played] of Object.entries(parts)) {
    // Four numbers a note: start, end, pitch and velocity.
    const pitches = [...new Set(played.filter((_, at) => at % 4 === 2))].sort((low, high) => low - high);
    const rowOf = name === "drums" ? (pitch) => pitches.indexOf(pitch) : (pitch) => pitch - pitches[0];
    lanes.add({
      label: h("strong", capital(name)),
      description: `${played.length / 4} notes of the ${name}`,
      limits: () => [-1, rowOf(highest([pitches])) + 1],
      paint(plot) {
        grid(plot);
        const ink = colour("brand");
        for (let at = 0; at < played.length; at += 4) {
          const [start, end, pitch, velocity] = played.subarray(at, at + 4);
          plot.pen.globalAlpha = 0.25 + velocity / 170;
          plot.box(start, name === "drums" ? start + 0.07 : end, ink, plot.y(rowOf(pitch)) - 1.5, 3);
        }
      },
    });
  }
  return lanes;
}
