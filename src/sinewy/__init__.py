"""Muscles, music and sensor angles from a person's movement."""

from importlib import import_module
from typing import Any

from sinewy.version import __version__ as __version__

# Loaded on first use, so that the command line starts at once.
_PUBLIC = {
    "core.batch": ["Batch"],
    "core.errors": ["SinewyError"],
    "core.motion": ["Motion"],
    "core.reading": ["Reading"],
    "core.rhythm": ["Rhythm"],
    "core.score": ["Score"],
    "core.signal": ["Signal"],
    "core.skeleton": ["Skeleton"],
    "workflows.angles": ["joint_angles"],
    "workflows.assets": ["list_models"],
    "workflows.batch": ["run_batch"],
    "workflows.beats": ["find_beats"],
    "workflows.compare": ["compare_recordings"],
    "workflows.convert": ["convert"],
    "workflows.demo": ["demo"],
    "workflows.edit": ["edit_motion"],
    "workflows.emg": ["align_emg", "calibrate_emg", "reconstruct_motion"],
    "workflows.emg_survey": ["emg_stats"],
    "muscles.emg_options": ["Alignment", "EmgReading"],
    "workflows.inspection": ["inspect"],
    "workflows.live": ["live_muscles"],
    "workflows.load": ["load_motion"],
    "workflows.muscles": ["estimate_muscles"],
    "workflows.music": ["compose_music"],
    "workflows.pose": ["track_pose"],
    "workflows.sleeve": ["adapt_sleeve", "export_sleeve", "fit_sleeve", "run_sleeve"],
    "workflows.sleeve_live": ["follow_sleeve"],
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sinewy' has no attribute {name!r}")
    return getattr(import_module(f"sinewy.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
