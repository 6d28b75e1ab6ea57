"""What every result says about itself."""

from dataclasses import dataclass, replace
from typing import Any, Self

from sinewy.core.types import Summary
from sinewy.version import __version__


def extend(summary: Summary, **more: Any) -> Summary:
    """A copy of `summary` with more entries. Dictionaries merge and `notes` accumulate."""
    merged = dict(summary)
    for key, value in more.items():
        if key == "notes":
            value = list(dict.fromkeys([*merged.get(key, []), *value]))
        elif isinstance(value, dict) and isinstance(merged.get(key), dict):
            value = merged[key] | value
        merged[key] = value
    return merged


class Summarised:
    """A dataclass with a `summary` field."""

    summary: Summary

    def noting(self, **more: object) -> Self:
        """The same result with more in its summary."""
        return replace(self, summary=extend(self.summary, **more))  # type: ignore[type-var]


def provenance(**how: Any) -> Summary:
    """The version of sinewy, with the models and options that were set."""
    return {"version": __version__} | {key: value for key, value in how.items() if value is not None}


@dataclass(frozen=True)
class Table:
    """Rows for a person to read. Each row maps a column's name to text or a number."""

    title: str
    rows: list[dict[str, Any]]
    note: str = ""

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row))

    def cells(self) -> list[list[str]]:
        """The rows as text, in the order of `columns`."""
        return [[as_text(row.get(name)) for name in self.columns] for row in self.rows]


def as_text(value: Any) -> str:
    """A summary's value as a person would write it."""
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:.1f}"
    if isinstance(value, dict):
        return ", ".join(f"{key} {as_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    return str(value)
