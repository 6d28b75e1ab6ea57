"""Type aliases."""

import os
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
PathLike = str | os.PathLike[str]
Paths = PathLike | Sequence[PathLike]
Summary = dict[str, Any]
"""Plain JSON about a result: headline values, `quality`, `provenance`, and `notes` (sentences)."""
