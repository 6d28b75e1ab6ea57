"""Made-up rhythms for the tests of the arranger."""

import numpy as np

from sinewy.core.rhythm import Rhythm


def made_up_rhythm(bars=8, tempo=120, *, seed=0, still=(), start=0.0, end=None, energy=0.7):
    """Beats and a few random accents. `still` holds (first, last) steps of rests."""
    rng = np.random.default_rng(seed)
    steps = np.arange(16 * bars)
    grid = np.arange(len(steps) + 1) * 15 / tempo
    end = grid[-1] if end is None else end
    moving = (grid[:-1] >= start) & (grid[:-1] < end)
    for first, last in still:
        moving[first:last] = False
    accents = (
        moving * (rng.random(len(steps)) < np.where(steps % 2, 0.06, 0.3)) * rng.uniform(0.2, 1, len(steps))
    )
    return Rhythm(grid, moving & ((steps % 4 == 0) | (accents > 0)), accents, moving * energy, start, end)
