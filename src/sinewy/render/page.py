"""Self-contained HTML reports. The pieces take plain text and escape it."""

import base64
import io
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from sinewy.core.summary import Table
from sinewy.render.style import GRID, INK, MUTED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = f"""
body {{ font: 16px/1.5 system-ui, sans-serif; color: {INK};
  max-width: 60rem; margin: 2rem auto; padding: 0 1rem }}
h2 {{ font-size: 1.2rem; margin-top: 2rem }}
img {{ max-width: 100% }}
.table {{ overflow-x: auto }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ text-align: left; padding: .3rem 1rem .3rem 0; border-bottom: 1px solid {GRID} }}
th, .note {{ color: {MUTED}; font-size: .9rem }}
"""


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>' if text else ""


def table(content: Table) -> str:
    def row(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    rows = row("th", content.columns) + "".join(row("td", cells) for cells in content.cells())
    return f'{heading(content.title)}<div class="table"><table>{rows}</table></div>{note(content.note)}'


def picture(figure: "Figure", description: str) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png")
    encoded = base64.b64encode(png.getvalue()).decode()
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{encoded}">'


def write_page(path: Path, title: str, *pieces: str) -> None:
    """Write a page of pieces made by the functions above."""
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    head += f"<title>{escape(title)}</title>"
    body = "\n".join([f"<h1>{escape(title)}</h1>", *pieces])
    path.write_text(
        f'<!doctype html>\n<html lang="en">{head}<style>{_STYLE}</style>\n{body}\n</html>\n', "utf-8"
    )
