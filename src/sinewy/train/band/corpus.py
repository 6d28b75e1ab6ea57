"""Songs as arrays for the network, and the order in which it reads them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from sinewy.core.files import atomic
from sinewy.core.types import Array
from sinewy.music import remi
from sinewy.train.band.lakh import Bars, Song

IGNORED = -100
_PHRASE = 4
_MOST_BARS = 96


@dataclass(frozen=True)
class Corpus:
    """Parts laid end to end.

    Per word: `features` (words, features), `targets`, and `bars`, an index into the per-bar
    `drums` (bars, 16, 9) and `chords` (bars, 2). Per part: `edges` (parts + 1,) and `songs`.
    """

    features: Array
    targets: Array
    bars: Array
    drums: Array
    chords: Array
    edges: Array
    songs: Array

    def save(self, path: Path) -> None:
        with atomic(path) as draft:
            np.savez(draft, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        with np.load(path) as arrays:
            return cls(**arrays)


def without_repeats(part: Bars, rng: np.random.Generator) -> list[int]:
    """Bar numbers, less most phrases that bring no new bar. Some stay: music does repeat."""
    numbers, kept = list(part), []
    seen: set[tuple[int, ...]] = set()
    for start in range(0, len(numbers), _PHRASE):
        phrase = numbers[start : start + _PHRASE]
        words = {part[bar] for bar in phrase}
        if not words <= seen or rng.random() < 0.3:
            kept += phrase
        seen |= words
    return kept


def build_corpus(songs: Iterable[Song], *, training: bool) -> Corpus:
    """Describe every word of every part.

    For training, repeats are dropped and half of the parts are told their density. Otherwise
    parts are taken as played, and told nothing about their own notes.
    """
    rng = np.random.default_rng(0)
    features, targets = bytearray(), bytearray()
    drums, chords, bar_lengths, edges, song_numbers = [], [], [], [0], []
    for number, song in enumerate(songs):
        for name, part in song.parts:
            plays_notes = name != "chords"
            kept = without_repeats(part, rng) if training and plays_notes else list(part)
            kept = kept[:_MOST_BARS]
            bars = [part[bar] for bar in kept]
            under = song.chords[kept] if plays_notes else np.full((len(kept), 2), remi.NO_CHORD)
            onsets: list[int | None] = [None] * len(bars)
            voices = None
            if training and plays_notes and rng.random() < 0.5:
                counts = [sum(word < remi.FIRST_PITCH for word in bar) for bar in bars]
                onsets, voices = list(counts), sum(map(len, bars)) / sum(counts) - 1
            plans = [remi.BarPlan(*plan) for plan in zip(under.tolist(), onsets, strict=True)]
            reader = remi.Reader(remi.Brief(name, song.minor, song.tempo, voices), plans)
            words = [word for bar in bars for word in (*bar, remi.BAR)]
            for word in words:
                features.extend(reader.features)
                reader.read(word)
            targets.extend(words)
            bar_lengths += [len(bar) + 1 for bar in bars]
            drums.append(song.drums[kept])
            chords.append(under.astype(np.uint8))
            edges.append(len(targets))
            song_numbers.append(number)
    return Corpus(
        np.frombuffer(features, np.uint8).reshape(-1, len(remi.FEATURES)),
        np.frombuffer(targets, np.uint8),
        np.repeat(np.arange(len(bar_lengths), dtype=np.int32), bar_lengths),
        np.concatenate(drums),
        np.concatenate(chords),
        np.array(edges),
        np.array(song_numbers),
    )


@dataclass(frozen=True)
class Batch:
    """One segment from each of several parts. `fresh` marks the rows where a part begins."""

    features: Array
    targets: Array
    bars: Array
    drums: Array
    chords: Array
    fresh: Array


def reading_order(corpus: Corpus, parts: Iterable[int], rows: int, segment: int) -> Array:
    """(batches, rows, 2): the part and first word of each segment; -1 where a row has run out.

    A row reads one part to its end before the next, so that its memory follows the music.
    """
    lanes: list[list[tuple[int, int]]] = [[] for _ in range(rows)]
    for part in parts:
        starts = range(corpus.edges[part], corpus.edges[part + 1], segment)
        min(lanes, key=len).extend((part, start) for start in starts)
    order = np.full((max(map(len, lanes)), rows, 2), -1)
    for row, lane in enumerate(lanes):
        order[: len(lane), row] = np.reshape(lane, (-1, 2))
    return order


def batches(corpus: Corpus, order: Array, segment: int) -> Iterator[Batch]:
    """The batches of a `reading_order`, padded with targets of `IGNORED`."""
    for part, start in order.transpose(0, 2, 1):
        words = start[:, None] + np.arange(segment)
        end = corpus.edges[part + 1][:, None]
        padding = (words >= end) | (part < 0)[:, None]
        words = np.minimum(words, end - 1)
        bars, bar_of_word = np.unique(corpus.bars[words], return_inverse=True)
        yield Batch(
            corpus.features[words],
            np.where(padding, IGNORED, corpus.targets[words].astype(np.int64)),
            bar_of_word,
            corpus.drums[bars],
            corpus.chords[bars],
            start == corpus.edges[part],
        )
