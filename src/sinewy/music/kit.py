"""The nine drums."""

import numpy as np

PITCHES_OF = {
    "kick": (36, 35),
    "snare": (38, 37, 40, 39),
    "closed_hat": (42, 22, 44),
    "open_hat": (46, 26),
    "low_tom": (43, 58, 41),
    "mid_tom": (47, 45),
    "high_tom": (50, 48),
    "crash": (49, 52, 55, 57),
    "ride": (51, 53, 59),
}
"""The MIDI pitches heard as each drum; the first is the one we play."""

DRUMS = len(PITCHES_OF)
KICK, SNARE, CLOSED_HAT, OPEN_HAT, LOW_TOM, MID_TOM, HIGH_TOM, CRASH, RIDE = range(DRUMS)
PLAYED_PITCH = np.array([pitches[0] for pitches in PITCHES_OF.values()])

DRUM_OF = np.full(128, -1)
"""(128,): the drum of each MIDI pitch, or -1."""
for _drum, _pitches in enumerate(PITCHES_OF.values()):
    DRUM_OF[list(_pitches)] = _drum
