"""The paper's experiments. They are slow, so each result is kept in the work folder."""

import json
import logging
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from sinewy.core.files import atomic
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.sensors.fit import Labelled
from sinewy.train.settings import Settings
from sinewy.train.sleeve.competitors import BACKBONE, COMPETITORS, STEPS, compete
from sinewy.train.sleeve.data import Split, Take, fitted
from sinewy.train.sleeve.in_use import noise_cases
from sinewy.train.sleeve.paper import PUBLISHED, Design, PaperModel, fit_paper

log = logging.getLogger("sinewy.train")
_WINDOWS, _ALPHAS = (2, 5, 10, 15), (0.0, 0.25, 0.5, 0.75, 1.0)


class Experiments:
    """Each method gives the errors on the targets of one shuffle. Rows share their supervised training."""

    def __init__(self, settings: Settings, splits: Sequence[Split]) -> None:
        self._settings, self._splits = settings, splits
        self._file = settings.work / "sleeve" / f"paper-seed{settings.seed}-effort{settings.effort:g}.json"
        self._kept: dict[str, Any] = json.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._model = cache(self._fit)

    def _sources(self, shuffle: int) -> list[Labelled]:
        return [Labelled(take.readings, take.angles) for take in self._splits[shuffle].sources]

    def _fit(self, shuffle: int, design: Design) -> PaperModel:
        return fit_paper(
            self._sources(shuffle), seed=self._settings.seed, design=design, effort=self._settings.effort
        )

    def _keep(self, name: str, compute: Callable[[], Any]) -> Array:
        if name not in self._kept:
            self._kept[name] = compute()
            with atomic(self._file) as draft:
                draft.write_text(json.dumps(self._kept), "utf-8")
            log.info("%s: %.1f", name, np.mean(self._kept[name]))
        return np.array(self._kept[name])

    def _errors(self, name: str, shuffle: int, model_for: Callable[[Take], PaperModel]) -> Array:
        targets = self._splits[shuffle].targets
        return self._keep(
            f"shuffle {shuffle + 1}, {name}",
            lambda: [t.error(model_for(t).angles(t.readings)) for t in targets],
        )

    def unadapted(self, shuffle: int, design: Design = PUBLISHED) -> Array:
        return self._errors(f"{design}", shuffle, lambda _: self._model(shuffle, design))

    def paper(
        self, shuffle: int, design: Design = PUBLISHED, alpha: float = 0.5, all_weights: bool = False
    ) -> Array:
        def model_for(take: Take) -> PaperModel:
            model, effort = self._model(shuffle, design), self._settings.effort
            return model.adapted([take.readings], alpha=alpha, all_weights=all_weights, effort=effort)[0]

        return self._errors(f"{design}, alpha {alpha}, all weights {all_weights}", shuffle, model_for)

    def competitor(self, shuffle: int, name: str) -> Array:
        def model_for(take: Take) -> PaperModel:
            backbone, steps = self._model(shuffle, BACKBONE), self._settings.steps(STEPS)
            return compete(name, backbone, self._sources(shuffle), take.readings, steps=steps)

        return self._errors(name, shuffle, model_for)

    def methods(self) -> dict[str, Array]:
        """(shuffles, targets) errors of each method."""
        rows: dict[str, Callable[[int], Array]] = {
            "the paper's method": self.paper,
            "the paper's network, not adapted": self.unadapted,
            "competitors' network, not adapted": partial(self.unadapted, design=BACKBONE),
            **{name: partial(self.competitor, name=name) for name in COMPETITORS},
        }
        errors = [[row(shuffle) for row in rows.values()] for shuffle in range(len(self._splits))]
        return dict(zip(rows, np.swapaxes(errors, 0, 1), strict=True))

    def ablations(self) -> Table:
        plain = Design(fourier=False)
        rows = [
            ("as published", self.unadapted(0), self.paper(0)),
            ("no Fourier features", self.unadapted(0, plain), self.paper(0, plain)),
            ("no scale and offset: all weights move", self.unadapted(0), self.paper(0, all_weights=True)),
            *((f"α = {alpha:g}", self.unadapted(0), self.paper(0, alpha=alpha)) for alpha in _ALPHAS),
            *((f"n = {n}", self.unadapted(0, Design(n, n)), self.paper(0, Design(n, n))) for n in _WINDOWS),
        ]
        return Table(
            "The paper's ablations and sweeps, first shuffle",
            [
                {"variant": name, "before": before.mean(), "after": after.mean()}
                for name, before, after in rows
            ],
            "Before: without the sequence discrepancy. α = 0 is shape alone, α = 1 the mean alone.",
        )

    def noise(self) -> Array:
        def compute() -> Any:
            sleeve = fitted(self._splits[0].sources, lambda _: self._model(0, PUBLISHED))
            return noise_cases([(sleeve, take) for take in self._splits[0].targets]).tolist()

        return self._keep("noise", compute)
