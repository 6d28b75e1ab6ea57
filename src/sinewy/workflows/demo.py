"""All three systems on one real clip."""

from pathlib import Path

from sinewy.core.summary import Table
from sinewy.core.types import PathLike
from sinewy.runtime.assets import asset_path
from sinewy.workflows.angles import joint_angles
from sinewy.workflows.muscles import estimate_muscles
from sinewy.workflows.music import compose_music
from sinewy.workflows.pose import track_pose
from sinewy.workflows.sleeve_demo import demo_sleeve

_FILES = {
    "muscles.mp4": "The dancer, the muscles on a body, and their curves",
    "muscles.html": "The report on effort, left against right",
    "muscles.csv": "Activation from 0 to 1",
    "angles.mp4": "The skeleton beside live joint angles",
    "angles.csv": "Joint angles in degrees",
    "scored.mp4": "The clip with music that follows the dance",
    "scored.mid": "The same music as MIDI",
    "motion.npz": "The 3D motion, which other commands take",
}


def demo(folder: PathLike = "sinewy-demo") -> Table:
    """Track a dancer; write the muscles, joint angles, a soundtrack and a simulated sleeve into `folder`."""
    clip = asset_path("demo clip")

    def files(stem: str) -> list[Path]:
        return [Path(folder) / name for name in _FILES if name.startswith(stem)]

    motion = track_pose(clip, files("motion"))
    joint_angles(clip, files("angles"))
    estimate_muscles(clip, files("muscles"))
    compose_music(clip, files("scored"), seed=1)
    demo_sleeve(motion, Path(folder))
    shown = _FILES | {"simulated_sleeve.html": "A sleeve simulated from one elbow, before and after it slips"}
    return Table(f"Written to {folder}", [{"file": name, "holds": text} for name, text in shown.items()])
