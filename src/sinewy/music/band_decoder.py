"""Runs the band's network a word at a time, with a cache of keys and values."""

from collections.abc import Sequence

import numpy as np

from sinewy.core.types import Array
from sinewy.music import remi
from sinewy.runtime.models import load_network

ENCODER, DECODER = "band-encoder.onnx", "band-decoder.onnx"


class Decoder:
    """Follows `rows` parts at once over drum hits (bars, 16, 9) and chords (bars, 2).

    The cache is a ring as long as the network's memory, so every word costs the same.
    """

    def __init__(self, drums: Array, chords: Array, rows: int) -> None:
        self._drums = drums.astype(np.float32)
        (self._heard,) = load_network(ENCODER, 1).run(
            None, {"drums": self._drums, "chords": chords.astype(np.int64)}
        )
        self._network = load_network(DECODER, 1)
        caches = [given for given in self._network.get_inputs() if given.name.startswith("memory")]
        self._names = [cache.name for cache in caches]
        self._memory = np.zeros((len(caches), rows, *caches[0].shape[1:]), np.float32)
        self._ages = np.arange(self._memory.shape[3], -1, -1, dtype=np.int64)[None]

    def step(self, features: Array, bars: Array) -> Array:
        """Logits (rows, words), -inf against the grammar, from each row's features and bar number."""
        inputs = {
            "features": features[:, None].astype(np.int64),
            "heard": self._heard[bars, None],
            "drums": self._drums[bars, None],
            "ages": self._ages,
        }
        logits, remembered = self._network.run(
            None, inputs | dict(zip(self._names, self._memory, strict=True))
        )
        oldest = self._ages.argmax()
        self._memory[:, :, :, oldest] = remembered[:, :, :, 0]
        self._ages[0, oldest] = 0
        self._ages[0, :-1] += 1
        return np.where(remi.grammar(features), logits[:, 0], -np.inf)

    def keep(self, rows: Sequence[int]) -> None:
        """Go on with these rows alone."""
        self._memory = np.ascontiguousarray(self._memory[:, rows])
