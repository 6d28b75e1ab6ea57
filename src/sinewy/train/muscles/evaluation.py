"""`sinewy evaluate muscles`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.kinematics.correlation import correlation
from sinewy.muscles.burden import Burden
from sinewy.muscles.encoder import Network, shipped_network
from sinewy.muscles.estimate import COVERAGE, UNFAMILIAR, estimate
from sinewy.muscles.features import RATE
from sinewy.muscles.names import MUSCLES
from sinewy.muscles.physics import simulate
from sinewy.runtime.models import weights_path
from sinewy.train import decoder
from sinewy.train.muscles import fit
from sinewy.train.muscles.camera import one_camera
from sinewy.train.muscles.corpus import Take, load_corpus
from sinewy.train.muscles.lessons import taught
from sinewy.train.muscles.mia import Clips, load_mia
from sinewy.train.muscles.subjects import subject_tables
from sinewy.train.muscles.training import prepare
from sinewy.train.muscles.walking import walking_band, walking_table, walking_trials
from sinewy.train.settings import Settings


def _teacher_tables(takes: list[Take], seed: int) -> tuple[Table, list[dict[str, object]]]:
    """Agreement with the teacher on held-out takes, and the band's rows for them."""
    random = np.random.default_rng(seed)
    lessons = [taught(take, Burden()) for take in takes if take.held_out]
    labels = np.concatenate([lesson.activation for lesson in lessons])
    clean = [Motion(np.arange(len(lesson.positions)) / RATE, lesson.positions) for lesson in lessons]
    filmed = [replace(one, positions=one_camera(one.positions[None], random, np.ones(1))[0]) for one in clean]
    on_film = [estimate(motion) for motion in filmed]

    def row(method: str, guess: Array) -> dict[str, object]:
        match = np.mean([correlation(*pair) for pair in zip(guess.T, labels.T, strict=True)])
        return {"method": method, "mean r": match, "mean error": float(np.abs(guess - labels).mean())}

    guess = np.concatenate([activation.values.values for activation in on_film])
    rows = [
        row("each muscle's median", np.tile(np.median(labels, axis=0), (len(labels), 1))),
        row("teacher, one camera", np.concatenate([simulate(motion).values for motion in filmed])),
        row("ours, one camera", guess),
        row("ours, clean", np.concatenate([estimate(motion).values.values for motion in clean])),
    ]
    margin = np.concatenate([activation.high.values for activation in on_film]) - guess
    unfamiliar = np.concatenate([activation.unfamiliarity for activation in on_film]) > UNFAMILIAR
    band: list[dict[str, object]] = [
        {
            "against": f"the teacher, {name} frames",
            "coverage": float((np.abs(guess - labels) <= margin)[frames].mean()),
            "mean half-width": float(margin[frames].mean()),
        }
        for name, frames in (("familiar", ~unfamiliar), ("unfamiliar", unfamiliar))
        if frames.any()
    ]
    note = f"{len(lessons)} takes and {len(MUSCLES)} muscles. The camera's faults are simulated."
    return Table("Held-out movement: agreement with the teacher on clean motion", rows, note), band


def _through(network: Network) -> Callable[[Motion], Signal]:
    return lambda motion: estimate(motion, network=network).values


def evaluate(settings: Settings, with_decoder: bool = True) -> list[Table]:
    clips, takes = load_mia(settings), load_corpus(settings)
    if len(np.unique(clips.subject[clips.held_out])) < 2:
        raise SinewyError("the evaluation needs held-out clips of at least two subjects")
    lessons = prepare(takes, settings)
    pretrained = fit.load_pretrained(weights_path(fit.PRETRAINED))

    def tuned_on(others: Clips) -> Network:
        return lessons.tuned(pretrained, others, settings).runner()

    subjects, squat_band = subject_tables(shipped_network, pretrained.runner(), tuned_on, clips)
    trials = list(walking_trials(settings))
    methods = {
        "teacher": simulate,
        "physics alone": _through(pretrained.runner()),
        "ours": _through(shipped_network),
    }
    agreement, teacher_band = _teacher_tables(takes, settings.seed)
    band = [
        {"against": "unseen subjects' EMG", **squat_band},
        {"against": "walkers' EMG", **walking_band(trials, [estimate(trial.motion) for trial in trials])},
        *teacher_band,
    ]
    tables = [*subjects, walking_table(trials, methods), agreement, Table(f"The {COVERAGE:.0%} band", band)]
    return tables + decoder.evaluate(settings) if with_decoder else tables
