"""Running the encoder on motion of any length."""

from collections.abc import Callable, Iterator

import numpy as np

from sinewy.core import progress
from sinewy.core.types import Array
from sinewy.kinematics.geometry import mirror
from sinewy.muscles.features import features
from sinewy.muscles.names import MIRROR_ORDER, MUSCLES
from sinewy.runtime.models import load_network
from sinewy.runtime.windows import cross_faded, overlapping

WEIGHTS = "muscles.onnx"
WINDOW = 64
SUBJECT_SLOTS = 32
_OVERLAP = 20
_WINDOWS_AT_ONCE = 16
_MUSCLES = len(MUSCLES)
_MIRRORED_OUTPUT = [*MIRROR_ORDER, *(_MUSCLES + column for column in MIRROR_ORDER), 2 * _MUSCLES]

Network = Callable[[Array, Array, Array], Array]
"""From (clips, frames, FEATURES), (clips, 4) burden factors and (clips,) subject codes to
(clips, frames, ...): each muscle's activation, then each one's margin of error, then unfamiliarity."""


def shipped_network(features: Array, factors: Array, codes: Array) -> Array:
    # Threads cost more than they save on the few windows of a live view.
    session = load_network(WEIGHTS, 1 if len(features) < _WINDOWS_AT_ONCE else 0)
    return np.asarray(session.run(None, {"features": features, "factors": factors, "codes": codes})[0])


def subject_codes(subject: Array, mirrored: Array | bool) -> Array:
    """The conditioned encoder's code for each subject number; a negative number is nobody in particular."""
    return np.where(subject < 0, 0, 1 + 2 * (subject % SUBJECT_SLOTS) + mirrored).astype(np.int64)


def encode_clips(network: Network, positions: Array, factors: Array, subject: Array | int = -1) -> Array:
    """The network's output for (clips, frames, BODY joints, 3), of at most WINDOW frames.

    It is the mean of the answers for the clip and for its mirror image, so the network favours no side.
    """
    clips = len(positions)
    output = network(
        features(np.concatenate([positions, mirror(positions)])),
        np.repeat([factors, factors[[0, 2, 1, 3]]], clips, axis=0),
        subject_codes(np.tile(np.broadcast_to(subject, clips), 2), np.repeat([False, True], clips)),
    )
    return np.asarray((output[:clips] + output[clips:, :, _MIRRORED_OUTPUT]) / 2)


def encode(network: Network, positions: Array, factors: Array) -> Array:
    """The network's output for (frames, BODY joints, 3), from windows that fade into each other."""
    windows = overlapping(len(positions), WINDOW, WINDOW - _OVERLAP)

    def answers() -> Iterator[Array]:
        for first in range(0, len(windows), _WINDOWS_AT_ONCE):
            progress.report("Estimating muscles", first / len(windows))
            yield from encode_clips(network, positions[windows[first : first + _WINDOWS_AT_ONCE]], factors)

    from_edge = np.minimum(windows[0], windows[0, ::-1]) + 0.5
    return cross_faded(windows, answers(), np.sin(np.minimum(from_edge / _OVERLAP, 1) * np.pi / 2) ** 2)
