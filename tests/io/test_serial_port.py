import pytest
from hypothesis import given
from hypothesis import strategies as st

from sinewy import Reading
from sinewy.io.formats import read_signal
from sinewy.io.serial_port import Line, parse_line


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("512,488\r", Line((), (512, 488))),
        ("512 -4.5e1,", Line((), (512, -45))),
        ("1,5;2,5", Line((), (1.5, 2.5))),
        ("r1:512, r2 = 488", Line(("r1", "r2"), (512, 488))),
        ('{"a": 1, "b": 2}', Line(("a", "b"), (1, 2))),
        ("(512, 488)", Line((), (512, 488))),
        ("$512,488;", Line((), (512, 488))),
        ("Flex 1: 512 | Flex 2: 488", Line(("Flex 1", "Flex 2"), (512, 488))),
        ("time,r1,r2", Line(("time", "r1", "r2"))),
        ("512,4\ufffd8", Line()),
        ("512,4.8.8", Line()),
    ],
)
def test_lines(text, line):
    assert parse_line(text) == line


@given(st.lists(st.integers(-4096, 4096), min_size=1), st.sampled_from([",", ", ", " ", "\t", ";"]))
def test_any_separator(numbers, separator):
    assert parse_line(separator.join(map(str, numbers))).values == tuple(numbers)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "inner flex: {}, outer flex: {}"),
        ("", "a (ohm):{} b (ohm):{}"),
        ("", "a=.{} b=-.{}"),
        ("inner flex,outer flex", "{},{}"),
        ("a (V),b (V)", "{},{}"),
    ],
)
def test_a_port_gives_the_names_and_values_that_its_log_would(tmp_path, header, line):
    lines = [line.format(500 + 7 * row, 300 - row) for row in range(20)]
    (tmp_path / "log.txt").write_text("\n".join([header, *lines, ""]))
    log = read_signal(tmp_path / "log.txt", Reading(rate=50))
    assert parse_line(header or lines[0]).names == log.names
    assert [list(parse_line(each).values) for each in lines] == log.values.tolist()
