"""A two-layer perceptron in NumPy, small enough for a microcontroller."""

from contextlib import ContextDecorator
from dataclasses import dataclass
from functools import cached_property
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController

from sinewy.core.types import Array

WIDTH = 48
_BATCH, _RATE, _DECAY = 128, 5e-3, 0.05
_SMALL_ERROR = 0.03  # of the range of motion; beyond it the loss grows linearly, so bad labels weigh little


class _OneThread(ContextDecorator):
    """The limit holds for the whole process, so the first thread in sets it and the last one out lifts it."""

    def __init__(self) -> None:
        self._blas, self._lock, self._inside = ThreadpoolController(), Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = self._blas.limit(limits=1, user_api="blas")
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


one_thread = _OneThread()
"""On matrices this small, threads cost more than they save."""


@dataclass(frozen=True, eq=False)
class Network:
    """All weights in one flat array, so that training updates them in one go."""

    weights: Array

    @cached_property
    def layers(self) -> list[Array]:
        """Views: weights (inputs, outputs) and biases of each of the three layers."""
        w1, w2, w3 = _with_biases(self.weights)
        return [w1[:-1], w1[-1], w2[:-1], w2[-1], w3[:-1], w3[-1:]]

    def __call__(self, inputs: Array) -> Array:
        """(...,) outputs of (..., inputs)."""
        w1, b1, w2, b2, w3, b3 = self.layers
        return np.asarray(np.maximum(np.maximum(inputs @ w1 + b1, 0) @ w2 + b2, 0) @ w3 + b3[0])

    def scaled(self, gain: float, shift: float) -> "Network":
        """The network whose output is `gain * output + shift`."""
        weights = self.weights.copy()
        weights[-WIDTH - 1 :] *= gain
        weights[-1] += shift
        return Network(weights)


def _size(inputs: int) -> int:
    return (inputs + 1) * WIDTH + (WIDTH + 1) * WIDTH + WIDTH + 1


def _with_biases(weights: Array) -> list[Array]:
    """Views of the three layers, each with its biases as a last row."""
    w1, w2, w3 = np.split(weights, [-((WIDTH + 1) ** 2), -(WIDTH + 1)])
    return [w1.reshape(-1, WIDTH), w2.reshape(-1, WIDTH), w3]


def train_network(inputs: Array, targets: Array, steps: int, rng: np.random.Generator) -> Network:
    """Fit (examples,) targets of about 0 to 1 to shuffled (examples, inputs), by AdamW on a Huber loss."""
    weights, gradient, mean, square, change = np.zeros((5, _size(inputs.shape[1])), np.float32)
    (w1, w2, w3), (dw1, dw2, dw3) = _with_biases(weights), _with_biases(gradient)
    for layer, spread in ((w1[:-1], 0.5), (w2[:-1], 1.0), (w3[:-1], 0.15)):
        layer[:] = rng.normal(0, spread / np.sqrt(len(layer)), layer.shape)
    w3[-1] = targets.mean()
    # A step is some thirty small calls, so each counts. A last input of 1 carries each layer's biases.
    inputs = np.pad(inputs, ((0, 0), (0, 1)), constant_values=1)
    first, second, floor = np.ones((3, WIDTH + 1, _BATCH), np.float32)
    floor[:] = 0
    for step, start in enumerate(rng.integers(len(inputs) - _BATCH, size=steps).tolist(), 1):
        batch = inputs[start : start + _BATCH]
        np.dot(w1.T, batch.T, out=first[:-1])
        np.dot(w2.T, np.maximum(first, floor, out=first), out=second[:-1])
        error = w3.dot(np.maximum(second, floor, out=second)) - targets[start : start + _BATCH]
        error = np.minimum(np.maximum(error, -_SMALL_ERROR), _SMALL_ERROR)
        np.dot(second, error, out=dw3)
        error = np.dot(w3[:-1, None], error[None]) * (second[:-1] > 0)
        np.dot(first, error.T, out=dw2)
        error = w2[:-1].dot(error) * (first[:-1] > 0)
        np.dot(batch.T, error.T, out=dw1)
        # The small constant keeps the averages of idle units clear of denormal numbers, which are slow.
        gradient += 1e-9
        mean *= 0.9
        mean += gradient
        square *= 0.99
        square += np.square(gradient, out=change)
        rate = _RATE * min(1, step / 30) * (1 - step / steps)
        np.divide(mean, np.sqrt(square, out=change), out=change)
        change *= rate * (1 - 0.99**step) ** 0.5
        weights *= 1 - rate * _DECAY
        weights -= change
    return Network(weights.copy())
