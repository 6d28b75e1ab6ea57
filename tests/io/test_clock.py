from datetime import UTC, datetime

import numpy as np
import pytest

from sinewy import Reading, SinewyError
from sinewy.io.formats import read_signal

ROWS = np.arange(40)


def read(folder, name, stamps, values=ROWS, **options):
    path = folder / "log.csv"
    path.write_text(f"{name},flex\n" + "".join(f"{t},{v}\n" for t, v in zip(stamps, values, strict=True)))
    return read_signal(path, Reading(**options))


def clock(seconds):
    return f"{seconds // 3600 % 24:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"


CLOCKS = {
    "named milliseconds": ("time_ms", 20 * ROWS),
    "millis": ("millis", 5000 + 20 * ROWS),
    "unnamed milliseconds": ("Time", 20 * ROWS),
    "unnamed microseconds": ("timestamp", 20_000 * ROWS),
    "milliseconds since 1970": ("timestamp", 1_700_000_000_000 + 20 * ROWS),
    "time of day": ("when", [clock(45296 + row / 50) for row in ROWS]),
    "past midnight": ("time", [clock(86399.7 + row / 50) for row in ROWS]),
    "past the hour": ("time", [clock(3599.7 + row / 50)[3:] for row in ROWS]),
    "day-first dates": ("time", [f"04/03/2024 {clock(100 + row / 50)}" for row in ROWS]),
    "rounded to a tenth": ("time", [f"20:31.{row // 5}" for row in ROWS]),
    "a 16-bit counter that wraps": ("time_ms", (65_200 + 20 * ROWS) % 2**16),
    "a 32-bit counter that wraps": ("micros", (2**32 - 300_000 + 20_000 * ROWS) % 2**32),
    "a repeated stamp": ("time", np.where(ROWS == 9, 8, ROWS) / 50),
    "a wild stamp": ("time_ms", np.where(ROWS == 9, 51, 5000 + 20 * ROWS)),
    "a missing stamp": ("time", ["" if row == 9 else row / 50 for row in ROWS]),
}


@pytest.mark.parametrize("way", CLOCKS)
def test_every_clock_gives_seconds(tmp_path, way):
    signal = read(tmp_path, *CLOCKS[way])
    np.testing.assert_allclose(signal.time - signal.time[0], ROWS / 50, atol=2e-6)
    np.testing.assert_array_equal(signal["flex"], ROWS)


@pytest.mark.parametrize("order", [ROWS[::-1], np.r_[ROWS[:9], 10, 9, ROWS[11:]]])
def test_rows_out_of_order_are_sorted(tmp_path, order):
    np.testing.assert_array_equal(read(tmp_path, "time", order / 50, order)["flex"], ROWS)


@pytest.mark.parametrize("burst", [0.033, 0.047])
def test_lines_that_arrive_in_bursts_keep_the_device_rate(tmp_path, burst):
    rows = np.arange(500)
    signal = read(tmp_path, "time", [clock(100 + row / 50 // burst * burst) for row in rows], rows)
    np.testing.assert_allclose(signal.time, rows / 50, atol=0.002)


def test_a_line_a_second_is_in_milliseconds_and_spreadsheet_days_are_refused(tmp_path):
    assert read(tmp_path, "time", 1000 * ROWS).rate == 1
    with pytest.raises(SinewyError, match="days"):
        read(tmp_path, "time", 45000.5 + ROWS / 50 / 86400)


def test_a_clock_that_starts_again_leaves_a_gap(tmp_path):
    signal = read(tmp_path, "time", ROWS % 20 / 50)
    np.testing.assert_array_equal(signal["flex"], ROWS)
    np.testing.assert_allclose(np.diff(signal.time), np.where(ROWS[1:] == 20, 1, 0.02))


def test_a_date_says_when_it_started(tmp_path):
    signal = read(tmp_path, "time", [f"2024-03-04T10:00:{row / 50:06.3f}+01:00" for row in ROWS])
    assert signal.summary["started"] == datetime(2024, 3, 4, 9, tzinfo=UTC).timestamp()
    assert signal.time[0] == 0


def test_an_ambiguous_or_scrambled_clock_needs_a_rate(tmp_path):
    for stamps in (ROWS, ROWS / 50 + 100 * (ROWS % 3 == 0) + 50 * (ROWS % 6 == 1)):
        with pytest.raises(SinewyError, match="--rate"):
            read(tmp_path, "time", stamps)
        np.testing.assert_allclose(read(tmp_path, "time", stamps, rate=25).time, ROWS / 25)


def test_a_rate_never_bends_a_good_clock(tmp_path):
    signal = read(tmp_path, "time", ROWS / 50, rate=30)
    assert signal.rate == pytest.approx(50)
    assert "--rate was not used" in signal.summary["notes"][0]


def test_a_frame_counter_shows_dropped_rows(tmp_path):
    frames = np.where(ROWS < 20, ROWS, ROWS + 2)
    np.testing.assert_allclose(read(tmp_path, "sample", (frames + 250) % 256, rate=100).time, frames / 100)


def test_a_muscle_called_ts_is_no_clock(tmp_path):
    assert read(tmp_path, "TS", np.sin(ROWS), rate=100).names == ("TS", "flex")
