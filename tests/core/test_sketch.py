from xml.etree import ElementTree

import numpy as np
from walker import walk

from sinewy import Signal


def parts(drawing, tag):
    return list(ElementTree.fromstring(drawing._repr_svg_()).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def test_dataframes_have_the_columns_of_the_csv():
    motion = walk()
    table = motion.to_dataframe()
    assert list(table.columns[:4]) == ["time", "pelvis_x", "pelvis_y", "pelvis_z"]
    np.testing.assert_array_equal(table["knee_r_y"], motion["knee_r"][:, 1])


def test_a_long_signal_keeps_its_peak_its_gap_and_its_name():
    values = np.zeros((100_000, 1))
    values[777], values[40_000:50_000] = 9, np.nan
    signal = Signal(np.arange(100_000) / 1000, values, ("<b>&",), ("mV",))
    assert {"<b>&", "0 to 9 mV"} <= {text.text for text in parts(signal, "text")}
    assert parts(signal, "path")[0].get("d").count("M") == 2


def test_a_motion_shows_its_first_and_last_pose():
    labels = [text.text for text in parts(walk(), "text")]
    assert (labels[0], labels[-1]) == ("0.00 s", "0.78 s")
