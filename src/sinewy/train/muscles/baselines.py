"""What the encoder is measured against on Muscles in Action. Each gives (clips, 30, 8) for `test`."""

import numpy as np
from scipy.spatial.distance import cdist

from sinewy.core.types import Array
from sinewy.train.muscles.mia import FRAMES, Clips, knee_flexion

_REACH = 4  # frames either side, as in the encoder's convolution
_RIDGE = 10.0


def nearest_clip(train: Clips, test: Clips, *, same_subject: bool = False) -> Array:
    """The EMG of the training clip with the nearest joints, among those that have EMG at that frame."""
    distance = cdist(test.camera.reshape(len(test), -1), train.camera.reshape(len(train), -1))
    if same_subject:
        distance[test.subject[:, None] != train.subject] = np.inf
    frames = []
    for emg in train.emg.swapaxes(0, 1):
        frames.append(emg[np.argmin(np.where(np.isfinite(emg[:, 0]), distance, np.inf), axis=1)])
    guess = np.stack(frames, axis=1)
    return np.where(np.isfinite(guess), guess, np.nanmean(train.emg, axis=(0, 1)))


def _windows(clips: Clips) -> Array:
    nearby = np.clip(np.arange(FRAMES)[:, None] + np.arange(-_REACH, _REACH + 1), 0, FRAMES - 1)
    return (clips.positions - clips.positions[:, :, :1])[:, nearby].reshape(len(clips), FRAMES, -1)


def ridge(train: Clips, test: Clips) -> Array:
    """Activation by ridge regression on nine frames of joints, with each subject weighing the same."""
    labelled = np.isfinite(train.emg[..., 0])
    inputs, labels = _windows(train)[labelled], train.activation[labelled]
    subject = train.subject[np.nonzero(labelled)[0]]
    weight = 1 / np.bincount(subject)[subject]
    weight /= weight.mean()
    centre, mean = (np.average(values, axis=0, weights=weight) for values in (inputs, labels))
    weighted = (inputs - centre).T * weight
    slopes = np.linalg.solve(
        weighted @ (inputs - centre) + _RIDGE * np.eye(len(centre)), weighted @ (labels - mean)
    )
    return np.asarray((_windows(test) - centre) @ slopes + mean)


def knee_alone(test: Clips) -> Array:
    """That side's knee flexion, in degrees, for every muscle."""
    return np.repeat(knee_flexion(test.positions), 4, axis=2)
