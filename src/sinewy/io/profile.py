"""A person's profile, as a `.profile` file."""

from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.profile import Profile
from sinewy.io.store import read_store, write_store

_KIND, _VERSION = "profile", 1
_CURVES = ("gain", "exponent", "top", "rest", "full_scale")


def write_profile(path: Path, profile: Profile) -> None:
    arrays = {name: getattr(profile, name) for name in _CURVES}
    write_store(path, _KIND, _VERSION, arrays, {"names": profile.names, "summary": profile.summary})


def read_profile(path: Path) -> Profile:
    arrays, header = read_store(path, _KIND, _VERSION)
    try:
        names = tuple(map(str, header["names"]))
        gain, exponent, top, rest, full_scale = curves = np.array([arrays[name] for name in _CURVES], float)
        sound = (
            gain.shape == (len(names),)
            and np.isfinite(curves).all()
            and (curves[[0, 1, 2, 4]] > 0).all()
            and (top < 1).all()
        )
    except (KeyError, TypeError, ValueError):
        sound = False
    if not sound:
        raise SinewyError(f"{path.name} is a damaged profile")
    return Profile(names, gain, exponent, top, rest, full_scale, header.get("summary", {}))
