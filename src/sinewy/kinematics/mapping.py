"""From any skeleton's joint names to the BODY skeleton."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.markers import joint_centres

JointMap = Mapping[str, Sequence[str]]
_ANIMAL = re.compile(
    r"(?i)(?<![a-z])(?:tail(?!bone)|(?:fore|hind|front)?paw|snout|hoof|whisker|wing|beak|withers)"
)

# Best name first, and a source joint serves once. Rigs name a joint after the bone that starts
# there, so "LeftArm" outranks "LeftShoulder" (their collar bone), and "foot" is the ankle unless
# there is an ankle too.
_SYNONYMS = {
    "shoulder": ("upperarm", "uparm", "uarm", "arm", "shldr", "humerus", "shoulder"),
    "elbow": ("elbow", "forearm", "lowerarm", "lowarm", "farm", "radius"),
    "wrist": ("wrist", "hand"),
    "hip": ("hip", "upleg", "upperleg", "thigh", "femur"),
    "knee": ("knee", "lowerleg", "lowleg", "shin", "calf", "tibia", "leg"),
    "ankle": ("ankle", "foot"),
    "heel": ("heel",),
    "toe": ("bigtoe", "footindex", "toe", "toebase", "toes", "toe0", "ball", "foot"),
    "ear": ("ear",),
}


def plain_name(name: str) -> str:
    """A name without its rig's or subject's prefix, case and punctuation."""
    return re.sub(r"^(mixamorig\d*|bip\d+|ccbase)", "", re.sub(r"[\W_]", "", name.rsplit(":", 1)[-1].lower()))


def body_sources(names: Sequence[str]) -> dict[str, list[int]]:
    """For each BODY joint that `names` can give, the indices whose mean it is."""
    free = {plain_name(name): index for index, name in reversed(list(enumerate(names)))}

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


def to_body(motion: Motion, joint_map: JointMap | None = None) -> Motion:
    """The motion on the BODY skeleton. Joints that it lacks are NaN.

    Joints are matched by name, and the centres of a laboratory's markers are worked out. `joint_map`
    comes before both: it gives, for some BODY joints, the names of the points whose mean they are.
    """
    names = motion.skeleton.joints
    if names == BODY.joints and not joint_map:
        return replace(motion, skeleton=BODY)
    for spelt in (names, _without_shared_words(names)):
        plain = map(plain_name, spelt)
        centres = joint_centres(dict(zip(plain, motion.positions.swapaxes(0, 1), strict=True)))
        sources = {} if centres else body_sources(spelt)
        if centres or sources:
            break
    sources |= _mapped(names, joint_map or {})
    animal = [name for name in names if _ANIMAL.search(name)]
    if animal and not joint_map:
        raise SinewyError(
            f"this is not a person: it has {', '.join(animal[:3])}, and lacks {_lacking(sources)}"
        )
    if not joint_map and sum(joint[-2] == "_" for joint in (*centres, *sources)) < 2:
        raise SinewyError(
            f"a person's {_lacking(sources)} are not named among {', '.join(names[:8])}"
            f"{', ...' * (len(names) > 8)}; name them with --map"
        )

    positions = gather(motion.positions, sources)
    for joint in centres.keys() - sources.keys():
        positions[:, BODY.joints.index(joint)] = centres[joint]
    for joint, pair in (("pelvis", ("hip_l", "hip_r")), ("neck", ("shoulder_l", "shoulder_r"))):
        if joint not in (joint_map or {}) and {*pair} <= {*centres, *sources}:
            positions[:, BODY.joints.index(joint)] = positions[:, BODY.index(*pair)].mean(axis=1)
    confidence = (
        None if motion.confidence is None or centres else np.nan_to_num(gather(motion.confidence, sources))
    )
    pixels = None if motion.pixels is None else gather(motion.pixels, sources)
    return replace(motion, skeleton=BODY, positions=positions, confidence=confidence, pixels=pixels)


def _without_shared_words(names: Sequence[str]) -> list[str]:
    """Without a subject's or a program's mark on most names, as in `S01_LASI` or `left_knee.position`."""
    words = [re.split(r"[\W_]+", name) for name in names]
    counts = Counter(word for own in words for word in set(own))
    return ["".join(word for word in own if counts[word] <= 0.6 * len(names)) for own in words]


def _lacking(sources: dict[str, list[int]]) -> str:
    parts = [part for part in _SYNONYMS if not {f"{part}_l", f"{part}_r"} & sources.keys()]
    return "left and right " + ", ".join(parts[:6])


def _mapped(names: Sequence[str], joint_map: JointMap) -> dict[str, list[int]]:
    known = {plain_name(name): index for index, name in enumerate(names)}
    for joint, points in joint_map.items():
        if joint not in BODY.joints:
            raise SinewyError(f"--map names the joint {joint!r}; the joints are {', '.join(BODY.joints)}")
        if unknown := [point for point in points if plain_name(point) not in known]:
            raise SinewyError(f"--map names {unknown[0]!r}, which is not among {', '.join(names[:80])}")
    return {
        joint: [names.index(point) if point in names else known[plain_name(point)] for point in points]
        for joint, points in joint_map.items()
    }
