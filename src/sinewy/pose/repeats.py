"""Passing over the frames that an editor repeated to raise a video's rate. They would read as jerks."""

from collections.abc import Iterable, Iterator

import numpy as np

from sinewy.core.picture import Picture

_LINES = 128  # across the picture's height
_CODEC_NOISE = 8  # levels of brightness
_LONGEST_SKIP = 0.25  # seconds; less than the longest gap that is filled


def without_repeats(pictures: Iterable[Picture]) -> Iterator[Picture]:
    """A repeat hardly differs from the frame before it, which differed far more from its own."""
    shown, shown_at, change, skipped = None, 0.0, 255, None
    for picture in pictures:
        luma = picture.planes[0]
        step = max(1, len(luma) // _LINES)
        look = luma[::step, : picture.stored_size[0] : step].astype(np.int16)
        now = 255 if shown is None else int(np.abs(look - shown).max())
        if now <= _CODEC_NOISE and 4 * now < change and picture.time - shown_at < _LONGEST_SKIP:
            skipped = picture
        else:
            shown, shown_at, change, skipped = look, picture.time, now, None
            yield picture
    if skipped:
        yield skipped
