"""Depth from 2D alone, and its training."""

import numpy as np
import pytest
from exercises import exercise
from scipy.spatial.transform import Rotation

from sinewy import Motion
from sinewy.kinematics.angles import joint_angles
from sinewy.kinematics.geometry import mirror
from sinewy.pose.lift import lift
from sinewy.runtime.models import open_network

SIZE = (1080, 1920)


def filmed(motion, heading):
    """Pixels from a level camera at hip height, 3.5 m away."""
    seen = motion.positions @ Rotation.from_euler("y", heading, degrees=True).as_matrix().T - [0, 1, 3.5]
    return Motion(motion.time, seen[..., :2] / -seen[..., 2:] * [1630, -1630] + [540, 960], unit="px")


@pytest.mark.parametrize("heading", [0, 45, 90])
def test_a_squat_gets_its_knee_angle_and_its_drop(heading):
    true = exercise(seed=77)
    lifted = lift(filmed(true, heading), size=SIZE)
    error = joint_angles(lifted)["knee_flexion_l"] - joint_angles(true)["knee_flexion_l"]
    assert np.abs(error).mean() < 10
    assert np.ptp(lifted["pelvis"][:, 1]) == pytest.approx(np.ptp(true["pelvis"][:, 1]), rel=0.2)


def test_neither_side_is_favoured():
    flat = filmed(exercise("lunge", seed=77), 30)
    mirrored = Motion(flat.time, mirror(flat.positions) + np.array([SIZE[0], 0]), unit="px")
    expected = mirror(lift(flat, size=SIZE).positions)
    assert lift(mirrored, size=SIZE).positions == pytest.approx(expected, abs=1e-3, nan_ok=True)


def test_training_exports_a_network_for_any_length(data, tmp_path, cli, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setenv("SINEWY_WEIGHTS", str(tmp_path))
    assert cli("train", "lift", "--data", data, "--work", tmp_path, "--effort", 0.0005).code == 0
    network = open_network(tmp_path / "lift.onnx")
    features = np.zeros((1, 5, network.get_inputs()[0].shape[2]), np.float32)
    assert network.run(None, {"features": features})[0].shape == (1, 5, 20, 3)
