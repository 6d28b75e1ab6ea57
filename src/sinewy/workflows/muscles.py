"""The muscles that worked in a recording."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.types import PathLike, Paths
from sinewy.io.formats import SIGNAL_WRITERS
from sinewy.io.profile import read_profile
from sinewy.muscles.burden import Burden
from sinewy.muscles.effort import DISCLAIMER, Muscles, analyse
from sinewy.muscles.estimate import Activation, estimate
from sinewy.render.muscle_plots import plot_muscles, save_plot
from sinewy.workflows.load import Source, load_motion, video_of
from sinewy.workflows.outputs import plan_outputs, write_outputs

SLOWEST = 20


def estimate_muscles(
    source: Source,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    mass: float | None = None,
    load: float = 0.0,
    load_at: str = "hands",
    profile: PathLike | None = None,
    band: bool = False,
    slow: float = 1.0,
) -> Muscles:
    """Estimate the activation of 22 muscles, from 0 to 1, in each frame.

    Args:
        source: a video, a motion file or a Motion.
        outputs: `.csv` (with `NAME.csv-metadata.json` beside it), `.sto`, `.png`, `.mp4` or `.html`.
        mass: the person's kilograms; 70 unless given.
        load: kilograms carried in all, at `load_at`: "hands", "hand_l", "hand_r" or "back".
        profile: a file from `calibrate_emg`.
        band: add the uncertainty band's columns to the tables.
        slow: how many times slower the video plays.
    """
    planned = plan_outputs(outputs, (".csv", ".sto", ".png", ".mp4", ".html"), [source, profile])
    tables = [path for path in planned if path.suffix.lower() == ".csv"]
    planned += plan_outputs([f"{path}-metadata.json" for path in tables], (".json",), [source, profile])
    check_slow(slow)
    encode = estimator(mass, load, load_at, profile)
    motion = load_motion(source, reading=reading, need_3d=True)
    muscles = analyse(motion, encode(motion))

    def write_table(path: Path) -> None:
        SIGNAL_WRITERS[path.suffix](path, muscles.with_band() if band else muscles)

    def write_report(path: Path) -> None:
        from sinewy.render.muscle_report import write_report

        write_report(path, muscles, name_of(source))

    def write_movie(path: Path) -> None:
        from sinewy.render.muscle_movie import write_muscle_movie

        write_muscle_movie(path, muscles, video_of(source), slow=slow)

    metadata = {"description": f"Relative activation from 0 to 1. {DISCLAIMER}", **muscles.summary}
    write_outputs(
        planned,
        {
            ".csv": write_table,
            ".sto": write_table,
            ".json": lambda path: path.write_text(json.dumps(metadata, indent=2) + "\n", "utf-8"),
            ".png": lambda path: save_plot(plot_muscles(muscles), path),
            ".mp4": write_movie,
            ".html": write_report,
        },
    )
    return muscles


def estimator(
    mass: float | None, load: float, load_at: str, profile: PathLike | None
) -> Callable[[Motion], Activation]:
    """`estimate` for one person. Bad options are refused now, before any video is tracked."""
    Burden.of(mass, load, load_at)
    personal = None if profile is None else read_profile(Path(profile))
    return partial(estimate, mass=mass, load=load, load_at=load_at, profile=personal)


def check_slow(slow: float) -> None:
    if not 1 <= slow <= SLOWEST:
        raise SinewyError(
            f"--slow is how many times slower the video plays, from 1 to {SLOWEST}, not {slow:g}"
        )


def name_of(source: Source) -> str:
    """A recording's name for a title, without its folder."""
    return "a recording" if isinstance(source, Motion) else Path(source).name
