"""Drum2Music, trained and measured on the Lakh MIDI Dataset."""

from sinewy.core.errors import SinewyError
from sinewy.core.summary import Table
from sinewy.runtime.models import load_network, weights_folder
from sinewy.train.band.corpus import Corpus, build_corpus
from sinewy.train.band.lakh import read_songs
from sinewy.train.band.likelihood import likelihood_table
from sinewy.train.band.realism import realism_table
from sinewy.train.settings import Settings


def _training_corpus(settings: Settings) -> Corpus:
    folder, path = settings.dataset("lakh"), settings.work / "band-corpus.npz"
    if not path.exists():
        build_corpus(read_songs(folder, ("train",)), training=True).save(path)
    return Corpus.load(path)


def train(settings: Settings, preset: str = "small") -> list[Table]:
    """Train a preset into the weights folder, and measure it on the validation split."""
    import torch

    from sinewy.train.band.export import export_band
    from sinewy.train.band.fit import fit
    from sinewy.train.band.network import PRESETS, BandNetwork

    if preset not in PRESETS:
        raise SinewyError(f"there is no preset {preset!r}; choose from {', '.join(PRESETS)}")
    corpus = _training_corpus(settings)
    torch.manual_seed(settings.seed)
    network = BandNetwork(PRESETS[preset])
    fit(network, corpus, settings.steps(network.preset.steps), settings.work / f"band-{preset}.pt")
    export_band(network, weights_folder())
    load_network.cache_clear()
    return evaluate(settings, "validation")


def evaluate(settings: Settings, split: str = "test") -> list[Table]:
    """The likelihood of unseen artists' songs, and how like them the weights in use write."""
    songs = list(read_songs(settings.dataset("lakh"), ("validation", split)))
    tuning, test = ([song for song in songs if song.split == name] for name in ("validation", split))
    corpora = (build_corpus(chosen, training=False) for chosen in (tuning, test))
    return [likelihood_table(_training_corpus(settings), *corpora), realism_table(test)]
