"""The muscle body as a picture: front and back, with a legend."""

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from sinewy.core.types import Array
from sinewy.render.body import raster
from sinewy.render.body.mesh import load_mesh
from sinewy.render.body.posing import Poses, pose_figure
from sinewy.render.style import INK, MUTED, PAPER

# Lightness falls all the way along the scale, so it reads without telling hues apart.
_SCALE = np.array(
    [ImageColor.getrgb(stop) for stop in ("#f4efe6", "#fed976", "#fd8d3c", "#e0261f", "#8a0030")]
)
_SKIN = (214, 219, 226)
_LOOK_DOWN = np.radians(8)
STANDING_REACH = (0.45, 1.72)


def scale_top(activation: Array) -> float:
    """The activation that gets the scale's darkest colour: a round number above nearly all values."""
    peak = np.quantile(np.nan_to_num(activation).max(axis=-1), 0.98)
    return float(np.clip(np.ceil(peak * 10) / 10, 0.3, 1))


def scale_colours(shares: Array) -> Array:
    """(..., 3) RGB for shares of the scale from 0 to 1."""
    stops = np.linspace(0, 1, len(_SCALE))
    return np.stack([np.interp(shares, stops, channel) for channel in _SCALE.T], axis=-1)


def body_poses(time: Array, positions: Array) -> Poses:
    """The figure's poses for (frames, BODY joints, 3) positions in metres. One frame is enough."""
    mesh = load_mesh()
    return pose_figure(time, positions, mesh.joints, mesh.axes, mesh.pivots)


def draw_caption(*parts: tuple[str, str]) -> Array:
    """A small RGB label, from pieces of text and their colours."""
    font, column = ImageFont.load_default(18), 14.0
    image = Image.new("RGB", (round(sum(font.getlength(text) for text, _ in parts)) + 28, 36), PAPER)
    for text, colour in parts:
        ImageDraw.Draw(image).text((column, 18), text, colour, font, "lm")
        column += font.getlength(text)
    return np.asarray(image)


class MuscleBody:
    """Draws (height, width, 3) RGB pictures of the figure.

    >>> poses = body_poses(motion.time, motion.positions)
    >>> picture = MuscleBody(640, 720, reach=poses.reach).draw(poses, 0, activation.values[0])
    """

    def __init__(
        self,
        width: int,
        height: int,
        *,
        top: float = 1.0,
        reach: tuple[float, float] = STANDING_REACH,
        title: str = "",
        footnote: str = "",
    ) -> None:
        """`top` is the activation at the dark end of the scale; `footnote` is small print."""
        self._mesh, self._top, self._half = load_mesh(), top, width // 2
        self._text = max(11, round(min(width, 1.3 * height) / 44))
        self._legend_row = height - round(self._text * (4.1 if footnote else 3))
        self._floor = self._legend_row - 3.4 * self._text
        room = self._floor - self._text * (2.2 if title else 1)
        self._per_metre = min(room / max(reach[1], 1.2), self._half / 2 / max(reach[0], 0.3))
        self._floor -= max(room - self._per_metre * max(reach[1], 1.2), 0) / 2
        self._backdrop = self._draw_backdrop(width, height, title, footnote)

    def draw(self, poses: Poses, frame: int, activation: Array) -> Array:
        """One frame, from (MUSCLES,) activation. Unknown muscles stay bare and unseen limbs fade."""
        mesh, picture = self._mesh, self._backdrop.copy()
        seen = poses.seen[frame]
        if not seen.any():
            return picture
        points, normals, solid = raster.skin(
            mesh.vertices, mesh.normals, mesh.segments, mesh.weights, poses.transforms[frame], seen
        )
        points[:, 1] += poses.lift[frame] - points[:, 1].min()
        shares = np.r_[activation / self._top, np.nan]
        palette = np.where(np.isnan(shares)[:, None], _SKIN, scale_colours(shares)).astype(np.float32)
        sin, cos = np.sin(_LOOK_DOWN), np.cos(_LOOK_DOWN)
        for view, sign in enumerate((1, -1)):
            camera = np.array([[sign, 0, 0], [0, cos, sin], [0, -sign * sin, sign * cos]], np.float32)
            screen = points @ (camera * np.array([self._per_metre, -self._per_metre, 1], np.float32))
            screen[:, 0] += self._half * (view + 0.5)
            screen[:, 1] += self._floor
            # Only the box round the figure is worked on.
            left, top = (max(int(screen[:, axis].min()) - 2, 0) for axis in (0, 1))
            box = picture[top : int(screen[:, 1].max()) + 4, left : int(screen[:, 0].max()) + 4]
            screen[:, 0] -= left
            screen[:, 1] -= top
            covered = raster.cover(screen, mesh.triangles, box.shape[1], box.shape[0])
            brightness = raster.light(normals @ camera)
            raster.shade(box, covered, mesh.triangles, mesh.texels, mesh.texture, brightness, solid, palette)
            raster.soften_edges(box, covered[2], 0.04)
        return picture

    def _draw_backdrop(self, width: int, height: int, title: str, footnote: str) -> Array:
        canvas = np.array(Image.new("RGB", (width, height), PAPER))
        spread = 0.05 * self._per_metre
        near_floor = np.flatnonzero(np.abs(np.arange(height) - self._floor) < 3 * spread)
        aside = (np.arange(width) % self._half - self._half / 2) / (6 * spread)
        shadow = 0.13 * np.exp(-(aside**2) - ((near_floor[:, None] - self._floor) / spread) ** 2)
        canvas[near_floor] = ((1 - shadow[..., None]) * canvas[near_floor]).round()
        size, row = self._text, self._legend_row
        start, stop = round(0.3 * width), round(0.7 * width)
        canvas[row : row + round(0.7 * size), start:stop] = scale_colours(np.linspace(0, 1, stop - start))

        image = Image.fromarray(canvas)
        pen = ImageDraw.Draw(image)
        font, small = ImageFont.load_default(size), ImageFont.load_default(max(10, 0.75 * size))
        pen.text((size, 0.6 * size), title, INK, ImageFont.load_default(1.2 * size))
        for view, label in enumerate(("front", "back")):
            middle, line = self._half * (view + 0.5), self._floor + 2.1 * size
            pen.text((middle, line), label, MUTED, font, "mm")
            for offset, letter in zip((-1, 1), "LR" if view else "RL", strict=True):
                pen.text((middle + offset * 4 * size, line), letter, MUTED, font, "mm")
        pen.text((start - size / 2, row + 0.35 * size), "0", INK, font, "rm")
        pen.text((stop + size / 2, row + 0.35 * size), f"{self._top:g}", INK, font, "lm")
        pen.text((width / 2, row + size), "estimated activation", MUTED, font, "ma")
        pen.text((width / 2, row + 2.5 * size), footnote, MUTED, small, "ma")
        return np.asarray(image)
