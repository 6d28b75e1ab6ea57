"""What the simplest methods reach: the same small network, trained on the recordings as they are."""

from collections.abc import Callable, Sequence

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.network import train_network
from sinewy.sensors.recording import prepare
from sinewy.sensors.window import extremes, taps
from sinewy.train.sleeve.data import Split, Take

_STEPS = 1000
_DEGREES = 120.0


def sound_channels(split: Split) -> Array:
    """(channels,) those that are faulty in no recording."""
    return np.asarray(
        ~np.any([prepare(take.log()).left_out for take in (*split.sources, *split.targets)], axis=0)
    )


def plain_network(sources: Sequence[Take], used: Array, *, match_range: bool) -> Callable[[Take], Array]:
    """With `match_range`, each recording is scaled to its own 5th to 95th percentile."""
    pooled = extremes(np.concatenate([take.readings[:, used] for take in sources]))

    def inputs(take: Take) -> Array:
        low, high = extremes(take.readings[:, used]) if match_range else pooled
        scaled = 2 * (take.readings[:, used] - low) / np.maximum(high - low, 1) - 1
        return taps(scaled).reshape(len(scaled), -1)

    rng = np.random.default_rng(0)
    angles = np.concatenate([take.angles for take in sources])
    order = rng.permutation(len(angles))
    examples = np.concatenate([inputs(take) for take in sources])[order]
    network = train_network(examples, (angles[order] / _DEGREES).astype(np.float32), _STEPS, rng)
    return lambda take: network(inputs(take)) * _DEGREES


def own_labels_error(take: Take) -> float:
    """Trained on each half of a recording and scored on the other."""
    halves = take.rows(slice(len(take.angles) // 2)), take.rows(slice(len(take.angles) // 2, None))
    used = sound_channels(Split([], [take]))
    errors = [b.error(plain_network([a], used, match_range=False)(b)) for a, b in (halves, halves[::-1])]
    return float(np.mean(errors))
