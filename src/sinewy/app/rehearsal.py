"""Loading libraries and models before the page opens, so that the first recording does not wait for them."""

from contextlib import suppress
from importlib import import_module

import numpy as np

from sinewy.app.muscles import body_pictures
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.pose.blazepose import networks
from sinewy.runtime.assets import ASSETS
from sinewy.workflows.muscles import estimate_muscles
from sinewy.workflows.music import compose_music

_IMPORTED_ON_USE = ("pandas", "symusic", "sinewy.io.soundtrack", "sinewy.workflows.video_pass")


def rehearse() -> None:
    """Do the usual jobs on made-up motion. Nothing is fetched; errors are left for a real job to show."""
    for module in _IMPORTED_ON_USE:
        import_module(module)
    time = np.arange(60) / 30
    pose = np.random.default_rng(0).uniform(0, 400, (len(BODY.joints), 2))
    bounce = Motion(time, pose + 40 * np.sin(12 * time)[:, None, None], unit="px")
    with suppress(Exception):
        muscles = estimate_muscles(bounce)
        compose_music(bounce)
        if _fetched("pose"):
            networks()
        if _fetched("body"):
            body_pictures(muscles.motion, muscles, 1.0)


def _fetched(kind: str) -> bool:
    return all(asset.path.is_file() for name, asset in ASSETS.items() if name.startswith(kind))
