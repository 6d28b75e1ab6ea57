"""Placing another skeleton in the picture in which one was tracked."""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import stature
from sinewy.muscles.posture import otherwise
from sinewy.muscles.reposing import heading


def reproject(tracked: Motion, positions: Array) -> Array | None:
    """(frames, joints, 2) pixels of other 3D positions, in the picture of a motion that has pixels.

    The camera is fitted to the tracked joints: one direction of view, and a scale for each frame.
    Each joint is moved from its tracked pixel, so the tracked positions give the tracked pixels exactly.
    """
    if tracked.pixels is None:
        return None
    known = (tracked.seen & np.isfinite(tracked.pixels).all(axis=2))[..., None]

    def centred(points: Array) -> Array:
        points = np.where(known, points, 0)
        return np.asarray(
            known * (points - points.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1))
        )

    body, picture = centred(tracked.positions), centred(tracked.pixels)
    view = np.linalg.lstsq(body.reshape(-1, 3), picture.reshape(-1, 2), rcond=0.02)[0]
    flat = body @ view
    scale = np.sum(flat * picture, axis=(1, 2)) / np.maximum(np.sum(flat**2, axis=(1, 2)), 1e-9)
    scale = smooth(tracked.time, np.where(scale > 0, scale, np.nan), 1.0)
    return np.asarray(
        tracked.pixels + np.nan_to_num(scale)[:, None, None] * ((positions - tracked.positions) @ view)
    )


def placed_like(true: Motion, decoded: Array) -> Array:
    """Decoded (frames, joints, 3), which face +Z, at the true motion's size and heading, on its feet."""
    size = stature(true.positions) / stature(decoded)
    turned = size * decoded @ heading(true.positions)
    apart = true.positions - turned
    feet = apart[:, BODY.index("ankle_l", "ankle_r")].mean(axis=1)
    return np.asarray(turned + otherwise(feet, apart[:, 0])[:, None])


def in_picture(decoded: Motion, true: Motion | None) -> Motion:
    """The 2D decoder's pixels as a motion, moved and scaled once to fit any tracked person."""
    assert decoded.pixels is not None
    pixels = decoded.pixels
    if true is not None and true.pixels is not None:
        ours, theirs = (np.nanmean(points, axis=(0, 1)) for points in (pixels, true.pixels))
        pixels = theirs + (pixels - ours) * stature(true.pixels) / stature(pixels)
    return Motion(decoded.time, pixels, unit="px")
