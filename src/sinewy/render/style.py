"""What every picture shares. The colours are Okabe and Ito's, safe for colour-blind viewers."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEFT, RIGHT, ACCENT = "#0072b2", "#d55e00", "#009e73"
INK, MUTED, GRID, PAPER = "#1d2430", "#66707f", "#e3e6eb", "#ffffff"


def side_colour(name: str) -> str:
    return {"_l": LEFT, "_r": RIGHT}.get(name[-2:], ACCENT)


def new_figure(width: float, height: float) -> "Figure":
    """A figure in inches that needs no screen, and leaves pyplot's state alone."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=110, layout="constrained", facecolor=PAPER)


def plain(text: str) -> str:
    """Users' text for a Matplotlib label, where dollar signs would start a formula."""
    return text.replace("$", r"\$")
