"""Statistics over many EMG recordings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.summary import Table, provenance
from sinewy.core.types import Array, Paths, Summary
from sinewy.io.csv import write_rows
from sinewy.kinematics.filters import resample
from sinewy.muscles.decoder import RATE, WINDOW
from sinewy.muscles.emg_channels import by_muscle
from sinewy.muscles.emg_options import AS_SAVED, EmgReading
from sinewy.muscles.emg_stats import Similarity, exercise_similarity, subject_maxima
from sinewy.muscles.names import MEASURED, MUSCLES
from sinewy.render import page
from sinewy.render.emg_plots import plot_emg_stats
from sinewy.train.muscles.mia import OFFICIAL, read_mia
from sinewy.workflows.emg_alignment import load_envelopes
from sinewy.workflows.outputs import as_paths, plan_outputs, write_outputs

_EMG_EXTENSIONS = (".csv", ".tsv", ".txt", ".sto", ".mot", ".c3d")


@dataclass(frozen=True, eq=False)
class EmgStats:
    """`maxima` is (subjects, muscles), in the recorded unit. `similarity` needs two exercises or more."""

    subjects: list[str]
    muscles: list[str]
    maxima: Array
    similarity: Similarity | None
    summary: Summary


def _is_mia(folder: Path) -> bool:
    return any(
        any(folder.glob(pattern)) for pattern in (OFFICIAL, "*/Subject*/*/*/emgvalues.npy", "Subject*.npz")
    )


def _clips_of(path: Path, how: EmgReading) -> tuple[Array, Array, Array]:
    """Each clip's subject and exercise, and (clips, WINDOW, MUSCLES) envelopes."""
    if path.is_dir():
        mia = read_mia(path)
        clips = np.pad(mia.emg, ((0, 0), (0, 0), (0, len(MUSCLES) - len(MEASURED))), constant_values=np.nan)
        return np.char.add("Subject", mia.subject.astype(str)), mia.exercise, clips
    try:
        named = by_muscle(load_envelopes(path, how))
    except SinewyError as error:
        raise SinewyError(f"{path.parent.name}/{path.name}: {error}") from error
    time, values = resample(named.time, named.values, RATE)
    flat = np.full((len(time) + -len(time) % WINDOW, len(MUSCLES)), np.nan)
    flat[: len(time), [MUSCLES.index(name) for name in named.names]] = values
    clips = flat.reshape(-1, WINDOW, len(MUSCLES))
    return np.full(len(clips), path.resolve().parent.name), np.full(len(clips), path.stem), clips


def emg_stats(sources: Paths, outputs: Paths = (), *, emg_reading: EmgReading = AS_SAVED) -> EmgStats:
    """Each subject's largest EMG for each muscle, and which exercises have like EMG.

    Args:
        sources: EMG files laid out as `SUBJECT/EXERCISE.csv`, folders of them, or a Muscles in Action folder.
        outputs: `.png`, `.html`, or `.csv` (the maxima).
    """
    paths: list[Path] = []
    for source in as_paths(sources):
        if source.is_dir() and not _is_mia(source):
            found = (path for path in source.rglob("*") if not path.name.startswith("."))
            paths += sorted(path for path in found if path.suffix.lower() in _EMG_EXTENSIONS)
        else:
            paths.append(source)
    planned = plan_outputs(outputs, (".png", ".html", ".csv"), paths)
    if not paths:
        raise SinewyError(f"found no EMG files, which end in {' '.join(_EMG_EXTENSIONS)}")
    parts: list[tuple[Array, Array, Array]] = []
    for path in paths:
        progress.report("Reading EMG", len(parts) / len(paths))
        parts.append(_clips_of(path, emg_reading))
    subjects, exercises, clips = map(np.concatenate, zip(*parts, strict=True))
    present = np.isfinite(clips).any(axis=(0, 1))
    muscles, clips = np.array(MUSCLES)[present].tolist(), clips[..., present]

    people, maxima = subject_maxima(subjects, clips)
    similarity = exercise_similarity(subjects, exercises, clips)
    rows = [
        {"subject": person}
        | {
            name: float(f"{value:.4g}")
            for name, value in zip(muscles, own, strict=True)
            if np.isfinite(value)
        }
        for person, own in zip(people, maxima, strict=True)
    ]
    names, shares = similarity or ([], np.zeros((0, 0)))
    alike = [
        {"exercise": name} | dict(zip(names, own.round(2).tolist(), strict=True))
        for name, own in zip(names, shares, strict=True)
    ]
    notes = [] if similarity else ["There is one exercise, so there is no similarity matrix."]
    summary = {
        "clips": len(clips),
        "maxima": rows,
        "similarity": alike,
        "provenance": provenance(),
        "notes": notes,
    }

    def write_report(path: Path) -> None:
        picture = page.picture(
            plot_emg_stats(muscles, maxima, similarity), "EMG maxima and exercise similarity"
        )
        tables = [Table("Largest envelope", rows), Table("Share of nearest clips", alike)]
        page.write_page(
            path,
            "EMG statistics",
            picture,
            *(page.table(t) for t in tables if t.rows),
            *map(page.note, notes),
        )

    write_outputs(
        planned,
        {
            ".png": lambda path: plot_emg_stats(muscles, maxima, similarity).savefig(path),
            ".html": write_report,
            ".csv": lambda path: write_rows(path, rows),
        },
    )
    return EmgStats(people, muscles, maxima, similarity, summary)
