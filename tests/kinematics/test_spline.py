import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from sinewy.kinematics.spline import monotone_cubic


@pytest.mark.parametrize("count", [2, 3, 4, 50])
def test_it_is_scipys_pchip_on_uneven_times_with_flats_and_turns(count):
    rng = np.random.default_rng(count)
    time = np.cumsum(rng.uniform(0.01, 1, count))
    samples = np.column_stack([rng.normal(size=(count, 200)), rng.integers(3, size=(count, 200))])
    at = np.r_[time, rng.uniform(time[0], time[-1], 100)]
    expected = PchipInterpolator(time, samples)(at)
    np.testing.assert_allclose(monotone_cubic(time, samples, at), expected, atol=1e-11)


def test_one_sample_is_held():
    assert monotone_cubic(np.ones(1), np.array([[4.0, 5.0]]), np.ones(2)).tolist() == [[4, 5], [4, 5]]
