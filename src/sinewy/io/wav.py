"""16-bit stereo WAV."""

import wave
from pathlib import Path

import numpy as np

from sinewy.core.score import SAMPLE_RATE
from sinewy.core.types import Array


def write_wav(path: Path, sound: Array) -> None:
    """Write (samples, 2) sound from -1 to 1."""
    with path.open("wb") as file, wave.open(file, "wb") as output:
        output.setparams((2, 2, SAMPLE_RATE, len(sound), "NONE", ""))
        for start in range(0, len(sound), SAMPLE_RATE):
            second = np.clip(sound[start : start + SAMPLE_RATE], -1, 1)
            output.writeframesraw(np.rint(second * 32767).astype("<i2").tobytes())
