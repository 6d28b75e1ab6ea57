"""Measures the shipped drum networks on Groove, beside counting and ridge baselines."""

from typing import Any

import numpy as np
from scipy.special import log_softmax

from sinewy.core.rhythm import STEPS_PER_BAR
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.music import drums, kit
from sinewy.music.drums import NO_WORD, WINDOW, WORDS
from sinewy.music.genres import ANY_GENRE
from sinewy.runtime.models import load_network
from sinewy.train.counting import count_table, mixed_losses, mixing_weights
from sinewy.train.drums import groove
from sinewy.train.drums.groove import Performances

_RIDGE = 30.0


def _recalled(played: Performances, vocabulary: Array, carried: bool) -> tuple[Array, Array]:
    """The words of every window, and what is recalled at each step, with or without earlier bars."""
    words, windows = groove.spell(played.hits, vocabulary), played.windows()
    earliest = played.first[windows[:, 0]] if carried else windows[:, 0]
    return words[windows], drums.recall(words, windows, earliest[:, None, None])


def _network_loss(played: Performances, cues: Array, words: Array, recalled: Array) -> float:
    tempos, losses = played.tempo[played.windows()[:, 0]], np.zeros(words.shape)
    for tempo in np.unique(tempos):
        rows = tempos == tempo
        heard, _ = load_network(drums.ENCODER, 1).run(
            None, {"cues": cues[rows]} | drums.describe(ANY_GENRE, tempo)
        )
        (logits,) = load_network(drums.DECODER, 1).run(None, {"recalled": recalled[rows], "heard": heard})
        losses[rows] = -np.take_along_axis(log_softmax(logits, axis=-1), words[rows, :, None], -1)[..., 0]
    return float(losses.mean())


def _counting_losses(splits: list[tuple[Array, Array]]) -> tuple[float, float]:
    """A bigram, and counts with copying, from the training, tuning and test `_recalled`."""
    place = np.arange(WINDOW) % STEPS_PER_BAR
    words, recalled = splits[0]
    bigram = count_table(recalled[..., 0].ravel(), words.ravel(), (WORDS + 1, WORDS))
    contexts = recalled[..., 0] * STEPS_PER_BAR + place
    placed = count_table(contexts.ravel(), words.ravel(), ((WORDS + 1) * STEPS_PER_BAR, WORDS))

    def experts(words: Array, recalled: Array) -> tuple[Array, Array]:
        counted = [bigram[recalled[..., 0], words], placed[recalled[..., 0] * STEPS_PER_BAR + place, words]]
        chances = np.dstack([*counted, recalled == words[..., None]])
        return chances.reshape(words.size, -1), (recalled != NO_WORD).sum(axis=-1).ravel()

    weights = mixing_weights(*experts(*splits[1]), len(drums.LAGS) + 1)
    chances, situations = experts(*splits[2])
    return float(-np.log(chances[:, 0]).mean()), float(mixed_losses(chances, situations, weights).mean())


def onset_table(train: Performances, tuning: Performances, test: Performances) -> Table:
    silence = {"cues": np.zeros((1, WINDOW), np.int64)} | drums.describe(ANY_GENRE, 120)
    _, vocabulary = load_network(drums.ENCODER, 1).run(None, silence)
    velocity = test.velocity[test.windows()]
    rhythms = {
        "transformer, no rhythm given": np.full(velocity.shape[:2], drums.UNKNOWN),
        "transformer, thinned rhythm": groove.thinned_cues(velocity, np.random.default_rng(0)),
        "transformer, full rhythm": groove.full_cues(velocity),
    }
    rows: list[dict[str, Any]] = [{"model": name} for name in ("bigram", "counts with copying", *rhythms)]
    for column, carried in (("window alone", False), ("with earlier bars", True)):
        splits = [_recalled(played, vocabulary, carried) for played in (train, tuning, test)]
        losses = [
            *_counting_losses(splits),
            *(_network_loss(test, cues, *splits[2]) for cues in rhythms.values()),
        ]
        for row, loss in zip(rows, losses, strict=True):
            row[column] = loss
    exact = (vocabulary[groove.spell(test.hits, vocabulary)] == test.hits).all(axis=1).mean()
    note = f"{len(velocity)} two-bar windows, no genre given. The words spell {exact:.2%} of steps exactly."
    return Table("Drum onsets: NLL a step, in nats", rows, note)


def _ridge(train: Performances, test: Performances) -> tuple[Array, Array]:
    """Velocity and offset (steps, 9): a ridge regression for each cell of a window, on its hits and tempo."""

    def design(played: Performances, windows: Array) -> Array:
        pace = drums.describe(ANY_GENRE, played.tempo[windows[:, 0]])["pace"]
        return np.column_stack([played.hits[windows].reshape(len(windows), -1), pace]).astype(np.float32)

    windows, test_windows = train.windows(), test.windows()
    known, asked = design(train, windows), design(test, test_windows)
    truth = np.stack([train.velocity, train.offset], axis=-1)[windows].reshape(len(windows), -1, 2)
    guesses = np.zeros((len(asked), WINDOW * kit.DRUMS, 2))
    for cell in np.flatnonzero(known[:, :-1].any(axis=0)):
        struck = known[:, cell] > 0
        x, y = known[struck], truth[struck, cell]
        weights = np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T @ (y - y.mean(axis=0)))
        guesses[:, cell] = y.mean(axis=0) + asked @ weights
    total = np.zeros((*test.velocity.shape, 2))
    np.add.at(total, test_windows, guesses.reshape(*test_windows.shape, kit.DRUMS, 2))
    mean = total / np.bincount(test_windows.ravel())[:, None, None]
    return mean[..., 0], mean[..., 1]


def _felt(played: Performances, with_genre: bool) -> tuple[Array, Array]:
    firsts = np.unique(played.first)
    felt = [
        drums.feel(hits, played.style[first] if with_genre else ANY_GENRE, played.tempo[first])
        for first, hits in zip(firsts, np.split(played.hits, firsts[1:]), strict=True)
    ]
    velocity, offset = map(np.concatenate, zip(*felt, strict=True))
    return velocity, offset


def feel_table(train: Performances, test: Performances) -> Table:
    guesses = {
        "on the grid, median velocity": (np.median(train.velocity[train.hits]), 0.0),
        "ridge": _ridge(train, test),
        "U-Net, no genre given": _felt(test, with_genre=False),
        "U-Net": _felt(test, with_genre=True),
    }
    rows = [
        {
            "model": name,
            "timing (ms)": float(
                (abs(offset - test.offset) * 15_000 / test.tempo[:, None])[test.hits].mean()
            ),
            "velocity": float(abs(velocity - test.velocity)[test.hits].mean()),
        }
        for name, (velocity, offset) in guesses.items()
    ]
    return Table(
        "Drum feel: mean absolute error", rows, f"{test.hits.sum()} hits; velocity runs from 1 to 127."
    )
