"""The music networks as shipped, against their architectures in eager PyTorch.

    python benchmarks/music_models.py

Times are seconds on one thread, for a minute at 120 beats a minute. The peers have random weights,
which cost the same. They too keep a key-value cache for the band, and are charged for the network alone,
while our times include the choice of each word.
"""

import time
import tracemalloc

import numpy as np
import torch

from sinewy.core.rhythm import Rhythm
from sinewy.music import band, drums, remi
from sinewy.music.arrange import arrange
from sinewy.train.band.network import PRESETS, BandNetwork
from sinewy.train.drums.onsets import OnsetTransformer
from sinewy.train.drums.unet import MEMBERS, FeelEnsemble, FeelUNet

BARS, TEMPO = 30, 120
INSTRUMENTS = ("piano", "guitar", "bass")


def timed(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def rhythm_of(bars):
    rng, steps = np.random.default_rng(bars), np.arange(16 * bars)
    accents = rng.random(len(steps)) * (rng.random(len(steps)) < 0.2)
    grid = np.arange(len(steps) + 1) * 15 / TEMPO
    return Rhythm(grid, (steps % 4 == 0) | (accents > 0), accents, np.full(len(steps), 0.7), 0.0, grid[-1])


def eager_onsets(network, labels):
    recalled = torch.zeros(1, drums.WINDOW, len(drums.LAGS), dtype=torch.int64)
    for _ in range(BARS // 2):
        heard = network.encode(recalled[..., 0], *labels)
        for step in range(drums.WINDOW):
            network.decode(recalled[:, : step + 1], heard)


def eager_band(preset, lengths, sample=20):
    """The time for parts of these `lengths` in words, side by side, scaled up from `sample` steps."""
    network = BandNetwork(PRESETS[preset]).eval()
    hits, ages = torch.zeros(BARS, 16, 9), torch.arange(network.preset.memory, -1, -1)[None]
    total, heard = timed(lambda: network.encode(hits, torch.zeros(BARS, 2, dtype=torch.int64)))
    for rows, steps in zip((3, 2, 1), np.diff([0, *sorted(lengths)]), strict=True):
        features = torch.zeros(rows, 1, len(remi.FEATURES), dtype=torch.int64)
        inputs = (features, heard[:rows, None], hits[:rows, None], network.empty_memory(rows), ages)
        total += (
            timed(lambda inputs=inputs: [network.decode(*inputs) for _ in range(sample)])[0] * steps / sample
        )
    return total


def eager_drums(members=MEMBERS):
    """The times of the onset transformer and of the U-Nets."""
    labels = [torch.from_numpy(label) for label in drums.describe(0, TEMPO).values()]
    transformer = OnsetTransformer(torch.zeros(drums.WORDS, 9)).eval()
    unets = FeelEnsemble([FeelUNet() for _ in range(members)]).eval()
    windows = torch.zeros(BARS - 1, drums.WINDOW, 9), torch.zeros(BARS - 1, 16, 9)
    return timed(lambda: eager_onsets(transformer, labels))[0], timed(lambda: unets(*windows, *labels))[0]


def strike():
    cues = np.where(rhythm_of(BARS).onsets, drums.ONSET, drums.FREE)
    return drums.strike(cues, 0, TEMPO, np.random.default_rng(0))


def play(hits):
    """Writes the three parts, and gives their lengths in words."""
    briefs = [remi.Brief(name, False, TEMPO) for name in INSTRUMENTS]
    players = [band.Player(brief, np.full(BARS, 6), np.random.default_rng(0)) for brief in briefs]
    chords = np.resize(np.repeat([0, 7, 21, 5], 2), (BARS, 2))
    parts = band.play(players, hits.reshape(BARS, 16, 9), chords, np.zeros((BARS, 16)))
    return [BARS + len(notes) + len(set(notes[:, 0])) for notes in parts]


@torch.no_grad()
def eager_paper_seconds():
    """The time of drums and band together, at the paper's sizes."""
    return sum(eager_drums(members=1)) + eager_band("paper", play(strike()))


@torch.no_grad()
def main():
    torch.set_num_threads(1)
    striking, hits = timed(strike)
    feeling, _ = timed(lambda: drums.feel(hits, 0, TEMPO))
    playing, lengths = timed(lambda: play(hits))
    eager_striking, eager_feeling = eager_drums()
    print(f"{'':42}{'ours':>8}{'eager':>8}{'ratio':>7}")
    for name, ours, eager in (
        ("drum onsets", striking, eager_striking),
        ("drum velocity and timing", feeling, eager_feeling),
        ("band, against the same small network", playing, eager_band("small", lengths)),
        ("all, against the paper's sizes", striking + feeling + playing, eager_paper_seconds()),
    ):
        print(f"{name:42}{ours:8.3f}{eager:8.3f}{eager / ours:6.1f}×")

    for bars in (3, BARS, 10 * BARS):
        seconds, _ = timed(lambda bars=bars: arrange(rhythm_of(bars)), repeats=1)
        tracemalloc.start()
        arrange(rhythm_of(bars))
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"arrange, {bars * 240 / TEMPO:3.0f} s of full band: {seconds:.2f} s, {peak:.1f} MB of arrays")


if __name__ == "__main__":
    main()
