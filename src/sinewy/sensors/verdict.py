"""What an adaptation says about itself."""

from typing import Literal, NamedTuple


class Verdict(NamedTuple):
    """Unless the outcome is `applied`, the model is the one that was given."""

    outcome: Literal["applied", "not needed", "declined"]
    reason: str


def applied(change: float) -> Verdict:
    return Verdict("applied", f"the sleeve sits differently; angles move by {change:.1f}° on average")
