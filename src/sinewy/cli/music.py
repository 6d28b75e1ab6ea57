"""The commands `beats` and `music`."""

from pathlib import Path
from typing import Annotated

import typer

from sinewy.cli.jobs import run
from sinewy.cli.options import Inputs, Json, app, outputs_option, spread
from sinewy.core.batch import Batch
from sinewy.core.reading import Reading
from sinewy.music.genres import GENRES

Tempo = Annotated[float | None, typer.Option(metavar="BPM", help="Use this steady tempo.")]
FirstBeat = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Shift the beats so that a bar begins here.")
]
BeatFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Use a corrected output of `sinewy beats`.")
]


@app.command()
@spread
def beats(
    inputs: Inputs,
    outputs: Annotated[list[Path] | None, outputs_option(".csv, .txt (Audacity labels), .png, .svg")] = None,
    tempo: Tempo = None,
    first_beat: FirstBeat = None,
    beats: BeatFile = None,
    follow_song: Annotated[
        bool, typer.Option("--follow-song", help="Take the beats from the video's sound.")
    ] = False,
    *,
    reading: Reading,
    batch: Batch,
    as_json: Json = False,
) -> None:
    """Find the beats, bars and accents of a movement."""
    options = {"tempo": tempo, "first_beat": first_beat, "beats": beats, "follow_song": follow_song}
    run("find_beats", inputs, outputs, as_json, batch=batch, reading=reading, **options)


@app.command()
@spread
def music(
    inputs: Inputs,
    outputs: Annotated[
        list[Path] | None, outputs_option(".mp4, .wav, .mid, .png or .svg (piano roll)")
    ] = None,
    instruments: Annotated[
        str | None, typer.Option(metavar="LIST", help="Some of drums,piano,guitar,bass. Default: all.")
    ] = None,
    genre: Annotated[str | None, typer.Option(help=f"One of {', '.join(GENRES)}.")] = None,
    tempo: Tempo = None,
    first_beat: FirstBeat = None,
    beats: BeatFile = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same files.")] = 0,
    variations: Annotated[
        int, typer.Option(metavar="N", help="Also write NAME-2 to NAME-N, with the next seeds.")
    ] = 1,
    stems: Annotated[bool, typer.Option("--stems", help="Also write NAME.drums.wav and so on.")] = False,
    keep_sound: Annotated[
        bool, typer.Option("--keep-sound", help="Play over the video's own sound.")
    ] = False,
    follow_song: Annotated[
        bool, typer.Option("--follow-song", help="Add drums on the beat of the song that the video has.")
    ] = False,
    soundfont: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A General MIDI .sf2 sound font.")
    ] = None,
    *,
    reading: Reading,
    batch: Batch,
    as_json: Json = False,
) -> None:
    """Compose a soundtrack that lands on the movement."""
    run(
        "compose_music",
        inputs,
        outputs,
        as_json,
        batch=batch,
        reading=reading,
        instruments=instruments,
        genre=genre,
        tempo=tempo,
        first_beat=first_beat,
        beats=beats,
        seed=seed,
        variations=variations,
        stems=stems,
        keep_sound=keep_sound,
        follow_song=follow_song,
        soundfont=soundfont,
    )
