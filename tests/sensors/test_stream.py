from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sleeves import changed, fitted, worn

from sinewy import run_sleeve
from sinewy.sensors.stream import Tracker
from sinewy.train.sleeve.data import Take
from sinewy.train.sleeve.in_use import replay


def take(*logs):
    values = np.concatenate([log.values for log in logs])
    return Take(values[:, :6], values[:, 6], fitted().channels)


@pytest.mark.parametrize(("rate", "tolerance"), [(50, 0.01), (20, 2), (200, 3)])
def test_samples_give_the_offline_angles_80_ms_later(rate, tolerance):
    log = worn(rate=rate, seconds=6, noise=0)
    with ThreadPoolExecutor(1) as background:
        tracker = Tracker(fitted(), fitted().model, rate, background, adapt=False)
        rows = zip(log.time, log.values[:, :6], strict=True)
        now, time, angle = np.array([(t, *pair) for t, row in rows for pair in tracker.push(t, row)]).T
    offline = np.interp(time, log.time, run_sleeve(fitted(), log, adapt=False)["angle"])
    assert np.abs(angle - offline).mean() < tolerance
    assert (now - time).max() < 0.0801 + (rate != 50) / rate


def test_a_slip_in_mid_stream_is_noticed():
    both = take(worn(seconds=12), worn(turn=25, drift=35, seed=2))
    errors = np.abs(replay(fitted(), both) - both.angles)
    assert errors[:550].mean() < 3
    assert errors[620:700].mean() > 12
    assert errors[-350:].mean() < 8


def test_a_channel_that_drops_out_does_not_throw_the_angle():
    log = worn()
    broken = take(changed(log, "r3", np.where(log.time > 8, 0, log["r3"])))
    errors = np.abs(replay(fitted(), broken) - broken.angles)
    assert errors.max() < 60
    assert errors[-300:].mean() < 6
