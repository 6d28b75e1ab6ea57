import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sleeves import error, fitted, worn

from sinewy import Signal, adapt_sleeve, run_sleeve


def test_a_sleeve_that_has_not_moved_is_left_alone():
    result = run_sleeve(fitted(), worn())
    assert result.summary["verdict"] == "not needed"
    assert error(result, worn()) < 3


@pytest.mark.parametrize(("turn", "drift"), [(25, 20), (-30, -25), (0, 300)])
def test_a_slip_is_corrected_without_labels(turn, drift):
    log = worn(turn=turn, drift=drift)
    unlabelled = log.select(*fitted().channels)
    result = run_sleeve(fitted(), unlabelled)
    assert result.summary["verdict"] == "applied"
    assert error(result, log) < min(9, error(run_sleeve(fitted(), unlabelled, adapt=False), log) / 2)
    assert np.array_equal(result.values, run_sleeve(fitted(), log).values)


@given(st.floats(40, 85), st.floats(-30, 30), st.floats(-30, 30))
def test_a_joint_that_cannot_bend_is_never_given_a_full_range(high, turn, drift):
    result = run_sleeve(fitted(), worn(high=high, turn=turn, drift=drift, seconds=10))
    assert result.summary["range_of_motion_deg"] < high + 20


@pytest.mark.parametrize("turn", [0, 20])
def test_a_joint_that_cannot_straighten_is_not_straightened(turn):
    assert run_sleeve(fitted(), worn(low=60, turn=turn)).summary["least_deg"] > 48


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        (worn(low=40, high=40, drift=15), "hardly moves"),
        (worn(seconds=2, drift=30), "3 s"),
        (worn(noise=20, drift=30), "cannot be trusted"),
    ],
)
def test_the_old_model_is_kept_when_the_recording_cannot_tell(log, reason):
    kept = adapt_sleeve(fitted(), log)
    assert kept.summary["verdict"] == "declined"
    assert reason in kept.summary["reason"]
    assert np.array_equal(*(run_sleeve(each, worn(), adapt=False).values for each in (kept, fitted())))


def test_adapting_twice_changes_nothing_and_a_return_is_followed():
    slipped = adapt_sleeve(fitted(), worn(drift=40))
    assert adapt_sleeve(slipped, worn(drift=40)).summary["verdict"] == "not needed"
    assert error(run_sleeve(slipped, worn()), worn()) < 3


def test_a_slip_within_a_log_is_found_and_each_part_is_adapted_to():
    values = np.vstack([worn(seconds=18).values, worn(drift=45, turn=-20, seed=2).values])
    log = Signal(np.arange(len(values)) / 50, values, worn().names)
    result = run_sleeve(fitted(), log)
    assert result.summary["slipped_at_s"] == pytest.approx([18], abs=0.1)
    assert error(result, log) < 5


def test_a_change_of_movement_is_not_a_slip():
    values = np.vstack([worn().values, worn(high=70).values, worn(low=50).values, worn(high=5).values])
    assert not run_sleeve(fitted(), Signal(np.arange(len(values)) / 50, values, worn().names)).summary[
        "slipped_at_s"
    ]
