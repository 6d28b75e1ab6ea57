"""How well the shipped network predicts unseen songs, beside counting and beside the wrong drums."""

import numpy as np
from scipy.special import log_softmax

from sinewy.core import progress
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.music import remi
from sinewy.music.band_decoder import Decoder
from sinewy.music.remi import COLUMN, FEATURES, HINTS, WORDS
from sinewy.train.band.corpus import Corpus
from sinewy.train.counting import count_table, mixed_losses, mixing_weights

_CONTEXTS = (("part", "word", "place"), ("part", "word", "chord"), ("part", "place", "notes", "chord"))
_SITUATION = ("hints_agree", "hints_right", "notes")
_ROWS = 16


def network_losses(corpus: Corpus, drums: Array) -> Array:
    """Nats for each word of the corpus, when its bars have these `drums`."""
    losses, lengths = np.zeros(len(corpus.targets)), np.diff(corpus.edges)
    by_length = np.argsort(lengths)
    for done in range(0, len(by_length), _ROWS):
        parts = by_length[done : done + _ROWS]
        # A part that has ended repeats its last word, whose loss is then not recorded again.
        places = np.arange(lengths[parts].max())[:, None]
        words = corpus.edges[parts] + np.minimum(places, lengths[parts] - 1)
        bars, bar_of_word = np.unique(corpus.bars[words], return_inverse=True)
        decoder = Decoder(drums[bars], corpus.chords[bars], len(parts))
        logits = np.array(list(map(decoder.step, corpus.features[words], bar_of_word)))
        real = places < lengths[parts]
        losses[words[real]] = -log_softmax(logits[real], axis=1)[
            np.arange(real.sum()), corpus.targets[words[real]]
        ]
        progress.report("Reading songs", done / len(by_length))
    return losses


def _index(corpus: Corpus, names: tuple[str, ...]) -> tuple[Array, int]:
    sizes = [FEATURES[name] for name in names]
    return np.ravel_multi_index(tuple(corpus.features[:, COLUMN[name]] for name in names), sizes), int(
        np.prod(sizes)
    )


def counting_losses(train: Corpus, tuning: Corpus, test: Corpus) -> Array:
    """Nats for each test word under three count tables mixed with the network's own four copy hints."""
    tables = [
        count_table(contexts, train.targets, (size, WORDS))
        for contexts, size in (_index(train, names) for names in _CONTEXTS)
    ]

    def experts(corpus: Corpus) -> Array:
        counted = [
            table[_index(corpus, names)[0], corpus.targets]
            for table, names in zip(tables, _CONTEXTS, strict=True)
        ]
        return np.column_stack([*counted, corpus.features[:, -HINTS:] == corpus.targets[:, None]])

    weights = mixing_weights(experts(tuning), *_index(tuning, _SITUATION))
    return mixed_losses(experts(test), _index(test, _SITUATION)[0], weights)


def _other_drums(corpus: Corpus) -> Array:
    """Each part gets the drums, bar after bar, of a part from half the corpus away."""
    firsts = np.append(corpus.bars[corpus.edges[:-1]], len(corpus.drums))
    own = np.split(corpus.drums, firsts[1:-1])
    return np.concatenate(
        [np.resize(own[index - len(own) // 2], bars.shape) for index, bars in enumerate(own)]
    )


def likelihood_table(train: Corpus, tuning: Corpus, test: Corpus) -> Table:
    ours, counted = network_losses(test, test.drums), counting_losses(train, tuning, test)
    misled = network_losses(test, _other_drums(test))
    song, rows = np.repeat(test.songs, np.diff(test.edges)), []
    for index, name in enumerate(remi.PARTS):
        words = test.features[:, COLUMN["part"]] // 2 == index
        gain = np.bincount(song[words], (misled - ours)[words])[np.unique(song[words])]
        rows.append(
            {
                "part": name,
                "counts with copying": float(counted[words].mean()),
                "another song's drums": float(misled[words].mean()),
                "network": float(ours[words].mean()),
                "songs better with own drums": f"{(gain > 0).sum()} of {len(gain)}",
            }
        )
    return Table(
        "Band: NLL a word, in nats", rows, "Up to 96 bars of each part, repeats included, given its chords."
    )
