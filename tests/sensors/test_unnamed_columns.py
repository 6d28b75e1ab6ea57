import numpy as np
import pytest

from sinewy import SinewyError
from sinewy.sensors.sleeve import Sleeve

SLEEVE = Sleeve(None, ("f1", "f2"), ("f1", "f2"), "angle", 50)
READING = 500 + 100 * np.sin(np.arange(200) / 10)


def test_a_spare_first_column_is_passed_over_only_if_it_is_a_clock():
    assert SLEEVE.positions(np.column_stack([20 * np.arange(200), READING, READING])) == [1, 2]
    with pytest.raises(SinewyError, match="3 unnamed columns"):
        SLEEVE.positions(np.column_stack([READING, READING, READING / 5]))


@pytest.mark.parametrize("names", [("1", "2"), ("a", "b")])
def test_a_ports_timer_is_not_taken_for_a_sensor_when_the_angles_had_no_header(names):
    sleeve = Sleeve(None, names, names, "3", 50)
    assert sleeve.positions(np.array([[5100, 1020, 1030], [5140, 1022, 1033]])) == [1, 2]
    assert sleeve.unnamed_columns(np.column_stack([READING, READING])) == names
