"""The reader as one C header."""

import re
from collections.abc import Sequence
from string import Template
from textwrap import fill

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array
from sinewy.sensors.folded import fold
from sinewy.sensors.model import BEND_LIMITS, SlipModel
from sinewy.sensors.window import AHEAD, KERNELS, LENGTH, RATE, TAPS

FLASH_BYTES = 32 * 1024
_CODE_BYTES = 3 * 1024  # the function and the small tables

_HEADER = Template("""\
/* A joint angle from a sensor sleeve, written by sinewy. C99 or C++; it needs no library and no heap.
 *
 *     static sleeve_state state;                      (zero it again after a pause)
 *     float angle = sleeve_update(&state, readings);  (SLEEVE_RATE_HZ times a second)
 *
 * readings: $names.
 * The angle is in degrees, as in the labels, for the instant SLEEVE_DELAY calls ago.
 */
#ifndef SINEWY_SLEEVE_H
#define SINEWY_SLEEVE_H

#define SLEEVE_CHANNELS $channels
#define SLEEVE_RATE_HZ $rate
#define SLEEVE_DELAY $ahead

enum { SLEEVE_USED = $count, SLEEVE_LENGTH = $length, SLEEVE_TAPS = $taps, SLEEVE_WIDTH = $width };

typedef struct {
    float window[SLEEVE_USED][SLEEVE_LENGTH];
    int started;
} sleeve_state;

$tables

static void sleeve_layer(const float *in, int inputs, const short *weights, float step, const float *bias,
                         float *out) {
    for (int unit = 0; unit < SLEEVE_WIDTH; unit++) {
        float sum = 0.0f;
        for (int i = 0; i < inputs; i++) sum += in[i] * (float)*weights++;
        sum = sum * step + bias[unit];
        out[unit] = sum > 0.0f ? sum : 0.0f;
    }
}

static inline float sleeve_update(sleeve_state *state, const float *readings) {
    float taps[SLEEVE_USED * SLEEVE_TAPS], first[SLEEVE_WIDTH], second[SLEEVE_WIDTH], bend = $bias;
    for (int c = 0; c < SLEEVE_USED; c++) {
        float *window = state->window[c];
        float value = (readings[sleeve_used[c]] - sleeve_origin[c]) * sleeve_gain[c];
        for (int i = 0; i + 1 < SLEEVE_LENGTH; i++) window[i] = state->started ? window[i + 1] : value;
        window[SLEEVE_LENGTH - 1] = value;
        for (int t = 0; t < SLEEVE_TAPS; t++) {
            float sum = 0.0f;
            for (int i = 0; i < SLEEVE_LENGTH; i++) sum += window[i] * sleeve_kernels[t * SLEEVE_LENGTH + i];
            taps[c * SLEEVE_TAPS + t] = sum;
        }
    }
    state->started = 1;
    sleeve_layer(taps, SLEEVE_USED * SLEEVE_TAPS, sleeve_w1, $step1, sleeve_b1, first);
    sleeve_layer(first, SLEEVE_WIDTH, sleeve_w2, $step2, sleeve_b2, second);
    for (int i = 0; i < SLEEVE_WIDTH; i++) bend += second[i] * sleeve_w3[i];
    bend = bend < $least ? $least : bend > $most ? $most : bend;
    return $straight + $travel * bend;
}

#endif
""")


def _float(value: float) -> str:
    return f"{np.float32(value)!s}f"


def _table(name: str, values: Array) -> str:
    kind, text = ("float", _float) if values.dtype.kind == "f" else ("short", str)
    items = fill(" ".join(f"{text(value)}," for value in values.ravel()), 130).replace(" ", "")
    return f"static const {kind} sleeve_{name}[] = {{\n{items}\n}};"


def c_header(model: SlipModel, channels: Sequence[str]) -> str:
    """Source text. The two large layers are stored in 16 bits."""
    used, origin, gain, (w1, b1, w2, b2, w3, b3), axes = fold(model)
    if 2 * (w1.size + w2.size) + 10 * len(used) + _CODE_BYTES > FLASH_BYTES:
        raise SinewyError(f"{len(used)} channels do not fit in 32 KB of flash; fit again with fewer")
    step1, step2 = (np.abs(layer).max() / 32767 for layer in (w1, w2))
    tables = {"used": used, "origin": origin, "gain": gain, "kernels": KERNELS}
    tables |= {"w1": np.rint(w1.T / step1).astype(int), "w2": np.rint(w2.T / step2).astype(int)}
    tables |= {"b1": b1, "b2": b2, "w3": w3}
    numbers = {
        "step1": step1,
        "step2": step2,
        "bias": b3[0],
        "straight": axes.straight,
        "travel": axes.travel,
    }
    numbers |= dict(zip(("least", "most"), BEND_LIMITS, strict=True))
    # A column's name must not be able to end the comment that it stands in.
    names = [
        re.sub(r"[^A-Za-z0-9 _.-]", "_", name) + ("" if index in used else " (left out)")
        for index, name in enumerate(channels)
    ]
    return _HEADER.substitute(
        {name: _float(value) for name, value in numbers.items()},
        names=", ".join(names),
        channels=len(channels),
        count=len(used),
        rate=round(RATE),
        ahead=AHEAD,
        length=LENGTH,
        taps=TAPS,
        width=len(w3),
        tables="\n".join(_table(name, values) for name, values in tables.items()),
    )
