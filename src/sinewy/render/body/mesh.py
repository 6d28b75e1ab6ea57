"""MakeHuman's base mesh, made once into a neutral figure and kept in the cache folder."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.files import atomic
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.io.store import read_store, write_store
from sinewy.render.body.posing import SEGMENTS, segment_axes
from sinewy.render.body.raster import cover
from sinewy.render.body.regions import muscle_map
from sinewy.runtime.assets import asset_path, cache_folder

_REVISION = 2  # raise it when the figure changes, so that cached ones are made again
_TEXELS = 1024
_SHOWN = ("body", "helper-l-eye", "helper-r-eye")


@dataclass(frozen=True)
class Mesh:
    """The figure at rest, in metres, with its soles at Y = 0.

    Attributes:
        vertices, normals: (vertices, 3).
        triangles: (triangles, 3) vertex numbers.
        texels: (triangles, 3, 2), each corner's column and row in `texture`.
        texture: see `regions.muscle_map`.
        segments, weights: (vertices, 4), the SEGMENTS that move each vertex, and how much.
        joints: (BODY joints, 3).
        axes, pivots: (SEGMENTS, 3, 3) and (SEGMENTS, 3), how segments lie and the points they turn about.
    """

    vertices: Array
    normals: Array
    triangles: Array
    texels: Array
    texture: Array
    segments: Array
    weights: Array
    joints: Array
    axes: Array
    pivots: Array


@cache
def load_mesh() -> Mesh:
    path = cache_folder() / f"figure-{_REVISION}.npz"
    with suppress(OSError, SinewyError):
        return Mesh(**read_store(path, "figure", 1)[0])
    progress.report("Preparing the figure", 0)
    mesh = _build()
    with suppress(OSError), atomic(path) as draft:
        write_store(draft, "figure", 1, vars(mesh), {})
    return mesh


def _read_obj() -> tuple[Array, Array, dict[str, Array]]:
    """Points in metres, texture coordinates, and each group's (quads, 4, 2) point and texture numbers."""
    rows: dict[str, list[list[str]]] = {"v": [], "vt": []}
    groups: dict[str, list[list[list[str]]]] = {}
    for kind, *fields in filter(
        None, map(str.split, asset_path("body mesh").read_text("utf-8").splitlines())
    ):
        if kind in rows:
            rows[kind].append(fields)
        elif kind == "g":
            faces = groups.setdefault(fields[0], [])
        elif kind == "f":
            faces.append([corner.split("/") for corner in fields])
    quads = {name: np.array(faces, int) - 1 for name, faces in groups.items()}
    points = np.array(rows["v"], float) / 10
    points[:, 1] -= points[quads["body"][..., 0], 1].min()
    return points, np.array(rows["vt"], float), quads


def _surface(corners: Array, texels: Array) -> Array:
    """The point of the mesh at each texel, from (triangles, 3, 3) corners."""
    flat = np.pad(texels.reshape(-1, 2), ((0, 0), (0, 1))).astype(np.float32)
    order = np.arange(len(flat), dtype=np.int32).reshape(-1, 3)
    owner, shares, _ = cover(flat, np.concatenate([order, order[:, ::-1]]), _TEXELS, _TEXELS)
    a, b, c = np.moveaxis(np.concatenate([corners, corners[:, ::-1]]).astype(np.float32)[owner], 2, 0)
    shares[owner < 0] = np.nan
    return np.asarray(a + shares[..., :1] * (b - a) + shares[..., 1:] * (c - a))


def _relax_fingers(points: Array, weights: dict[str, Array], heads: dict[str, Array]) -> None:
    """Close the splayed fingers and curl them a little."""
    from scipy.spatial.transform import Rotation

    for side, sign in (("l", 1), ("r", -1)):
        knuckles = heads[f"index_01_{side}"] - heads[f"pinky_01_{side}"]
        curl = Rotation.from_rotvec(-0.35 * sign * knuckles / np.linalg.norm(knuckles))
        middle = heads[f"middle_02_{side}"] - heads[f"middle_01_{side}"]
        for finger in ("index", "middle", "ring", "pinky"):
            bones = [f"{finger}_0{number}_{side}" for number in (1, 2, 3)]
            close = Rotation.align_vectors(middle, heads[bones[1]] - heads[bones[0]])[0]
            for first, turn in ((2, curl), (1, curl), (0, curl * close)):
                share, arm = sum(weights[bone] for bone in bones[first:]), points - heads[bones[first]]
                points += np.reshape(share, (-1, 1)) * (turn.apply(arm) - arm)


def _make_neutral(points: Array, quads: Array, weights: dict[str, Array]) -> None:
    """Flatten the chest, and broaden the shoulders so that hanging arms clear the hips."""
    from scipy.sparse import coo_array

    links = coo_array(
        (np.ones(quads.size), (quads.ravel(), np.roll(quads, 1, axis=1).ravel())), (len(points),) * 2
    )
    x, y, z = points.T
    chest = np.flatnonzero(
        (np.hypot(np.abs(x) - 0.075, y - 1.2) < 0.07) & (z > 0.06) & (links.sum(axis=1) > 0)
    )
    mean_of_neighbours = links.tocsr()[chest] / links.sum(axis=1)[chest, None]
    for _ in range(200):
        points[chest] = mean_of_neighbours @ points
    arms = sum(weight for bone, weight in weights.items() if _segment_of(bone)[:-2].endswith("arm"))
    trunk = np.interp(y, [0.7, 0.9, 1.02, 1.1, 1.25, 1.38, 1.46], [-0.03, -0.07, 0.03, 0.12, 0.15, 0.13, 0])
    points[:, 0] += arms * 0.022 * np.sign(x) + (1 - arms) * trunk * np.clip(x, -0.17, 0.17)


def _segment_of(bone: str) -> str:
    """The segment that carries one of the rig's bones. Wrists, fingers and toes do not move by themselves."""
    if bone in SEGMENTS:
        return bone
    return "pelvis" if bone == "Root" else ("foot" if bone.startswith("ball") else "lowerarm") + bone[-2:]


def _body_joints(heads: dict[str, Array]) -> Array:
    at = {"head": np.array([0, 1.53, 0.04]), "nose": np.array([0, 1.51, 0.17])}
    starts = {"shoulder": "upperarm", "elbow": "lowerarm", "wrist": "hand"}
    starts |= {"hip": "thigh", "knee": "calf", "ankle": "foot"}
    for side in "lr":
        at |= {f"{joint}_{side}": heads[f"{bone}_{side}"] for joint, bone in starts.items()}
        at[f"heel_{side}"] = at[f"ankle_{side}"] + [0, -0.06, -0.04]
        at[f"toe_{side}"] = at[f"ankle_{side}"] + [0, -0.06, 0.16]
    at |= {"pelvis": (at["hip_l"] + at["hip_r"]) / 2, "neck": (at["shoulder_l"] + at["shoulder_r"]) / 2}
    return np.array([at[joint] for joint in BODY.joints])


def _build() -> Mesh:
    points, coordinates, groups = _read_obj()
    rig: dict[str, Any] = json.loads(asset_path("body rig").read_bytes())
    weights = {bone: np.zeros(len(points)) for bone in rig}
    for bone, pairs in json.loads(asset_path("body skin").read_bytes())["weights"].items():
        weights[bone][[vertex for vertex, _ in pairs]] = [weight for _, weight in pairs]
    # The mesh marks each joint with a small cube of its own, which follows the reshaping below.
    cubes = {
        bone: np.unique(groups[rig[bone]["head"]["cube_name"]][..., 0]) for bone in rig if bone != "Root"
    }
    for bone, cube in cubes.items():
        for other, weight in weights.items():
            weight[cube] = other == bone

    def bone_heads() -> dict[str, Array]:
        return {bone: points[cube].mean(axis=0) for bone, cube in cubes.items()}

    quads = np.concatenate([groups[name] for name in _SHOWN])
    corners = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 2)
    texels = np.clip(coordinates[corners[..., 1]] * _TEXELS, 1, _TEXELS - 2)
    skin = 2 * len(groups["body"])
    texture = muscle_map(_surface(points[corners[:skin, :, 0]], texels[:skin]))
    texels[skin:] = texels[points[corners[:skin, 0, 0], 1].argmax(), 0]  # eyes are as bare as the scalp
    _make_neutral(points, quads[..., 0], weights)
    heads = bone_heads()
    _relax_fingers(points, weights, heads)

    shares = np.zeros((len(points), len(SEGMENTS)))
    for bone, weight in weights.items():
        shares[:, SEGMENTS.index(_segment_of(bone))] += weight
    for side in "lr":
        top, arm = SEGMENTS.index(f"shoulder_{side}"), SEGMENTS.index(f"upperarm_{side}")
        heads[f"shoulder_{side}"] = heads[f"upperarm_{side}"]
        near = np.interp(np.linalg.norm(points - heads[f"shoulder_{side}"], axis=1), [0.06, 0.16], [1, 0])
        shares[:, top], shares[:, arm] = near * shares[:, arm], (1 - near) * shares[:, arm]

    used, triangles = np.unique(corners[..., 0], return_inverse=True)
    vertices, segments = points[used], np.argsort(-shares[used], axis=1)[:, :4]
    strongest = np.take_along_axis(shares[used], segments, axis=1)
    a, b, c = vertices[triangles].swapaxes(0, 1)
    normals = np.zeros_like(vertices)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return Mesh(
        vertices.astype(np.float32),
        (normals / np.linalg.norm(normals, axis=1, keepdims=True)).astype(np.float32),
        triangles.astype(np.int32),
        texels.astype(np.float32),
        texture,
        segments.astype(np.uint8),
        (strongest / strongest.sum(axis=1, keepdims=True)).astype(np.float32),
        _body_joints(heads),
        segment_axes(_body_joints(heads)[None])[0],
        np.array([heads[segment] for segment in SEGMENTS]),
    )
