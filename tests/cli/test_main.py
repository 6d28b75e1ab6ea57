import subprocess
import sys

from exercises import exercise
from footage import dancer, film

import sinewy


def loaded_by(statement):
    code = f"import sys; {statement}; print(*sys.modules)"
    return set(
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout.split()
    )


def test_the_command_line_starts_without_heavy_libraries():
    assert not loaded_by("import sinewy.cli.main") & {"numpy", "av", "torch", "matplotlib", "onnxruntime"}


def test_the_whole_api_loads_without_pytorch():
    assert "torch" not in loaded_by("from sinewy import *")


def test_version(cli):
    assert cli("--version").out == f"{sinewy.__version__}\n"


def test_models_lists_weights_and_assets(cli):
    ours, others = cli("models", "--json").json
    assert "lift.onnx" in [row["file"] for row in ours["rows"]]
    assert 0 < sum(row["MB"] for row in ours["rows"]) <= 30
    assert "pose detector" in [row["asset"] for row in others["rows"]]


def test_a_name_that_the_console_cannot_encode(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    sinewy.track_pose(exercise(seconds=1), tmp_path / "m.npz")
    command = [sys.executable, "-m", "sinewy", "angles", tmp_path / "m.npz", "-o", tmp_path / "膝.csv"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip().endswith(b"?.csv")


def test_a_video_becomes_muscles_without_the_slowest_imports(tmp_path):
    video = film(tmp_path / "v.mp4", dancer()[100:125])
    loaded = loaded_by(f"import sinewy; sinewy.estimate_muscles({str(video)!r})")
    assert "sinewy.pose.blazepose" in loaded
    assert not loaded & {"numba", "scipy.interpolate", "pandas", "matplotlib"}
