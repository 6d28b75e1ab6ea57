"""The beats of a recording."""

from pathlib import Path

from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.rhythm import TEMPO_LIMITS, Beats, Rhythm
from sinewy.core.summary import provenance
from sinewy.core.types import PathLike, Paths
from sinewy.io.beat_files import read_beats, write_beats, write_labels
from sinewy.music.beat_network import WEIGHTS
from sinewy.music.song import song_beats
from sinewy.music.video2rhythm import find_rhythm
from sinewy.render.beats import plot_beats
from sinewy.workflows.load import Source, load_motion, video_of
from sinewy.workflows.outputs import plan_outputs, write_outputs

LONGEST_MINUTES = 30


def find_beats(
    source: Source,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    tempo: float | None = None,
    first_beat: float | None = None,
    beats: PathLike | None = None,
    follow_song: bool = False,
) -> Rhythm:
    """Find the beats, bars, accents and rests of a movement.

    Args:
        source: a video, a motion file or a Motion, 2D or 3D.
        outputs: `.csv` (one row a beat), `.txt` (Audacity labels), `.png` or `.svg` (a plot).
        tempo: beats a minute, in place of the tempo found.
        first_beat: seconds at which a bar begins.
        beats: a corrected `.csv` or `.txt` output, in place of the beats found.
        follow_song: take the beats from the video's own sound.
    """
    planned = plan_outputs(outputs, (".csv", ".txt", ".png", ".svg"), [source, beats])
    if tempo is not None and not TEMPO_LIMITS[0] <= tempo <= TEMPO_LIMITS[1]:
        raise SinewyError(f"--tempo is in beats a minute, from {TEMPO_LIMITS[0]} to {TEMPO_LIMITS[1]}")
    if beats is not None and (tempo or follow_song):
        raise SinewyError("--beats sets every beat, so it cannot go with --tempo or --follow-song")
    motion, span, given = _gather(source, reading, tempo, beats, follow_song)
    progress.report("Finding the beats", 0)
    rhythm = find_rhythm(motion, tempo=tempo, first_beat=first_beat, beats=given, span=span)

    inherited = {
        key: motion.summary[key] for key in ("quality", "provenance", "notes") if key in motion.summary
    }
    # A rhythm has no use for true scale.
    inherited["notes"] = [note for note in inherited.get("notes", ()) if "--height" not in note]
    how = provenance(beat_model=None if given else WEIGHTS, tempo=tempo, first_beat=first_beat)
    rhythm = rhythm.noting(**inherited).noting(provenance=how)
    write_outputs(
        planned,
        {".csv": lambda path: write_beats(path, rhythm), ".txt": lambda path: write_labels(path, rhythm)}
        | dict.fromkeys((".png", ".svg"), lambda path: plot_beats(rhythm, motion).savefig(path)),
    )
    return rhythm


def _gather(
    source: Source, reading: Reading, tempo: float | None, beats: PathLike | None, follow_song: bool
) -> tuple[Motion, tuple[float, float] | None, Beats | None]:
    """The motion, a video's limits, and beats from elsewhere. What can fail quickly comes before tracking."""
    given, span = None if beats is None else read_beats(Path(beats)), None
    if video := video_of(source):
        from sinewy.io.soundtrack import picture_length, read_sound

        span = (0.0, within_limit(picture_length(video)))
        if follow_song:
            given = song_beats(read_sound(video, span[1]), tempo)
    elif follow_song:
        raise SinewyError("--follow-song needs a video with sound, not a motion")
    motion = load_motion(source, reading=reading)
    within_limit(motion.duration)
    return motion, span, given


def within_limit(seconds: float) -> float:
    """The length of a recording, if it is not too long to set to music."""
    if seconds > 60 * LONGEST_MINUTES:
        raise SinewyError(
            f"the recording lasts {seconds / 60:.1f} minutes; the limit for music is {LONGEST_MINUTES}"
        )
    return seconds
