"""The small SVG pictures in which motions and signals show themselves in a notebook."""

from html import escape

import numpy as np

from sinewy.core.skeleton import Skeleton
from sinewy.core.types import Array

_WIDTH, _MOST_CHANNELS, _POSES = 760, 24, 8


def _svg(height: float, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" font-size="11" '
        f'font-family="sans-serif"><rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(points: Array, name: str, width: float) -> str:
    """A line through (points, 2) that breaks at NaN, in the colour of the side that `name` ends in."""
    known = np.isfinite(points.sum(axis=1))
    starts = known & ~np.r_[False, known[:-1]]
    steps = (
        f"M{x:.1f} {y:.1f}h0" if start else f"L{x:.1f} {y:.1f}"
        for start, (x, y) in zip(starts[known], points[known], strict=True)
    )
    colour = {"_l": "#0072b2", "_r": "#d55e00"}.get(name[-2:], "#009e73")
    style = f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"'
    return f'<path d="{"".join(steps)}" {style}/>'


def draw_channels(time: Array, values: Array, names: tuple[str, ...], units: tuple[str, ...]) -> str:
    """One strip for each channel. Each pixel shows its lowest and highest value, so no peak is lost."""
    starts = np.unique(np.linspace(0, len(time) - 1, 520).astype(int))
    x = np.repeat(150 + 500 * (time[starts] - time[0]) / (np.ptp(time) or 1), 2)
    parts, shown = [], names[:_MOST_CHANNELS]
    for index, name in enumerate(shown):
        column, base = values[:, index], 36 * (index + 1)
        y = np.column_stack([np.fmin.reduceat(column, starts), np.fmax.reduceat(column, starts)]).ravel()
        low, high = np.fmin.reduce(y), np.fmax.reduce(y)
        extent = f"{low:.3g} to {high:.3g} {units[index] if units else ''}" if low == low else "empty"
        parts += [_text(142, base - 10, name[-24:], "end"), _text(656, base - 10, extent)]
        parts.append(_line(np.column_stack([x, base - 30 * (y - low) / (high - low or 1)]), name, 1.2))
    base = 36 * len(shown) + 18
    parts += [_text(150, base, f"{time[0]:.4g} s"), _text(650, base, f"{time[-1]:.4g} s", "end")]
    if len(names) > len(shown):
        parts.append(_text(400, base, f"and {len(names) - len(shown)} more channels", "middle"))
    return _svg(base + 8, parts)


def draw_poses(time: Array, positions: Array, skeleton: Skeleton) -> str:
    """Some of the (frames, joints, 2 or 3) poses in a row, from the side where they are widest. Y is up."""
    seen = np.flatnonzero(np.isfinite(positions.sum(axis=2)).any(axis=1))
    if not len(seen):
        return _svg(30, [_text(8, 20, "Nobody is seen.")])
    frames = np.unique(seen[np.linspace(0, len(seen) - 1, _POSES).astype(int)])
    poses = (
        positions[frames]
        - np.nanmean(positions[frames], axis=1, keepdims=True) * [1, 0, 1][: positions.shape[2]]
    )
    across = 2 * int(np.nanstd(poses[..., ::2], axis=(0, 1)).argmax())
    low, high = np.nanmin(poses[..., 1]), np.nanmax(poses[..., 1])
    scale = min(150 / (high - low or 1), 70 / (np.nanmax(np.abs(poses[..., across])) or 1))
    parts = []
    for slot, (frame, pose) in enumerate(zip(frames, poses, strict=True)):
        middle = 70 + (_WIDTH - 140) * slot / (_POSES - 1)
        points = np.column_stack([middle + scale * pose[:, across], 160 - scale * (pose[:, 1] - low)])
        parts += [_line(points[skeleton.index(*bone)], bone[1], 2) for bone in skeleton.bones]
        parts += [_line(points[[index]], joint, 4) for index, joint in enumerate(skeleton.joints)]
        parts.append(_text(middle, 180, f"{time[frame]:.2f} s", "middle"))
    return _svg(188, parts)
