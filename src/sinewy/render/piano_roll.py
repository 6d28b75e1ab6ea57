"""A score as a piano roll."""

from typing import TYPE_CHECKING

import numpy as np

from sinewy.core.rhythm import STRONG_ACCENT
from sinewy.core.score import Score
from sinewy.music.kit import DRUM_OF, DRUMS, PITCHES_OF
from sinewy.render.beats import draw_rhythm
from sinewy.render.style import ACCENT, INK, LEFT, RIGHT, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = {"drums": INK, "piano": LEFT, "guitar": ACCENT, "bass": RIGHT}


def plot_piano_roll(score: Score) -> "Figure":
    """The movement's energy and strong accents above one roll an instrument. Louder notes are darker."""
    rhythm = score.rhythm
    figure = new_figure(float(np.clip((rhythm.end - rhythm.start) / 3, 10, 40)), 1.6 + 1.7 * len(score.parts))
    top, *rolls = figure.subplots(
        1 + len(score.parts), sharex=True, height_ratios=[1] + [2] * len(score.parts)
    )
    strong = rhythm.accents >= STRONG_ACCENT
    top.fill_between(rhythm.grid[:-1], rhythm.energy, step="post", color=LEFT, alpha=0.3, lw=0)
    top.plot(rhythm.accent_times[strong], rhythm.accents[strong], "o", color=RIGHT, ms=4)
    top.set(ylabel="energy,\naccents", ylim=(0, 1.1))
    facts = [f"{rhythm.tempo:.1f} beats a minute", score.summary.get("genre"), score.summary.get("key")]
    top.set_title(", ".join(filter(None, facts)), loc="left")
    for axes, name in zip(rolls, score.parts, strict=True):
        start, end, pitch, velocity = score.played(name).T
        if name == "drums":
            pitch = DRUM_OF[pitch.astype(int)]
            axes.set_yticks(range(DRUMS), [drum.replace("_", " ") for drum in PITCHES_OF], fontsize=8)
        if len(start):
            lines = axes.hlines(pitch, start, end, color=_COLOURS[name], lw=6 if name == "drums" else 2.5)
            lines.set_alpha(0.1 + 0.9 * (velocity / 127) ** 2)
        axes.set_ylabel(name)
    for axes in (top, *rolls):
        draw_rhythm(axes, rhythm, rhythm.start, rhythm.end)
    axes.set_xlabel("seconds")
    return figure
