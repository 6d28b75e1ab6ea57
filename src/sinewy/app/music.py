"""The jobs behind Music."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zipfile import ZipFile

import numpy as np

from sinewy.app.recordings import AS_RECORDED, PageReading, skeletons
from sinewy.app.wire import curve, facts, thinned
from sinewy.app.workspace import Workspace
from sinewy.core.rhythm import STRONG_ACCENT
from sinewy.core.score import INSTRUMENTS
from sinewy.core.types import Summary
from sinewy.music.movement import mean_speed
from sinewy.workflows.beats import find_beats
from sinewy.workflows.load import load_motion
from sinewy.workflows.music import compose_music


@dataclass(frozen=True)
class Take:
    """The same choices give the same music, so a download is what was heard."""

    instruments: tuple[str, ...] = INSTRUMENTS
    genre: str | None = None
    tempo: float | None = None
    first_beat: float | None = None
    seed: int = 0
    keep_sound: bool = False
    follow_song: bool = False


def compose(space: Workspace, *, file: str, take: Take, reading: PageReading = AS_RECORDED) -> Summary:
    source, sound = space.file(file), space.new_path("music.wav")
    score = compose_music(source, sound, reading=reading, **vars(take))
    motion, rhythm, summary = load_motion(source, reading=reading), score.rhythm, score.summary
    time, speed = mean_speed(motion)
    return {
        "sound": space.publish(sound),
        "start": rhythm.start,
        "end": rhythm.end,
        "skeletons": skeletons(source, motion),
        "movement": {"time": thinned(time), "values": curve(speed)},
        "beats": rhythm.beats,
        "bars": rhythm.beats[rhythm.places_in_bar == 1],
        "accents": rhythm.accent_times[rhythm.accents >= STRONG_ACCENT],
        "parts": {name: score.played(name).astype(np.float64) for name in score.parts},
        "facts": facts(
            tempo=f"{rhythm.tempo:.0f} a minute",
            genre=summary["genre"],
            key=summary.get("key"),
            take=take.seed + 1,
        ),
        "notes": summary.get("notes", []),
    }


def export(
    space: Workspace,
    *,
    file: str,
    extension: Literal[".mp4", ".mid", ".wav", ".zip", ".csv"],
    take: Take,
    reading: PageReading = AS_RECORDED,
) -> Summary:
    """The music; as `.zip`, its stems; as `.csv`, its beats."""
    source = space.file(file)
    stem = f"{source.stem}-take{take.seed + 1}"

    def write(path: Path) -> None:
        if extension == ".csv":
            find_beats(
                source,
                path,
                reading=reading,
                tempo=take.tempo,
                first_beat=take.first_beat,
                follow_song=take.follow_song,
            )
        elif extension == ".zip":
            mixed = space.new_path(f"{stem}.wav")
            compose_music(source, mixed, reading=reading, stems=True, **vars(take))
            with ZipFile(path, "w") as archive:
                for sound in sorted(mixed.parent.iterdir()):
                    archive.write(sound, sound.name)
            shutil.rmtree(mixed.parent)
        else:
            compose_music(source, path, reading=reading, **vars(take))

    return space.export(
        {".zip": f"{stem}-stems", ".csv": f"{source.stem}-beats"}.get(extension, stem) + extension, write
    )
