"""A soundtrack for a recording."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.score import INSTRUMENTS, Score
from sinewy.core.summary import extend
from sinewy.core.types import Array, PathLike, Paths, Summary
from sinewy.io.midi import write_midi
from sinewy.io.soundfont import read_soundfont
from sinewy.io.wav import write_wav
from sinewy.music.arrange import arrange, check_choices
from sinewy.music.landing import land_on_accents
from sinewy.music.synthesis import Mix, mix
from sinewy.render.piano_roll import plot_piano_roll
from sinewy.runtime.assets import asset_path
from sinewy.workflows.batch_inputs import LEDGER
from sinewy.workflows.beats import find_beats, within_limit
from sinewy.workflows.load import Source, video_of
from sinewy.workflows.outputs import plan_outputs, write_outputs

MOST_VARIATIONS = 20
_EXTENSIONS = (".mp4", ".wav", ".mid", ".png", ".svg")


def compose_music(
    source: Source,
    outputs: Paths = (),
    *,
    reading: Reading = AS_RECORDED,
    instruments: str | Sequence[str] | None = None,
    genre: str | None = None,
    tempo: float | None = None,
    first_beat: float | None = None,
    beats: PathLike | None = None,
    seed: int = 0,
    variations: int = 1,
    stems: bool = False,
    keep_sound: bool = False,
    follow_song: bool = False,
    soundfont: PathLike | None = None,
) -> Score:
    """Compose music that lands on a movement, and return its score (the first, of several variations).

    Args:
        source: a video, a motion file or a Motion, 2D or 3D.
        outputs: `.mp4` (the video with the music), `.wav`, `.mid`, `.png` or `.svg` (a piano roll).
        instruments: of drums, piano, guitar and bass. All by default; drums with `follow_song`.
        genre: one of Groove's styles. By default the seed picks one that suits the tempo.
        tempo, first_beat, beats: as for `find_beats`.
        seed: the same seed gives the same files.
        variations: the second is written as `NAME-2` with the next seed, and so on.
        stems: also write `NAME.drums.wav` and so on, beside the first output.
        keep_sound: play over the video's own sound.
        follow_song: play over the video's own sound, and on its beat.
        soundfont: a General MIDI `.sf2` file.
    """
    players = _players(instruments, follow_song)
    genre = genre and ("".join(filter(str.isalpha, genre.lower())) or genre)
    check_choices(players, genre, seed)
    if not 1 <= variations <= MOST_VARIATIONS:
        raise SinewyError(f"--variations is from 1 to {MOST_VARIATIONS}")
    inputs, video, keep_sound = [source, beats, soundfont], video_of(source), keep_sound or follow_song
    planned = plan_outputs(outputs, _EXTENSIONS, inputs)
    if not video and (keep_sound or any(path.suffix.lower() == ".mp4" for path in planned)):
        raise SinewyError(
            "an .mp4 output, --keep-sound and --follow-song need a video; a motion gives .wav or .mid"
        )
    if stems and not planned:
        raise SinewyError("--stems are written beside the first output; name one")
    stem_names = [*players, *["original"] * keep_sound] if stems else []
    takes = [_files_of_take(planned, number, stem_names) for number in range(1, variations + 1)]
    written = [path for files, stem_files in takes for path in (*files, *stem_files.values())]
    plan_outputs(written, _EXTENSIONS, inputs)
    _spare_other_files([files for files, _ in takes])

    audible = stems or any(path.suffix.lower() in (".mp4", ".wav") for path in planned)
    font = read_soundfont(Path(soundfont or asset_path("sound font"))) if audible else None
    original = _own_sound(video) if video and keep_sound else None
    rhythm = find_beats(
        source, reading=reading, tempo=tempo, first_beat=first_beat, beats=beats, follow_song=follow_song
    )
    scores = []
    for index, (files, stem_files) in enumerate(takes):
        progress.report("Composing", index / variations)
        score = land_on_accents(arrange(rhythm, instruments=players, genre=genre, seed=seed + index))
        progress.report("Playing", (index + 0.5) / variations)
        played = mix(score, font, original=original, stems=stems) if font else None
        facts = _write(score, played, video, files, stem_files)
        scores.append(score.noting(**facts))

    summary = extend(rhythm.summary, **scores[0].summary)
    if extra := written[len(planned) :]:
        summary["also_wrote"] = list(map(str, extra))
    if variations > 1:
        summary["variations"] = [
            {key: score.summary.get(key) for key in ("seed", "genre", "key")}
            | {"files": list(map(str, files))}
            for score, (files, _) in zip(scores, takes, strict=True)
        ]
    if follow_song and players != ["drums"]:
        summary = extend(
            summary, notes=["The band does not know the song's key or chords, and may clash with it."]
        )
    return replace(scores[0], summary=summary)


def _players(instruments: str | Sequence[str] | None, follow_song: bool) -> list[str]:
    if instruments is None:
        return ["drums"] if follow_song else list(INSTRUMENTS)
    listed = instruments if isinstance(instruments, str) else ",".join(instruments)
    return list(dict.fromkeys(listed.lower().replace(",", " ").split()))


def _files_of_take(
    planned: list[Path], number: int, stem_names: list[str]
) -> tuple[list[Path], dict[str, Path]]:
    files = [path if number == 1 else path.with_stem(f"{path.stem}-{number}") for path in planned]
    return files, {name: files[0].with_suffix(f".{name}.wav") for name in stem_names}


def _spare_other_files(takes: list[list[Path]]) -> None:
    """Nobody named the later takes, so they replace only what lies beside a first take or in a folder run."""
    for first, *others in zip(*takes, strict=True):
        if first.exists() or any((folder / LEDGER).is_dir() for folder in first.parents):
            continue
        if taken := [path for path in others if path.exists()]:
            raise SinewyError(
                f"--variations would replace {taken[0]}, which is no earlier take of {first.name}"
            )


def _own_sound(video: Path) -> Array:
    from sinewy.io.soundtrack import picture_length, read_sound

    return read_sound(video, within_limit(picture_length(video)))


def _write(
    score: Score, played: Mix | None, video: Path | None, files: list[Path], stem_files: dict[str, Path]
) -> Summary:
    """Write one variation's files, and say what the summary should know of them."""
    facts: Summary = {}

    def write_film(path: Path) -> None:
        from sinewy.io.soundtrack import write_scored

        assert video and played
        facts["picture"] = "copied" if write_scored(path, video, played.sound) else "encoded again"

    writers: dict[str, Callable[[Path], object]] = {
        ".mid": partial(write_midi, score=score),
        ".mp4": write_film,
    }
    writers |= dict.fromkeys((".png", ".svg"), lambda path: plot_piano_roll(score).savefig(path))
    if played:
        facts["loudness_lufs"] = round(played.loudness, 1)
        writers[".wav"] = partial(write_wav, sound=played.sound)
        for name, path in stem_files.items():
            write_outputs([path], {".wav": partial(write_wav, sound=played.stems[name])})
    write_outputs(files, writers)
    return facts
