"""The paper's listening test: a blind page to send to people, and the tally of their answers."""

import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.files import atomic
from sinewy.core.summary import Table
from sinewy.io.formats import is_video
from sinewy.io.listening import LETTERS, read_answers, read_key, write_key
from sinewy.io.soundtrack import write_scored
from sinewy.music.controls import CONDITIONS, conditions
from sinewy.music.synthesis import mix
from sinewy.render.listening import write_listening_page
from sinewy.runtime.assets import asset_path
from sinewy.workflows.beats import find_beats

_KEY = "key.json"


def listening_test(inputs: Sequence[Path], folder: Path, seed: int = 0) -> list[Table]:
    """Build a test in `folder` from videos, or tally `.json` answers to the test that is there."""
    if all(path.suffix.lower() == ".json" for path in inputs):
        return [_tally(inputs, folder)]
    if not all(map(is_video, inputs)):
        raise SinewyError(
            "name either videos, to build a test, or the listeners' .json answers, to tally them"
        )
    return [_build(inputs, folder, seed)]


def _build(videos: Sequence[Path], folder: Path, seed: int) -> Table:
    if (folder / _KEY).exists() or (folder / "page").exists():
        raise SinewyError(f"{folder} holds a test already, whose answers need its key; choose another folder")
    if seed < 0:
        raise SinewyError("the seed must be 0 or more")
    rhythms = list(map(find_beats, videos))
    # The order is not seeded: anyone who knew the seed could work it out.
    test, orders = (
        uuid.uuid4().hex,
        [np.random.default_rng().permutation(CONDITIONS).tolist() for _ in videos],
    )
    font, films = asset_path("sound font").read_bytes(), []
    for index, (video, rhythm, order) in enumerate(zip(videos, rhythms, orders, strict=True)):
        progress.report("Scoring the videos", index / len(videos))
        scores = conditions(rhythm, ("drums",), seed + index)
        films.append([f"{index + 1}{letter}.mp4" for letter in LETTERS])
        for name, condition in zip(films[-1], order, strict=True):
            with atomic(folder / "page" / name) as draft:
                write_scored(draft, video, mix(scores[condition], font).sound, for_browsers=True)
    with atomic(folder / "page" / "index.html") as page, atomic(folder / _KEY) as key:
        write_listening_page(page, test, films)
        write_key(key, test, orders)
    row = {
        "videos": len(videos),
        "send to listeners": str(folder / "page"),
        "keep from them": str(folder / _KEY),
    }
    return Table(
        "Listening test", [row], "Name the answers that come back in the same command to tally them."
    )


def _tally(files: Sequence[Path], folder: Path) -> Table:
    from scipy.stats import binomtest

    test, orders = read_key(folder / _KEY)
    # A listener who sends the answers twice counts once.
    listeners = dict(read_answers(path, test, len(orders)) for path in files)
    votes = Counter(
        order[choice] for choices in listeners.values() for order, choice in zip(orders, choices, strict=True)
    )
    total, rows = sum(votes.values()), []
    for condition in CONDITIONS:
        low, high = binomtest(votes[condition], total).proportion_ci(method="wilson")
        share = {"share": votes[condition] / total, "95% from": float(low), "to": float(high)}
        rows.append({"soundtrack": condition, "chosen": votes[condition]} | share)
    note = f"Listeners: {len(listeners)}. Chance is a third. The intervals treat every answer as independent."
    return Table("Best match to the movement", rows, note)
