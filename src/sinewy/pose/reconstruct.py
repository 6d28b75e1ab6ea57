"""From the poses of some frames to the motion in all of them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY, pairs
from sinewy.core.types import Array
from sinewy.kinematics.filters import fill_gaps, smooth
from sinewy.kinematics.layouts import BLAZEPOSE_33
from sinewy.kinematics.mapping import body_sources, gather
from sinewy.pose.blazepose import Pose
from sinewy.pose.lift import lift
from sinewy.pose.sides import unswap

_SOURCES = body_sources(BLAZEPOSE_33.joints)
_MARGIN = 0.01  # of the picture, beyond its edge
_LIMBS = {
    "The legs are": ("knee", "ankle"),
    "The arms are": ("elbow", "wrist"),
}


def pack(poses: Iterable[Pose]) -> Array:
    """Poses as compact records: `time`, and `landmarks` (33, 6) of pixels, 3D and visibility."""
    rows = ((pose.time, np.column_stack([pose.points[:33], pose.world, pose.visibility])) for pose in poses)
    return np.fromiter(rows, np.dtype([("time", float), ("landmarks", np.float32, (33, 6))]))


def reconstruct(time: Array, poses: Array, size: tuple[int, int], height: float | None = None) -> Motion:
    """The 3D motion at (frames,) `time`, from packed poses at some of those times in a picture of `size`."""
    if not len(poses):
        raise SinewyError("nobody is in view")
    samples = np.full((len(time), len(BODY.joints), 6), np.nan)
    samples[np.searchsorted(time, poses["time"])] = unswap(
        poses["time"], gather(poses["landmarks"], _SOURCES)
    )
    samples = smooth(time, fill_gaps(time, samples), 8.0)
    pixels, hints, visibility = samples[..., :2], samples[..., 2:5] * [1, -1, -1], samples[..., 5].clip(0, 1)

    # A limb behind the body is placed well enough. One behind a desk or beyond the edge is invented.
    either_side = smooth(time, np.maximum(visibility, visibility[:, BODY.mirror_order]), 1.0)
    seen = (np.abs(pixels / size - 0.5) <= 0.5 + _MARGIN).all(axis=2) & (either_side > 0.35)
    if not seen[:, BODY.index("shoulder_l", "shoulder_r")].all(axis=1).any():
        raise SinewyError("nobody is in view, or not from the shoulders down")
    flat = Motion(
        time, np.where(seen[..., None], pixels, np.nan), unit="px", confidence=np.where(seen, visibility, 0)
    )
    motion = lift(flat, height, size=size, hints=hints)
    return motion.noting(notes=_out_of_view(motion), provenance={"pose_model": "BlazePose full"})


def _out_of_view(motion: Motion) -> list[str]:
    seen = motion.seen[motion.seen.any(axis=1)]
    notes = []
    if (share := len(seen) / len(motion)) < 0.75:
        notes.append(f"The person was found in {share:.0%} of the video; head and shoulders must show.")
    for subject, joints in _LIMBS.items():
        hidden = 1 - seen[:, BODY.index(*pairs(*joints))].all(axis=1).mean()
        if hidden >= 0.05:
            notes.append(f"{subject} out of frame or hidden for {hidden:.0%} of the time, and empty there.")
    return notes


def unmirrored(motion: Motion, size: tuple[int, int]) -> Motion:
    """A motion tracked in mirrored pictures, with its pixels back in the camera's own."""
    assert motion.pixels is not None
    return replace(motion, pixels=motion.pixels * [-1, 1] + [size[0], 0])
