"""What the muscles have to carry: the person and any weight."""

from dataclasses import dataclass

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array

USUAL_MASS = 70.0
LOAD_SHARES = {"hands": (0.5, 0.5, 0), "hand_l": (1, 0, 0), "hand_r": (0, 1, 0), "back": (0, 0, 1)}
"""For each place of a load, its share in the left hand, in the right hand and on the back."""


@dataclass(frozen=True)
class Burden:
    """Kilograms of body, and of load in all."""

    mass: float = USUAL_MASS
    load: float = 0.0
    load_at: str = "hands"

    def __post_init__(self) -> None:
        if not 10 <= self.mass <= 300:
            raise SinewyError(f"the body mass must be from 10 to 300 kg, not {self.mass:g}")
        if not 0 <= self.load <= 500:
            raise SinewyError(f"the load must be from 0 to 500 kg, not {self.load:g}")
        if self.load_at not in LOAD_SHARES:
            raise SinewyError(f"a load is at one of {', '.join(LOAD_SHARES)}, not {self.load_at!r}")

    @classmethod
    def of(cls, mass: float | None, load: float, load_at: str) -> "Burden":
        return cls(USUAL_MASS if mass is None else mass, load, load_at)

    @property
    def loads(self) -> Array:
        """(3,) kilograms in the left hand, in the right hand and on the back."""
        return np.array([self.load * share for share in LOAD_SHARES[self.load_at]], float)

    @property
    def strength(self) -> float:
        """Relative to the usual person's. It grows with a muscle's cross-section, so slower than mass."""
        return float((self.mass / USUAL_MASS) ** (2 / 3))

    @property
    def factors(self) -> Array:
        """(4,) body and the three loads, each for its strength. Demand is nearly linear in them."""
        return np.asarray(np.r_[self.mass, self.loads] / [USUAL_MASS, 10, 10, 40] / self.strength, np.float32)
