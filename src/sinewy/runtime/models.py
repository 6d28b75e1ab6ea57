"""Our own networks, which ship in the package."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from sinewy.core.errors import SinewyError


def weights_folder() -> Path:
    """Where weights are read from and trained into; `SINEWY_WEIGHTS` names another place."""
    return Path(os.environ.get("SINEWY_WEIGHTS") or Path(__file__).parents[1] / "weights")


def weights_path(name: str) -> Path:
    path = weights_folder() / name
    if not path.is_file():
        raise SinewyError(f"the weights {path} are missing; `sinewy train` makes them")
    return path


def open_network(path: Path, threads: int = 0) -> Any:
    """An ONNX Runtime session. With 0 `threads` it uses every core."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Idle threads that spin would take cores from decoding and drawing.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def load_network(name: str, threads: int = 0) -> Any:
    """The session for the shipped file `name`, opened once."""
    return open_network(weights_path(name), threads)
