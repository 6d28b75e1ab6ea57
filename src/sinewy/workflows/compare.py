"""Two recordings side by side."""

from pathlib import Path

from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.types import PathLike, Paths
from sinewy.io.csv import write_rows
from sinewy.muscles.burden import Burden
from sinewy.muscles.comparison import Comparison, compare
from sinewy.render.muscle_plots import plot_comparison, save_plot
from sinewy.workflows.load import Source
from sinewy.workflows.muscles import estimate_muscles, name_of
from sinewy.workflows.outputs import plan_outputs, write_outputs


def compare_recordings(
    first: Source,
    second: Source,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    mass: float | None = None,
    load: float = 0.0,
    load_b: float | None = None,
    load_at: str = "hands",
    profile: PathLike | None = None,
) -> Comparison:
    """Compare the muscles in two recordings, A and B, repetition by repetition.

    Args:
        outputs: `.html`, `.png`, or `.csv` (one row a muscle).
        load_b: the load in B, where it differs. The other options are those of `estimate_muscles`.
    """
    planned = plan_outputs(outputs, (".html", ".png", ".csv"), [first, second, profile])
    load_b = load if load_b is None else load_b
    Burden.of(mass, load_b, load_at)
    comparison = compare(
        *(
            estimate_muscles(source, reading=reading, mass=mass, load=own, load_at=load_at, profile=profile)
            for source, own in ((first, load), (second, load_b))
        )
    )

    def write_report(path: Path) -> None:
        from sinewy.render.muscle_report import write_comparison

        write_comparison(path, comparison, [name_of(first), name_of(second)])

    write_outputs(
        planned,
        {
            ".html": write_report,
            ".png": lambda path: save_plot(plot_comparison(comparison), path),
            ".csv": lambda path: write_rows(path, comparison.summary["muscles"]),
        },
    )
    return comparison
