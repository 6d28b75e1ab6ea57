"""A two-layer perceptron in NumPy, small enough for a microcontroller."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from threadpoolctl import ThreadpoolController

from sinewy.core.types import Array

WIDTH = 48
_BATCH, _RATE, _DECAY = 128, 5e-3, 0.05
_SMALL_ERROR = 0.03  # of the range of motion; beyond it the loss grows linearly, so bad labels weigh little


_BLAS = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """On matrices this small, threads cost more than they save."""
    with _BLAS.limit(limits=1, user_api="blas"):
        yield


@dataclass(frozen=True, eq=False)
class Network:
    """All weights in one flat array, so that training updates them in one go."""

    weights: Array

    @cached_property
    def layers(self) -> list[Array]:
        """Views: weights (inputs, outputs) and biases of each of the three layers."""
        inputs = (len(self.weights) - _size(0)) // WIDTH
        ends = np.cumsum([inputs * WIDTH, WIDTH, WIDTH * WIDTH, WIDTH, WIDTH])
        w1, b1, w2, b2, w3, b3 = np.split(self.weights, ends)
        return [w1.reshape(inputs, WIDTH), b1, w2.reshape(WIDTH, WIDTH), b2, w3, b3]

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


def train_network(inputs: Array, targets: Array, steps: int, rng: np.random.Generator) -> Network:
    """Fit (examples,) targets of about 0 to 1 to shuffled (examples, inputs), by AdamW on a Huber loss."""
    weights, gradient, mean, square = np.zeros((4, _size(inputs.shape[1])), np.float32)
    w1, b1, w2, b2, w3, b3 = Network(weights).layers
    dw1, db1, dw2, db2, dw3, db3 = Network(gradient).layers
    for layer, spread in ((w1, 0.5), (w2, 1.0), (w3, 0.15)):
        layer[:] = rng.normal(0, spread / np.sqrt(len(layer)), layer.shape)
    b3[:] = targets.mean()
    for step, start in enumerate(rng.integers(len(inputs) - _BATCH, size=steps).tolist(), 1):
        batch = inputs[start : start + _BATCH]
        first = np.maximum(batch @ w1 + b1, 0)
        second = np.maximum(first @ w2 + b2, 0)
        error = (second @ w3 + b3 - targets[start : start + _BATCH]).clip(-_SMALL_ERROR, _SMALL_ERROR)
        dw3[:], db3[:] = error @ second, error.sum()
        error = error[:, None] * w3 * (second > 0)
        dw2[:], db2[:] = first.T @ error, error.sum(axis=0)
        error = error @ w2.T * (first > 0)
        dw1[:], db1[:] = batch.T @ error, error.sum(axis=0)
        # The small constants keep the averages of idle units clear of denormal numbers, which are slow.
        mean += 0.1 * (gradient + 1e-12 - mean)
        square += 0.01 * (gradient * gradient + 1e-14 - square)
        rate = _RATE * min(1, step / 30) * (1 - step / steps)
        weights *= 1 - rate * _DECAY
        weights -= rate * (1 - 0.99**step) ** 0.5 * mean / np.sqrt(square)
    return Network(weights.copy())
