"""Which channels of a recording are EMG, and of which muscles."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.summary import extend
from sinewy.core.timeline import climbs
from sinewy.core.types import Array
from sinewy.muscles.names import MUSCLES

# The first that matches wins, so biceps femoris is a hamstring and triceps surae a calf.
_SPELLINGS = {
    "hamstrings": r"ham|bicep\w* ?fem|semi ?(ten|mem)|(bf|bflh|st|mh)\b",
    "quadriceps": r"quad(s?\b|ri)|rec\w* ?fem|vast|(rf|vl|vm|vmo|vlo)\b",
    "glutes": r"glut|gmax|gmed",
    "calves": r"calf|calves|gastro|soleus|(gas|sol)\b|triceps surae",
    "tibialis": r"tib\w* ?ant|tibialis(?! post)|ta\b",
    "latissimus": r"latiss|lat ?d|^(l |r |left |right )?lats?( l| r| left| right)?$",
    "biceps": r"bic",
    "triceps": r"tri(c|\b)",
    "deltoids": r"delt",
    "pectorals": r"pec(s?\b|to)",
    "abdominals": r"abdom|abs\b|obliq",
    "back_extensors": r"back ext|erector|longissimus|multifid|iliocost",
}
_NOT_EMG = r"\b(acc|gyro|mag|force|moment|angle|deg\b|gonio|[fmp][xyz]\b|sync|trigger|marker|frame|n ?seq)"


def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def group_of(name: str) -> str | None:
    """The muscle group that a name means, such as `hamstrings` for "biceps femoris"."""
    return next(
        (group for group, pattern in _SPELLINGS.items() if re.search(rf"\b({pattern})", _words(name))), None
    )


def muscle_of(name: str) -> str | None:
    """The one of MUSCLES that a channel's name means, such as `quadriceps_r` for "Right vastus lateralis"."""
    group = group_of(name)
    sides = {word[0] for word in _words(name).split() if word in ("l", "lt", "left", "r", "rt", "right")}
    if group is None or group in MUSCLES:
        return group
    return f"{group}_{sides.pop()}" if len(sides) == 1 else None


def _is_counter(name: str, values: Array) -> bool:
    return group_of(name) is None and "emg" not in name.lower() and climbs(values)


def emg_channels(log: Signal, channels: Mapping[str, str] | None = None) -> Signal:
    """The EMG among a log's channels.

    `channels` picks columns and gives their new names, which for muscles are those of MUSCLES.
    """
    if channels:
        chosen = log.select(*channels)
        for given in channels.values():
            if given not in channels and muscle_of(given) is None:
                raise SinewyError(f"{given!r} is no muscle with a side; the muscles are {', '.join(MUSCLES)}")
        names = list(channels.values())
        numbered = (
            f"{name} {names[:at].count(name) + 1}" if names.count(name) > 1 else name
            for at, name in enumerate(names)
        )
        return replace(chosen, names=tuple(numbered))
    moving = np.fmax.reduce(log.values) > np.fmin.reduce(log.values)
    possible = [
        name
        for name, unit, moves in zip(log.names, log.units or [""] * len(log.names), moving, strict=True)
        if moves and not re.search(_NOT_EMG, _words(f"{name} {unit}")) and not _is_counter(name, log[name])
    ]
    if not possible:
        raise SinewyError(
            f"no channel that varies looks like EMG among {', '.join(log.names[:8])}; see --channels"
        )
    labelled = [name for name in possible if "emg" in name.lower()]
    kept = [name for name in possible if not labelled or name in labelled or group_of(name)]
    others = [name for name in log.names if name not in kept]
    listed = ", ".join(others[:6]) + f" and {len(others) - 6} more" * (len(others) > 6)
    notes = [f"Left out as flat or not EMG: {listed}."] if others else []
    return log.select(*kept).noting(notes=notes)


def by_muscle(envelopes: Signal) -> Signal:
    """The channels that name a muscle, under the names of MUSCLES. Several of one muscle are averaged."""
    meant = np.array([muscle_of(name) or "" for name in envelopes.names])
    meant[np.isnan(envelopes.values).all(axis=0)] = ""
    names = tuple(muscle for muscle in MUSCLES if muscle in meant)
    if not names:
        raise SinewyError(
            f"no channel names a muscle and its side among {', '.join(envelopes.names[:8])}; "
            f'say which is which, as in --channels "{envelopes.names[0]}=quadriceps_l"'
        )
    values = np.column_stack([envelopes.values[:, meant == muscle].mean(axis=1) for muscle in names])
    unused = [name for name, muscle in zip(envelopes.names, meant, strict=True) if not muscle]
    notes = (
        [f"Left out, for want of values or of a muscle and a side: {', '.join(unused)}."] if unused else []
    )
    return Signal(envelopes.time, values, names, summary=extend(envelopes.summary, notes=notes))
