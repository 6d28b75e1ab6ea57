"""From any skeleton's joint names to the BODY skeleton."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array

# Best name first, and a source joint serves once. Rigs name a joint after the bone that starts
# there, so "LeftArm" outranks "LeftShoulder" (their collar bone), and "foot" is the ankle unless
# there is an ankle too.
_SYNONYMS = {
    "shoulder": ("upperarm", "uparm", "arm", "shldr", "humerus", "shoulder"),
    "elbow": ("elbow", "forearm", "lowerarm", "lowarm", "radius"),
    "wrist": ("wrist", "hand"),
    "hip": ("hip", "upleg", "upperleg", "thigh", "femur"),
    "knee": ("knee", "lowerleg", "lowleg", "shin", "calf", "tibia", "leg"),
    "ankle": ("ankle", "foot"),
    "heel": ("heel",),
    "toe": ("bigtoe", "footindex", "toe", "toebase", "toes", "ball", "foot"),
    "ear": ("ear",),
}


def _plain(name: str) -> str:
    """A name without its rig's or subject's prefix, case and punctuation."""
    return re.sub(r"^(mixamorig\d*|bip\d+|ccbase)", "", re.sub(r"[\W_]", "", name.rsplit(":", 1)[-1].lower()))


def body_sources(names: Sequence[str]) -> dict[str, list[int]]:
    """For each BODY joint that `names` can give, the indices whose mean it is."""
    free = {_plain(name): index for index, name in reversed(list(enumerate(names)))}

    def take(*spellings: str) -> list[int]:
        return next(([free.pop(spelling)] for spelling in spellings if spelling in free), [])

    found = {
        f"{joint}_{side[0]}": take(
            *(spelling for part in parts for mark in side for spelling in (mark + part, part + mark))
        )
        for joint, parts in _SYNONYMS.items()
        for side in (("l", "left"), ("r", "right"))
    }

    def between(joint: str) -> list[int]:
        pair = found[f"{joint}_l"] + found[f"{joint}_r"]
        return pair if len(pair) == 2 else []

    found["pelvis"] = between("hip") or take("pelvis", "midhip", "chip", "hips", "hip")
    found["neck"] = between("shoulder") or take("neck")
    found["nose"] = take("nose")
    found["head"] = between("ear") or take("head") or found["nose"]
    return {joint: found[joint] for joint in BODY.joints if found[joint]}


def gather(values: Array, sources: dict[str, list[int]]) -> Array:
    """(frames, source joints, ...) values as (frames, BODY joints, ...), NaN where there is no source."""
    result = np.full((len(values), len(BODY.joints), *values.shape[2:]), np.nan)
    for joint, indices in sources.items():
        result[:, BODY.joints.index(joint)] = values[:, indices].mean(axis=1)
    return result


def to_body(motion: Motion) -> Motion:
    """The motion on the BODY skeleton, matched by name. Joints that it lacks are NaN."""
    if motion.skeleton.joints == BODY.joints:
        return replace(motion, skeleton=BODY)
    sources = body_sources(motion.skeleton.joints)
    if not sources:
        raise SinewyError(f"no joint of a person is named among {', '.join(motion.skeleton.joints[:8])}")
    return replace(
        motion,
        skeleton=BODY,
        positions=gather(motion.positions, sources),
        confidence=None if motion.confidence is None else np.nan_to_num(gather(motion.confidence, sources)),
        pixels=None if motion.pixels is None else gather(motion.pixels, sources),
    )
