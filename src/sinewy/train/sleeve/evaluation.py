"""`sinewy evaluate sleeve`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sinewy.core import progress
from sinewy.core.files import atomic
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.render.sleeve import write_noise_plot
from sinewy.sensors.fit import fit_model
from sinewy.sensors.health import LEAST_SNR
from sinewy.sensors.sleeve import Sleeve
from sinewy.train.settings import Settings
from sinewy.train.sleeve import data
from sinewy.train.sleeve.baselines import own_labels_error, plain_network, sound_channels
from sinewy.train.sleeve.data import SIX, TWO, Split, Take
from sinewy.train.sleeve.in_use import noise_cases, replay
from sinewy.train.sleeve.safety import lower_half, safety_table

_DEFAULT = "default method"


class Scored(NamedTuple):
    """Each method's (splits, targets) errors, and each target with the default model of its split."""

    errors: dict[str, Array]
    trials: list[tuple[Sleeve, Take]]


def _score(splits: Sequence[Split], seed: int, *, baselines: bool = True) -> Scored:
    errors: dict[str, list[float]] = {}
    trials = []
    for done, split in enumerate(splits):
        progress.report("Scoring", done / len(splits))
        sleeve = data.fitted(split.sources, partial(fit_model, seed=seed))
        trials += [(sleeve, take) for take in split.targets]
        methods: dict[str, Callable[[Take], Array]] = {
            _DEFAULT: partial(data.adapted_estimates, sleeve),
            "default method, not adapted": partial(data.estimates, sleeve),
        }
        if baselines:
            plain = partial(plain_network, split.sources, sound_channels(split))
            methods |= {"plain network": plain(match_range=False), "range matching": plain(match_range=True)}
        for name, method in methods.items():
            errors.setdefault(name, []).extend(take.error(method(take)) for take in split.targets)
        if baselines:
            halves = map(lower_half, split.targets)
            found = errors.setdefault("range matching, on half the range", [])
            found.extend(half.error(methods["range matching"](half)) for half in halves)
    return Scored({name: np.reshape(each, (len(splits), -1)) for name, each in errors.items()}, trials)


def _by_shuffle(title: str, errors: dict[str, Array], note: str = "") -> Table:
    rows = [
        {
            "method": name,
            "shuffles": len(each),
            "error": each.mean(),
            "sd": each.std(),
            "first shuffle": each[0].mean(),
        }
        for name, each in errors.items()
    ]
    return Table(f"{title}: mean absolute error in degrees", rows, note)


def _own_labels(splits: Sequence[Split]) -> Array:
    takes = {id(take): take for split in splits for take in split.targets}
    errors = {key: own_labels_error(take) for key, take in takes.items()}
    return np.array([[errors[id(take)] for take in split.targets] for split in splits])


def _live(scored: dict[str, Scored], most: int) -> Table:
    rows = []
    for name, (errors, trials) in scored.items():
        live = [take.error(replay(sleeve, take)) for sleeve, take in trials[:most]]
        offline = errors[_DEFAULT].ravel()[:most].mean()
        rows.append(
            {"recordings": name, "cases": len(live), "offline": offline, "live": float(np.mean(live))}
        )
    return Table("Sample by sample, adapting as it goes: error in degrees", rows)


def evaluate(settings: Settings, *, shuffles: int = 20, slow_shuffles: int = 3) -> list[Table]:
    """With no slow shuffles, the paper's method and its competitors are left out."""
    takes = data.positions(settings, SIX)
    splits, people = data.shuffled(takes, shuffles), data.participants(settings)
    paired = data.shuffled(data.positions(settings, TWO), shuffles)
    six, two = _score(splits, settings.seed), _score(paired, settings.seed, baselines=False)
    persons = _score(people, settings.seed)
    single = [
        Split([take], takes[:index] + takes[index + 1 :]) for index, take in enumerate(takes[:shuffles])
    ]
    one = _score(single, settings.seed)

    own = "trained on the target's own labels"
    by_person = [
        {"method": name, "the third recording": each[2::3].mean(), "each in turn": each.mean()}
        for name, each in (persons.errors | {own: _own_labels(people)}).items()
    ]
    tables = [
        _by_shuffle("Six channels, five positions labelled", six.errors | {own: _own_labels(splits)}),
        _by_shuffle("Six channels, one position labelled", one.errors),
        Table("Three participants, two recordings labelled: mean absolute error in degrees", by_person),
        safety_table("Positions", six.trials),
        safety_table("Participants", persons.trials),
        safety_table("One position labelled", one.trials[::2]),
        _live({"positions": six, "participants": persons}, most=30),
    ]
    errors, noise = dict(two.errors), {_DEFAULT: noise_cases(two.trials[:6])}
    if slow := min(slow_shuffles, shuffles):
        from sinewy.train.sleeve.published import Experiments

        experiments = Experiments(settings, paired[:slow])
        errors |= {
            "default method, the slow rows' shuffles": errors[_DEFAULT][:slow],
            **experiments.methods(),
        }
        noise["the paper's method"] = experiments.noise()
        tables.append(experiments.ablations())
    plot = settings.work / "sleeve" / "error_by_snr.png"
    with atomic(plot) as draft:
        write_noise_plot(draft, noise, LEAST_SNR)
    tables.insert(
        1, _by_shuffle("The paper's two channels", errors, f"Error against noise is plotted in {plot}.")
    )
    return tables
