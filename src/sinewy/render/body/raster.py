"""Skinning and a z-buffer, compiled by numba."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np

from sinewy.core.types import Array

_compiled = cast(
    Callable[[Callable[..., Any]], Callable[..., Any]],
    numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy"),
)
_FAR = -1e9


@_compiled
def skin(
    vertices: Array, normals: Array, segments: Array, weights: Array, transforms: Array, seen: Array
) -> tuple[Array, Array, Array]:
    """Posed (vertices, 3) points and normals, and how far each vertex is on segments that were seen."""
    points, turned = np.empty_like(vertices), np.empty_like(normals)
    solid = np.zeros(len(vertices), np.float32)
    blend = np.empty((3, 4), np.float32)
    for vertex in range(len(vertices)):
        blend[:] = 0
        for slot in range(4):
            segment, weight = segments[vertex, slot], weights[vertex, slot]
            if weight == 0:
                break
            solid[vertex] += weight * seen[segment]
            for row in range(3):
                for column in range(4):
                    blend[row, column] += weight * transforms[segment, row, column]
        for row in range(3):
            point, normal = blend[row, 3], np.float32(0)
            for column in range(3):
                point += blend[row, column] * vertices[vertex, column]
                normal += blend[row, column] * normals[vertex, column]
            points[vertex, row], turned[vertex, row] = point, normal
    return points, turned, solid


@_compiled
def cover(points: Array, triangles: Array, width: int, height: int) -> tuple[Array, Array, Array]:
    """For each pixel: the nearest triangle that faces us or -1, its 2nd and 3rd corners' shares, its depth.

    `points` is (vertices, 3): column, row, and a depth that grows towards the viewer.
    """
    owner = np.full((height, width), -1, np.int32)
    shares = np.empty((height, width, 2), np.float32)
    depth = np.full((height, width), _FAR, np.float32)
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        x, y, z = points[a, 0], points[a, 1], points[a, 2]
        bx, by, cx, cy = points[b, 0] - x, points[b, 1] - y, points[c, 0] - x, points[c, 1] - y
        area = bx * cy - by * cx
        if area > -1e-6:
            continue
        left, right = max(int(np.ceil(x + min(0, bx, cx))), 0), min(int(x + max(0, bx, cx)), width - 1)
        top, bottom = max(int(np.ceil(y + min(0, by, cy))), 0), min(int(y + max(0, by, cy)), height - 1)
        per_area = 1 / area
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                u = ((column - x) * cy - (row - y) * cx) * per_area
                v = ((row - y) * bx - (column - x) * by) * per_area
                if min(u, v, 1 - u - v) >= -1e-4:
                    near = z + u * (points[b, 2] - z) + v * (points[c, 2] - z)
                    if near > depth[row, column]:
                        owner[row, column], depth[row, column] = triangle, near
                        shares[row, column, 0], shares[row, column, 1] = u, v
    return owner, shares, depth


@_compiled
def light(normals: Array) -> Array:
    """Brightness of each vertex from (vertices, 3) normals: x right, y up, z towards the viewer."""
    brightness = np.empty(len(normals), np.float32)
    for vertex in range(len(normals)):
        x, y, z = normals[vertex, 0], normals[vertex, 1], normals[vertex, 2]
        size = np.sqrt(x * x + y * y + z * z) + 1e-9
        key = 0.5 + 0.5 * (-0.4 * x + 0.5 * y + 0.77 * z) / size
        brightness[vertex] = 0.5 + 0.36 * key * key + 0.18 * np.sqrt(max(z / size, 0))
    return brightness


@_compiled
def shade(
    picture: Array,
    covered: tuple[Array, Array, Array],
    triangles: Array,
    texels: Array,
    texture: Array,
    brightness: Array,
    solid: Array,
    palette: Array,
) -> None:
    """Paint what `cover` found. `palette` is (muscles + 1, 3), with the skin's colour last."""
    owner, shares, _ = covered
    for row in range(owner.shape[0]):
        for column in range(owner.shape[1]):
            triangle = owner[row, column]
            if triangle < 0:
                continue
            u, v = shares[row, column, 0], shares[row, column, 1]
            w = 1 - u - v
            a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
            s = w * texels[triangle, 0, 0] + u * texels[triangle, 1, 0] + v * texels[triangle, 2, 0]
            t = w * texels[triangle, 0, 1] + u * texels[triangle, 1, 1] + v * texels[triangle, 2, 1]
            i, j = int(t), int(s)
            s, t = s - j, t - i
            above = texture[i, j, 1] * (1 - s) + texture[i, j + 1, 1] * s
            below = texture[i + 1, j, 1] * (1 - s) + texture[i + 1, j + 1, 1] * s
            inside = (above * (1 - t) + below * t) / 255
            muscle = texture[i + int(t + 0.5), j + int(s + 0.5), 0]
            tint = min(max(10 * inside - 0.5, 0), 1)
            # Darker towards its edge, a muscle looks rounded.
            bright = (w * brightness[a] + u * brightness[b] + v * brightness[c]) * (
                1 - 0.2 * tint * (1 - inside) ** 3
            )
            opaque = 0.2 + 0.8 * (w * solid[a] + u * solid[b] + v * solid[c])
            for channel in range(3):
                colour = bright * (tint * palette[muscle, channel] + (1 - tint) * palette[-1, channel])
                picture[row, column, channel] = min(
                    opaque * colour + (1 - opaque) * picture[row, column, channel], 255
                )


@_compiled
def soften_edges(picture: Array, depth: Array, step: float) -> None:
    """Blur the pixels where the depth jumps by more than `step`, which hides their staircase."""
    sharp = picture.copy()
    for row in range(1, depth.shape[0] - 1):
        for column in range(1, depth.shape[1] - 1):
            here = depth[row, column]
            up, down = depth[row - 1, column], depth[row + 1, column]
            left, right = depth[row, column - 1], depth[row, column + 1]
            if max(abs(up - here), abs(down - here), abs(left - here), abs(right - here)) > step:
                for channel in range(3):
                    total = 0
                    for i in range(-1, 2):
                        for j in range(-1, 2):
                            total += (2 - abs(i)) * (2 - abs(j)) * sharp[row + i, column + j, channel]
                    picture[row, column, channel] = total // 16
