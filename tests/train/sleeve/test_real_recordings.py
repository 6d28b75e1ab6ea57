import numpy as np

from sinewy.train.settings import Settings
from sinewy.train.sleeve import data as recordings
from sinewy.train.sleeve.safety import safety_table


def test_the_first_shuffle_is_accurate_and_half_a_range_stays_half(data):
    (split,) = recordings.shuffled(recordings.positions(Settings(data=data), recordings.SIX), 1)
    assert [len(take.angles) for take in split.sources] == [269, 337, 520, 533, 678]
    sleeve = recordings.fitted(split.sources)
    whole, cannot_bend, *others = safety_table("", [(sleeve, take) for take in split.targets]).rows
    assert whole["after"] < 6.5
    assert abs(cannot_bend["reported %"] - cannot_bend["true range %"]) < 10
    assert cannot_bend["at most %"] < 80  # CZP_71_down2 is overstated, as the model card says
    assert np.mean([row["harmed %"] for row in (whole, cannot_bend, *others)]) <= 5
