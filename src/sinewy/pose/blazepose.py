"""BlazePose's two networks: one proposes people, one places a body in a square."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from sinewy.core.picture import Picture
from sinewy.core.types import Array
from sinewy.pose.appearance import appearance
from sinewy.pose.crop import Region, crop
from sinewy.pose.pruning import without_output
from sinewy.runtime.assets import asset_path

_DETECTOR_SIDE, _LANDMARK_SIDE, _HEATMAP_SIDE = 224, 256, 64
_STDERR_LOCK = Lock()
_ANCHORS = np.concatenate(
    [
        np.repeat((np.indices((cells, cells)).reshape(2, -1).T[:, ::-1] + 0.5) / cells, count, axis=0)
        for cells, count in ((28, 2), (14, 2), (7, 6))
    ]
)


@dataclass(frozen=True, eq=False)
class Pose:
    """One body in one picture.

    Attributes:
        points: (35, 2) pixels: the 33 landmarks, then the two points that align the next square.
        world: (33, 3) metres from the hips: x right, y down, z along the line of sight.
        visibility: (33,) from 0 to 1.
        looks: the colours of the body's parts.
        evidence: the heat maps' peaks at the nose and shoulders: about 0.8 on a person, and under 0.5
            where the network, which is always sure of itself, has imagined one.
    """

    time: float
    points: Array
    world: Array
    visibility: Array
    looks: Array
    evidence: float

    @property
    def region(self) -> Region:
        return Region.around(*self.points[33:])


def _sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


class _Network:
    """A TFLite model with an interpreter for each caller: whole frames share cores better than layers do."""

    def __init__(self, model: bytes) -> None:
        self._model = model
        self._idle = [self._open()]

    def _open(self) -> Interpreter:
        interpreter = Interpreter(model_content=self._model, num_threads=1)
        interpreter.allocate_tensors()
        self._input = interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in interpreter.get_output_details()]
        return interpreter

    def __call__(self, image: Array, *, signed: bool = False) -> list[Array]:
        """From 8-bit RGB, which the model takes from 0 to 1 or, if `signed`, from -1 to 1."""
        try:
            interpreter = self._idle.pop()
        except IndexError:
            interpreter = self._open()
        # LiteRT will not run while a view of its tensors is alive, so none is kept.
        view = interpreter.tensor(self._input)
        np.multiply(image, np.float32((1 + signed) / 255), out=view()[0])
        if signed:
            view()[0] -= 1
        interpreter.invoke()
        answers = [interpreter.get_tensor(index)[0] for index in self._outputs]
        self._idle.append(interpreter)
        return answers


def _silently(load: Callable[[], Any]) -> Any:
    """LiteRT announces its first interpreter on the process's stderr, and has no switch for that."""
    with _STDERR_LOCK, open(os.devnull, "w") as sink:  # noqa: PTH123
        stderr = os.dup(2)
        os.dup2(sink.fileno(), 2)
        try:
            return load()
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


@cache
def networks() -> tuple[_Network, _Network]:
    """The detector, and the landmark model without its segmentation mask, which is 40% of its work."""
    detector = asset_path("pose detector").read_bytes()
    landmarks = without_output(asset_path("pose landmarks").read_bytes(), b"Identity_2")
    return _silently(lambda: _Network(detector)), _Network(landmarks)


def propose(picture: Picture, region: Region) -> list[Region]:
    """Squares around what may be people inside `region`, likeliest first."""
    boxes, logits = networks()[0](crop(picture, region, _DETECTOR_SIDE), signed=True)
    likely = np.flatnonzero(logits[:, 0] > -0.8)
    scores = _sigmoid(logits[likely, 0])
    boxes = boxes[likely].reshape(-1, 6, 2) / _DETECTOR_SIDE
    face_sizes, points = boxes[:, 1].max(axis=1), boxes[:, [0, 2, 3]] + _ANCHORS[likely, None]
    found = []
    while scores.any():
        best = scores.argmax()
        same_face = scores * (
            np.abs(points[:, 0] - points[best, 0]).max(axis=1) <= 0.6 * abs(face_sizes[best])
        )
        found.append(Region.around(*region.to_picture(np.average(points[:, 1:], axis=0, weights=same_face))))
        scores = scores - same_face
    return found


def place(picture: Picture, region: Region) -> Pose | None:
    """The body in `region`, if there is one."""
    image = crop(picture, region, _LANDMARK_SIDE)
    landmarks, presence, heatmap, world = networks()[1](image)
    if presence[0] < 0.5:
        return None
    landmarks, world = landmarks.reshape(39, 5)[:35], world.reshape(39, 3)[:33]
    points, peaks = _sharpen(landmarks[:, :2] / _LANDMARK_SIDE, heatmap)
    world[:, :2] = world[:, :2] @ region.turn.T
    pixels = region.to_picture(points)
    inside: Array = np.all((pixels >= 0) & (pixels <= picture.size), axis=1)
    looks = appearance(image, points, inside)
    return Pose(
        picture.time,
        pixels.astype(np.float32),
        world,
        _sigmoid(landmarks[:33, 3]),
        looks,
        peaks[[0, 11, 12]].mean(),
    )


def _sharpen(points: Array, heatmap: Array) -> tuple[Array, Array]:
    """Each point moved to the centre of the 7×7 heat around it, if that is strong; and the heat's peak."""
    cells = np.floor(points * _HEATMAP_SIDE).astype(int)[:, :, None] + np.arange(-3, 4)
    inside = (cells >= 0) & (cells < _HEATMAP_SIDE)
    columns, rows = cells.clip(0, _HEATMAP_SIDE - 1).swapaxes(0, 1)
    heat = _sigmoid(heatmap[rows[:, :, None], columns[:, None, :], np.arange(len(points))[:, None, None]])
    heat *= inside[:, 1, :, None] & inside[:, 0, None, :]
    centres = np.column_stack(
        [(heat.sum(axis=1) * columns).sum(axis=1), (heat.sum(axis=2) * rows).sum(axis=1)]
    )
    centres /= _HEATMAP_SIDE * np.maximum(heat.sum(axis=(1, 2)), 1e-9)[:, None]
    peaks = heat.max(axis=(1, 2))
    return np.where(peaks[:, None] >= 0.5, centres, points), peaks
