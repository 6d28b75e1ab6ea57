"""Edit, decode, encode again: does the recommended motion work the muscle as asked?"""

from collections import defaultdict

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.muscles.editing import CORRECTIONS, recommend, scaled
from sinewy.muscles.effort import GROUPS, WORKING
from sinewy.muscles.estimate import estimate
from sinewy.muscles.names import MEASURED, MUSCLES, columns
from sinewy.muscles.physics import simulate
from sinewy.train.muscles.corpus import load_corpus
from sinewy.train.settings import Settings

_SECONDS = 6.0
_TAKES = 80
_MEASURED, _PAPER = "measured muscles", "the same, without corrections"


def _encode(motion: Motion) -> Array:
    return estimate(motion).values.values


def evaluate(settings: Settings) -> Table:
    random = np.random.default_rng(settings.seed)
    takes = [take for take in load_corpus(settings) if take.held_out and take.motion.duration > 3]
    outcomes = defaultdict(list)
    for number in random.permutation(len(takes))[: settings.steps(_TAKES)]:
        whole = takes[number].motion
        motion = whole.frames(np.abs(whole.time - whole.time.mean()) < _SECONDS / 2)
        before, taught = _encode(motion), simulate(motion).values
        swing = np.quantile(before, 0.95, axis=0) - before.min(axis=0)
        working = [group for group in GROUPS if swing[columns(group)].max() >= WORKING]
        for group in map(str, random.permutation(working)[:2]):
            own = [column for column in columns(group) if swing[column] >= WORKING]
            for factor, way in ((2.0, 1), (0.5, -1)):
                wanted = before.copy()
                wanted[:, own] = np.column_stack([scaled(before[:, column], factor) for column in own])
                counted_in = {CORRECTIONS: ["all", "doubled" if way > 0 else "halved", group]}
                if MUSCLES[own[0]] in MEASURED:
                    counted_in = {CORRECTIONS: [*counted_in[CORRECTIONS], _MEASURED], 0: [_PAPER]}
                for corrections, names in counted_in.items():
                    moved, reached = recommend(motion, before, wanted, _encode, corrections)
                    change = (
                        way * (reached - before)[:, own].mean() / (before - before.min(axis=0))[:, own].mean()
                    )
                    agrees = way * (simulate(moved).values - taught)[:, own].mean() > 0
                    for name in names:
                        outcomes[name].append((change >= 0.2, agrees, change))
    rows = [
        {
            "trials": name,
            "count": len(results),
            "changed 20% or more": float(np.mean(results, axis=0)[0]),
            "teacher agrees": float(np.mean(results, axis=0)[1]),
            "median change": float(np.median(results, axis=0)[2]),
        }
        for name in ("all", "doubled", "halved", _MEASURED, _PAPER, *GROUPS)
        if (results := outcomes[name])
    ]
    return Table(
        "Edit, decode, encode again",
        rows,
        f"Held-out motion. A working muscle swings by {WORKING} or more. The change is the asked way, in "
        "the mean activation above the recording's minimum, which is what a factor multiplies.",
    )
