import pytest
from hypothesis import given
from hypothesis import strategies as st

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
