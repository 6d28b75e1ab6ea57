"""What a serial log adds to a table: `12:01:02.345 -> `, `flex:512` labels, and marks around a line."""

import re
from collections import Counter
from collections.abc import Callable

# A tab ends a stamp only before cells that commas divide; else it is the table's own.
_STAMP = re.compile(
    r"^\[?((?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.:]\d+)?)"
    r"(?:\] *| *-?> *|\t(?=[^\t\n,]*,[^\t\n,]*,[^\t\n]*$))",
    re.MULTILINE,
)
# As Python prints a tuple, a list or bytes, or as a sketch frames a packet: `<512,488>`, `$512 488;`.
_FRAMED = re.compile(
    r"(?:^|(?<=[>\] \t]))(?:[(\[<$]|b')?([-\d][-\d.e, ]{0,2000})(?:[)\]>;]|(?:\\r)?\\n')$", re.MULTILINE
)
# A live port is read with the same two, so that a sketch whose log can be fitted can be followed too.
LABEL = r"([A-Za-z_]\w{0,30}(?: \w{1,20})?(?: ?\([^\s(),]{1,9}\))?)\"? ?[:=] *"
NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|nan)"
_LABELLED = re.compile(rf"(?<![^\s,;|>{{\"]){LABEL}{NUMBER}(?![:\d])")


def plain_table(head: list[str]) -> Callable[[str], str] | None:
    """If these first lines are from such a log, the function that makes CSV of its whole text."""
    tail = [line[:2000] for line in head if line.strip()][-12:]
    labels = Counter(tuple(name for name, _ in _LABELLED.findall(line)) for line in tail)
    stamped = 2 * sum(bool(_STAMP.match(line)) for line in tail) > len(tail)
    if tail and re.search(r"[:=]", tail[-1] + tail[len(tail) // 2]) and 2 * labels[()] < len(tail):
        names = list(dict.fromkeys(name for found, n in labels.most_common() if n > 1 for name in found))
        if names:
            return lambda text: _from_labels(text, names, stamped)
    framed = [_FRAMED.match(_STAMP.sub("", line)) for line in tail]
    # `0,5;` is a number with a decimal comma, and an empty cell.
    if 2 * sum(bool(line and not re.fullmatch(r"-?\d+,\d+;", line[0])) for line in framed) > len(tail):
        return lambda text: _from_stamps(_FRAMED.sub(r"\1", text))
    return _from_stamps if stamped else None


def _from_labels(text: str, names: list[str], stamped: bool) -> str:
    """A row ends where a label comes again, so readings may share a line or have one each."""
    rows: list[dict[str, str]] = [{}]
    # What follows the last line end may stop inside a number.
    for line in text.split("\n")[:-1]:
        found = {name: value for name, value in _LABELLED.findall(line) if name in names}
        if found.keys() & rows[-1].keys():
            rows.append({})
        if found and (stamp := _STAMP.match(line)):
            rows[-1].setdefault("clock", stamp[1])
        rows[-1].update(found)
    columns = ["clock"] * stamped + names
    lines = [columns, *([row.get(name, "nan") for name in columns] for row in rows)]
    return "".join(",".join(line) + "\n" for line in lines)


def _from_stamps(text: str) -> str:
    body = _STAMP.sub("", text[-5000:])
    separator = next((mark for mark in "\t;, " if 2 * body.count(mark) > body.count("\n")), ",")
    # A line of words keeps no time, so that it can be the header.
    return _STAMP.sub(
        lambda stamp: ("clock" if text[stamp.end() : stamp.end() + 1].isalpha() else stamp[1]) + separator,
        text,
    )
