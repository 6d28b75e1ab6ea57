"""Joint centres from a laboratory's skin markers. Nothing here depends on the unit or on which way is up."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.geometry import finite_median, frame, length, square_to, unit
from sinewy.kinematics.rigid import complete, hinge_centre

# What Plug-in Gait, Helen Hayes, OpenSim's gait sets, and the CAST and Rizzoli sets call each landmark,
# without side, case or punctuation.
_LANDMARKS = {
    "asis": "asis|asi|ias|fwt",
    "psis": "psis|psi|ips|bwt",
    "hip": "hjc|fep|hip",
    "trochanter": "gt|gtr|ftc|troch|tro",
    "knee": "kjc|feo",
    "knee_out": "kne|knee|kneelat|lfc|fle|le|lepi",
    "knee_in": "knm|kneem|kneemed|kneemedial|mknee|mkne|mfc|fme|me|mepi",
    "ankle": "ajc|tio",
    "ankle_out": "ank|ankle|anklelat|lmal|fal|lm",
    "ankle_in": "med|anm|anklem|anklemed|anklemedial|mankle|mank|mmal|tam|mm",
    "heel": "hee|heel|cal|calc|fcc|ca",
    "toe": "toe|mt2|fm2|sm",
    "toe_tip": "toetip|iit",
    "toe_out": "mt5|fm5|vmh|vm|toelat|5meta",
    "toe_in": "mt1|fm1|imh|fm|toemed",
    "shoulder": "sjc|hup",
    "acromion": "sho|shoulder|acr|acromion|acromium|a|saj|sae|cajv?",
    "elbow": "ejc|huo",
    "elbow_out": "elb|elbow|elbowlat|lel|hle",
    "elbow_in": "melb|melbow|elbowmed|mel|hme",
    "wrist": "wjc|rao|wrist|car",
    "wrist_out": "wra|wristlat|faradius|rsp",
    "wrist_in": "wrb|wristmed|faulna|usp|uhe",
    "head": "fhd|bhd|hdf|hdb|temple|ear",
    "thigh": r"(?:th|thi|thigh)(?:\d|upper|front|rear)",
    "shank": r"(?:tb|sh|sk|tib|shank)(?:\d|upper|front|rear)",
    "upper_arm": r"ua\d",
    "forearm": r"fa\d",
}
_LANDMARK = re.compile("|".join(f"(?P<{landmark}>{ways})" for landmark, ways in _LANDMARKS.items()))
_SACRUM = re.compile(r"v?sacr(?:al|um)?|s2")


def joint_centres(markers: Mapping[str, Array]) -> dict[str, Array]:
    """(frames, 3) centres of BODY joints, from markers named in lower case without punctuation.

    Empty if these are not the markers of a known set.
    """
    names: dict[str, dict[str | None, list[str]]] = {"l": defaultdict(list), "r": defaultdict(list)}
    for name in markers:
        for side in ("l", "left", "r", "right"):
            for rest in {name.removeprefix(side), name.removesuffix(side)} - {name}:
                if match := _LANDMARK.fullmatch(rest):
                    names[side[0]][match.lastgroup].append(name)
    lab_only = ("asis", "trochanter", "knee", "knee_in", "ankle_in", "elbow_in", "wrist_in")
    if not any(found[landmark] for found in names.values() for landmark in lab_only):
        return {}
    missing: Array = np.full(next(iter(markers.values())).shape, np.nan)
    if missing.shape[-1] != 3:
        return {}

    def group(side: str, landmark: str) -> list[Array]:
        return [markers[name] for name in names[side][landmark] if np.isfinite(markers[name]).any()]

    left, right = ({key: next(iter(group(side, key)), missing) for key in _LANDMARKS} for side in "lr")
    behind = [*group("l", "psis"), *group("r", "psis")]
    sacrum = [values for name, values in markers.items() if _SACRUM.fullmatch(name)]
    pelvis = complete(np.stack([left["asis"], right["asis"], *behind, *sacrum], axis=1))
    front = pelvis[:, :2].mean(axis=1)
    back = pelvis[:, 2:4].mean(axis=1) if len(behind) == 2 else pelvis[:, -1] if sacrum else missing
    across = _best(pelvis[:, 0] - pelvis[:, 1], 0.7 * (left["trochanter"] - right["trochanter"]))
    width, depth = finite_median(length(across)), finite_median(length(front - back))
    leftward, upward, forward = frame(across, np.cross(front - back, across)).swapaxes(0, 1)
    shoulders = left["acromion"] - right["acromion"]
    trunk = unit((left["acromion"] + right["acromion"]) / 2 - _best((front + back) / 2, front))

    centres: dict[str, Array] = {}
    for side, at, sign in (("l", left, 1), ("r", right, -1)):
        inward = -sign * unit(across)
        # Harrington's regression, with its constants as shares of an adult's pelvic width.
        predicted = (
            front
            + width * (0.36 * sign * leftward - 0.345 * upward)
            - (0.24 * depth + 0.04 * width) * forward
        )
        hip = _best(at["hip"], predicted, at["trochanter"] + 0.35 * width * inward, at["trochanter"])
        toe = _best(at["toe"], (at["toe_in"] + at["toe_out"]) / 2, at["toe_tip"], at["toe_out"])
        shank = group(side, "shank")
        under_shank = at["heel"] + 0.3 * (toe - at["heel"])
        under_shank += 0.24 * width * unit((np.mean(shank, axis=0) if shank else hip) - under_shank)
        ankle = _best(*_between(at, "ankle", 0.16 * width, inward, hip), under_shank)
        knee = _best(*_between(at, "knee", 0.24 * width, inward, hip))
        if np.isnan(knee).mean() > 0.5:
            knee = _best(knee, hinge_centre(group(side, "thigh"), shank, hip, ankle))

        below_acromion = at["acromion"] - 0.14 * finite_median(length(shoulders)) * trunk
        shoulder = _best(at["shoulder"], below_acromion, at["acromion"])
        wrist = _best(at["wrist"], (at["wrist_out"] + at["wrist_in"]) / 2, at["wrist_out"], at["wrist_in"])
        elbow = _best(*_between(at, "elbow", 0.14 * width, -sign * unit(shoulders), shoulder))
        if np.isnan(elbow).mean() > 0.5:
            elbow = _best(
                elbow, hinge_centre(group(side, "upper_arm"), group(side, "forearm"), shoulder, wrist)
            )
        limbs = {"hip": hip, "knee": knee, "ankle": ankle, "heel": at["heel"], "toe": toe}
        limbs |= {"shoulder": shoulder, "elbow": elbow, "wrist": wrist}
        centres |= {f"{joint}_{side}": centre for joint, centre in limbs.items()}
    if head := [*group("l", "head"), *group("r", "head")]:
        centres["head"] = complete(np.stack(head, axis=1)).mean(axis=1)
    centres["neck"] = markers.get("c7", missing)
    return {joint: centre for joint, centre in centres.items() if np.isfinite(centre).any()}


def _between(
    at: Mapping[str, Array], joint: str, half_width: float, inward: Array, above: Array
) -> list[Array]:
    """A hinge's centre: as given, midway between its two markers, inward of the outer one, or at it."""
    outer = at[f"{joint}_out"]
    square = square_to(inward, unit(above - outer))
    return [at[joint], (outer + at[f"{joint}_in"]) / 2, outer + half_width * square, outer]


def _best(*ways: Array) -> Array:
    """The first way to find a point that is seen about as often as any. Mixing ways would make it jump."""
    seen = np.array([np.isfinite(way[:, 0]).sum() for way in ways])
    return ways[int(np.argmax(seen >= 0.7 * seen.max()))]
