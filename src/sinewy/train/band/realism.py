"""Compares what `arrange` writes with real songs, bar by bar."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from scipy.stats import entropy

from sinewy.core import progress
from sinewy.core.rhythm import STEPS_PER_BAR, STEPS_PER_BEAT, Rhythm
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.music import harmony, kit, remi
from sinewy.music.arrange import arrange
from sinewy.train.band.lakh import Song

BARS = 16
PIECES = 60
_INSTRUMENTS = ("piano", "guitar", "bass")
_STUCK_AFTER = 4


def bar_statistics(step: Array, pitch: Array) -> dict[str, float]:
    """Figures for the notes of 16 bars on the white keys."""
    roll = np.zeros((BARS * STEPS_PER_BAR, 11 * 12), bool)
    roll[step, pitch] = True
    bars = roll.reshape(BARS, STEPS_PER_BAR, 11, 12)
    classes, onsets = bars.sum(axis=(1, 2)), bars.sum(axis=(2, 3)) > 0
    sounding = classes.sum(axis=1) > 0
    alike = (onsets[:, None] == onsets).mean(axis=-1)[np.triu_indices(BARS, 1)]
    longest_loop = max(len(list(run)) for _, run in groupby(bar.tobytes() for bar in bars))
    return {
        "pitch-class entropy (bits)": float(entropy(classes[sounding], base=2, axis=1).mean()),
        "notes in key": float(classes[:, harmony.WHITE_KEYS].sum() / classes.sum()),
        "notes a bar": float(classes.sum() / BARS),
        "groove similarity": float(alike.mean()),
        "silent bars": float((~sounding).sum()),
        "stuck": float(longest_loop > _STUCK_AFTER),
    }


def _rhythm_of(song: Song, rng: np.random.Generator) -> Rhythm:
    """A body that accents a third of the song's kicks and snares, for 16 bars and one to end on."""
    hits = np.resize(song.drums[song.drums.any(axis=(1, 2))], ((BARS + 1) * STEPS_PER_BAR, kit.DRUMS))
    accented = hits[:, [kit.KICK, kit.SNARE]].any(axis=1) & (rng.random(len(hits)) < 1 / 3)
    grid = np.arange(len(hits) + 1) * 60 / STEPS_PER_BEAT / song.tempo
    onsets = accented | (np.arange(len(hits)) % STEPS_PER_BEAT == 0)
    energy = np.repeat(rng.uniform(0.4, 1, BARS + 1), STEPS_PER_BAR)
    return Rhythm(grid, onsets, accented * rng.uniform(0.3, 1, len(hits)), energy, 0.0, grid[-1])


def _generated(song: Song, seed: int) -> dict[str, dict[str, float]]:
    score = arrange(_rhythm_of(song, np.random.default_rng(seed)), seed=seed)
    _, shift = harmony.parse_key(score.summary["key"])
    figures = {}
    for name in _INSTRUMENTS:
        step, pitch = np.rint(score.parts[name][:, [0, 2]]).astype(int).T
        within = step < BARS * STEPS_PER_BAR
        figures[name] = bar_statistics(step[within], pitch[within] - shift)
    return figures


def realism_table(songs: Sequence[Song], pieces: int = PIECES) -> Table:
    real: dict[str, list[dict[str, float]]] = {name: [] for name in _INSTRUMENTS}
    for name, part in (part for song in songs for part in song.parts):
        if name in real and len(part) >= BARS:
            step, _, pitch = np.array(list(remi.notes_of(list(part.values())[:BARS]))).T
            real[name].append(bar_statistics(step, pitch))
    generated = []
    for seed, song in enumerate(songs[:pieces]):
        generated.append(_generated(song, seed))
        progress.report("Arranging", seed / pieces)

    rows, faults = [], []
    for name, parts in real.items():
        ours = {figure: [piece[name][figure] for piece in generated] for figure in parts[0]}
        faults.append(
            f"{name} {sum(ours.pop('silent bars')):.0f} silent bars, {np.mean(ours.pop('stuck')):.0%} stuck"
            f" (real {np.mean([part['stuck'] for part in parts]):.0%})"
        )
        for figure, values in ours.items():
            low, high = np.percentile([part[figure] for part in parts], (25, 75)).tolist()
            median = float(np.median(values))
            inside = "yes" if low <= median <= high else "no"
            rows.append(
                {
                    "part": name,
                    "figure": figure,
                    "real 25%": low,
                    "real 75%": high,
                    "ours, median": median,
                    "within": inside,
                }
            )
    note = f"{len(generated)} pieces of {BARS} bars. Stuck is one bar over {_STUCK_AFTER} times running: "
    note += "; ".join(faults) + "."
    return Table("Band: generated against real bars", rows, note)
