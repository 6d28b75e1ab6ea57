"""The beats of a movement."""

import numpy as np

from sinewy.core.types import Array
from sinewy.music.accents import STYLE_ACCENT
from sinewy.music.beat_network import PHASES, Network, phase_probabilities, shipped_network
from sinewy.music.movement import RATE, Movement
from sinewy.music.pulse import Evidence, Pulse, harmonics_of, steady_pulse, tempo_prior
from sinewy.music.tempogram import TEMPI, joint_signals, tempogram

_SPECTRA_WEIGHT = 0.8
_ACCENT_RATE = 200
_METRE = np.array([0.5, 0.5, 0, 1])
"""Harmonics of a score that peaks on the beat, less on the eighth note, and less again on the sixteenths."""


def movement_evidence(movement: Movement, energy: Array, network: Network = shipped_network) -> Evidence:
    """The tempo by the joints' spectra, and the phase by the network. A body at rest says nothing."""
    moving = energy > 0
    # The floor keeps one sure but wrong passage from outvoting the rest.
    scores = np.log(PHASES * phase_probabilities(movement.velocity, network) + 1)
    spectra = tempogram(joint_signals(movement), RATE, movement.fastest)
    share_moving = np.add.reduceat(moving, np.arange(0, len(moving), RATE), dtype=float) / RATE
    tempo = (_SPECTRA_WEIGHT * spectra + tempo_prior(TEMPI)) * share_moving[:, None]
    return Evidence(tempo, harmonics_of(scores) * moving[:, None], RATE, float(moving.mean()))


def is_a_pulse(pulse: Pulse, energy: Array, strengths: Array) -> bool:
    """Whether the pulse is clearer than chance, which does well on short clips and on lone accents."""
    seconds = (energy > 0).sum() / RATE
    lone_accents = (strengths >= STYLE_ACCENT).sum() < seconds / 2
    return bool(pulse.score > max(0.45 + 1 / np.sqrt(seconds), 1.4 * lone_accents))


def fit_to_accents(times: Array, strengths: Array, duration: float, tempo: float | None = None) -> Pulse:
    """For movement without a pulse: the even grid that best catches accents at these seconds."""
    impulses = np.zeros(int(duration * _ACCENT_RATE) + 1)
    weights = strengths**2 / max((strengths**2).sum(), 1e-9)
    np.add.at(impulses, np.rint(times * _ACCENT_RATE).astype(int), weights * len(impulses))
    evidence = Evidence(2 * tempo_prior(TEMPI)[None], impulses[:, None], _ACCENT_RATE)
    return steady_pulse(evidence, tempo, _METRE)
