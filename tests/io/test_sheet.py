import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sinewy import Reading, SinewyError
from sinewy.io import limits
from sinewy.io.formats import read_log, read_signal

TIME = np.arange(12) / 50
VALUES = np.column_stack([980.5 + 7 * np.arange(12), -0.25 * np.arange(12)])
ROWS = [f"{time:.2f},{a},{b}" for time, (a, b) in zip(TIME, VALUES, strict=True)]
CLEAN = "\n".join(["time,flex,emg", *ROWS]) + "\n"


def read(folder, text, **options):
    path = folder / "log.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_signal(path, Reading(**options))


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


SAVED_AS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_line(lambda line: '"' + line.replace(",", '","').replace(".", ",") + '"'),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": each_line(lambda line: "".join(f"{cell:>10}" for cell in line.split(","))),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "no last line end": CLEAN.strip(),
    "preamble": "Trial 7\nSubject,12\nDate,2024-03-04\n\n" + CLEAN,
    "boot noise": b"\xff\xfe rst:0x1 (POWERON)\nets Jun  8 2016 00:22:57\n" + CLEAN.encode(),
    "commented header": "# " + CLEAN,
    "empty rows": CLEAN.replace(ROWS[4], f",,\n\n{ROWS[4]}") + ",,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "totals": CLEAN + "Total,5,6\n",
    "messages and a repeated header": CLEAN.replace(ROWS[6], f"Calibrating...\ntime,flex,emg\n{ROWS[6]}"),
    "half-written last line": CLEAN + "0.24,10",
    "thousands": each_line(lambda line: line.replace(",", ";")).replace(";10", ";1,0"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way):
    signal = read(tmp_path, SAVED_AS[way])
    assert signal.names == ("flex", "emg")
    np.testing.assert_allclose(signal.time, TIME)
    np.testing.assert_allclose(signal.values, VALUES)


@pytest.mark.parametrize(
    "header", ["Time (s),flex [deg],emg (mV)", "Time,flex,emg\ns,deg,mV", "t,flex,emg\n(s),(deg),(mV)"]
)
def test_units_in_the_header_or_below_it(tmp_path, header):
    signal = read(tmp_path, "\n".join([header, *ROWS]))
    assert (signal.names, signal.units, len(signal)) == (("flex", "emg"), ("deg", "mV"), 12)


def test_units_beside_the_numbers(tmp_path):
    signal = read(tmp_path, "time,emg\n" + "".join(f"{20 * row} ms,{row}.5 mV\n" for row in range(5)))
    assert (signal.rate, signal.units, signal["emg"][4]) == (pytest.approx(50), ("mV",), 4.5)


def test_a_last_number_cut_short_is_left_out(tmp_path):
    assert read(tmp_path, "511,720\n512,721\n513,722\n514,72", rate=10)["2"].tolist() == [720, 721, 722]


@pytest.mark.parametrize("damaged", ["0.101015.5,-1.25", "0.10,1015.5,-1.250.12,1022.5,-1.5"])
def test_a_row_that_lost_bytes_is_empty_and_never_shifted(tmp_path, damaged):
    signal = read(tmp_path, CLEAN.replace(ROWS[5], damaged))
    assert np.isnan(signal.values[5]).all()
    np.testing.assert_allclose(np.delete(signal.values, 5, 0), np.delete(VALUES, 5, 0))
    np.testing.assert_allclose(signal.time, TIME)


@pytest.mark.parametrize(
    "line",
    [
        "a:{a} b:{b}",
        "a: {a}, b: {b}",
        "a={a};b={b}",
        "a={a:e} b={b:+}",
        "a (V): {a}, b (deg): {b}",
        "a:{a}\nb:{b}",
        '{{"a": {a}, "b": {b}}}',
        "10:00:0{t:.3f} -> a:{a},b:{b}",
    ],
)
def test_labelled_serial_logs(tmp_path, line):
    lines = [line.format(t=time, a=a, b=b) for time, (a, b) in zip(TIME, VALUES, strict=True)]
    signal = read(tmp_path, "Ready\n" + "\n".join(lines) + "\n", rate=50)
    assert signal.names == ("a", "b")
    np.testing.assert_allclose(signal.values, VALUES)


def test_a_serial_monitor_stamps_the_header_too(tmp_path):
    lines = [f"23:59:59.{800 + 20 * row:03} -> {500 + row}\t{row}\n" for row in range(9)]
    signal = read(tmp_path, "23:59:58.000 -> flex\tturn\n" + "".join(lines))
    assert (signal.names, signal.rate, signal["flex"][-1]) == (("flex", "turn"), pytest.approx(50), 508)


@pytest.mark.parametrize(
    "line",
    [
        "[2025-01-01 14:03:0{t:.3f}] {a},{b},{c}",
        "2025-01-01 14:03:0{t:.3f}\t{a},{b},{c}",
        "14:03:0{t:.3f} -> ({a}, {b}, {c})",
        "({a}, {b}, {c})",
        "[{a}, {b}, {c}]",
        "<{a},{b},{c}>",
        "${a} {b} {c};",
        "{a},{b},{c};",
        "b'{a},{b},{c}\\r\\n'",
    ],
)
def test_logs_of_terminals_and_of_python(tmp_path, line):
    values = [[343 + row, 370 - row, 96.5 + row] for row in range(9)]
    lines = [line.format(t=row / 50, a=a, b=b, c=c) for row, (a, b, c) in enumerate(values)]
    signal = read(tmp_path, "\n".join(lines) + "\n", rate=None if "{t" in line else 50)
    assert (signal.values.tolist(), signal.rate) == (values, pytest.approx(50, rel=1e-4))


def test_a_degree_sign_from_an_older_excel_is_a_unit(tmp_path):
    (tmp_path / "log.csv").write_text("time;angle (°)\n0;10\n0,1;11\n0,2;12\n", encoding="cp1252")
    assert read_signal(tmp_path / "log.csv")["angle"].tolist() == [10, 11, 12]


def test_a_picture_or_a_workbook_is_not_taken_for_a_table(tmp_path):
    (tmp_path / "log.xlsx").write_bytes(np.random.default_rng(0).bytes(50_000))
    with pytest.raises(SinewyError, match="save a table as CSV"):
        read_signal(tmp_path / "log.xlsx")


def test_a_log_that_begins_in_mid_line(tmp_path):
    assert read(tmp_path, "12,3\n500,512,3\n501,513,4\n502,514,5\n", rate=10)["1"].tolist() == [500, 501, 502]


def test_groups_follow_a_column_of_text(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("time,flex,Set\n0,1,up\n0.1,2,up\n0,3,down\n0.1,4,down\n0.2,5,down\n")
    groups = read_log(path, Reading(rate=10)).groups("set")
    assert {name: sorted(group["flex"]) for name, group in groups.items()} == {
        "up": [1, 2],
        "down": [3, 4, 5],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("time,flex\n", "no rows of numbers"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace(".", ","), "commas mark decimals"),
        ("time_ms;flex\n980;5\n1,000;6\n1,020;7\n", "decimal comma or thousands"),
        ("flex,emg\n1,2\n3,4\n", "--rate"),
        ("1," * limits.LINE_BYTES, "the limit is"),
        ("1," * (limits.COLUMNS + 1) + "\n", "the limit is"),
        ("time_s,flex\n0,1\n9000000,2\n", "the limit is"),
    ],
    ids=range(9),
)
def test_refusals_name_the_cause(tmp_path, text, cause):
    with pytest.raises(SinewyError, match=cause):
        read(tmp_path, text)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(SinewyError, match="bytes; the limit"):
        read_signal(tmp_path / "huge.csv")


@given(
    st.lists(st.tuples(*[st.integers(-(10**6), 10**6)] * 2), min_size=1, max_size=15),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", "."), ("|", ".")]),
    st.sampled_from(["", "My log\n", "Board 2 ready\n\n"]),
)
def test_any_numbers_in_any_dialect(tmp_path_factory, rows, dialect, title):
    separator, decimal = dialect
    lines = ["time a b", *(f"{row / 20:.2f} {a / 100:.2f} {b}" for row, (a, b) in enumerate(rows))]
    text = "\n".join(lines).replace(".", decimal).replace(" ", separator)
    signal = read(tmp_path_factory.mktemp("log"), f"{title}{text}\n")
    np.testing.assert_allclose(signal.values, np.array(rows) / [100, 1])


@pytest.mark.parametrize("spoilt", ["0.0x0", "\ufffd\ufffd", "?0.00", "O.00", "#####", "#VALUE!"])
def test_a_first_row_with_a_spoilt_time_keeps_its_readings_like_any_other(tmp_path, spoilt):
    log = read(tmp_path, CLEAN.replace("\n0.00,", f"\n{spoilt},"))
    np.testing.assert_allclose(log.time, TIME, atol=1e-9)
    np.testing.assert_allclose(log.values, VALUES)
    assert "first data row 1" in log.summary["notes"][0]


@pytest.mark.parametrize(
    "label", ["Gain 1", "100% MVC", "R0", "0-offset", "1st cal", "# 2 gains", "#", "(1/s)"]
)
def test_settings_under_the_header_are_not_data(tmp_path, label):
    log = read(tmp_path, CLEAN.replace("emg\n", f"emg\n{label},10,20\n"))
    np.testing.assert_allclose(log.values, VALUES)


def test_a_boards_start_up_messages_are_no_header(tmp_path):
    banner = "mode:DIO, clock div:1\nload:0x3fff0018,len:4\nentry 0x400806b4\n"
    log = read(tmp_path, banner + "758,736\n759,735\n760,731\n", rate=50)
    assert (log.names, log.values[0].tolist()) == (("1", "2"), [758, 736])


def test_a_column_may_be_named_with_the_unit_that_its_header_shows(tmp_path):
    log = read(tmp_path, CLEAN.replace("flex", "Flex (deg)"))
    assert log["flex (deg)"].tolist() == log["Flex"].tolist() == VALUES[:, 0].tolist()


@pytest.mark.parametrize(
    ("step", "stamped", "expected", "rate"),
    [
        (20, None, None, 50),
        (20_000, None, None, 50),
        (500, None, None, None),
        (500, None, 2, 2),
        (500, 2, None, 2),
        (250, 4000, None, 4000),
        (2, 50, None, 50),
    ],
)
def test_a_timer_with_no_header_is_used_only_if_its_unit_is_clear(tmp_path, step, stamped, expected, rate):
    stamps = [
        f"12:{row / stamped // 60:02.0f}:{row / stamped % 60:06.3f} -> " if stamped else ""
        for row in range(2400)
    ]
    (tmp_path / "log.txt").write_text(
        "".join(f"{at}{step * row},{row % 7}\n" for row, at in enumerate(stamps))
    )
    if rate is None:
        with pytest.raises(SinewyError, match="--rate"):
            read_log(tmp_path / "log.txt")
    else:
        assert read_log(tmp_path / "log.txt", default_rate=expected).signal.rate == pytest.approx(
            rate, rel=0.01
        )
