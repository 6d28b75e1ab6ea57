import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sinewy.runtime.windows import cross_faded, overlapping


@given(st.integers(1, 200), st.integers(1, 40), st.floats(0, 1))
def test_windows_of_a_recording_fade_back_into_it(frames, width, share):
    recording = np.random.default_rng(frames).normal(size=(frames, 2))
    windows = overlapping(frames, width, max(1, round(share * width)))
    fade = np.hanning(windows.shape[1] + 2)[1:-1]
    np.testing.assert_allclose(cross_faded(windows, recording[windows], fade), recording)


def test_where_windows_disagree_each_counts_by_its_fade():
    answers = [np.zeros((3, 1)), np.full((3, 1), 4.0)]
    faded = cross_faded(overlapping(5, 3, 2), answers, np.array([1.0, 5, 3]))
    assert faded.ravel().tolist() == [0, 0, 1, 4, 4]
