import numpy as np
import pytest
from exercises import exercise

from sinewy.core.skeleton import BODY
from sinewy.kinematics.geometry import UP
from sinewy.muscles.names import MUSCLES
from sinewy.render.body.panel import MuscleBody, body_poses, scale_colours
from sinewy.train.muscles.puppet import turn

STANDING = exercise("stand", seconds=0.1).positions[:1]
RESTING = np.zeros(len(MUSCLES))


def draw(positions, activation=RESTING):
    return MuscleBody(400, 480).draw(body_poses(np.zeros(1), positions), 0, activation).astype(int)


def lit(muscle):
    """Rows and columns that change when one muscle works."""
    return np.nonzero(np.abs(draw(STANDING, np.array(MUSCLES) == muscle) - draw(STANDING)).max(axis=2) > 60)


@pytest.mark.parametrize("muscle", MUSCLES)
def test_every_muscle_shows_on_its_own_face_and_side(muscle):
    _, columns = lit(muscle)
    behind = muscle.startswith(("hamstrings", "latissimus", "glutes", "calves", "triceps", "back"))
    own = columns[(columns >= 200) == behind]
    assert len(own) > 15
    if muscle.endswith("_l"):
        other = lit(f"{muscle[:-1]}r")[1]
        # Seen from the front, a person's left is on the picture's right.
        assert (own.mean() < other[(other >= 200) == behind].mean()) == behind


def test_muscles_lie_in_order_from_head_to_foot():
    rows = [
        lit(muscle)[0].mean()
        for muscle in ("deltoids_l", "abdominals", "glutes_l", "hamstrings_l", "calves_l")
    ]
    assert rows == sorted(rows)


def test_the_figure_faces_the_viewer_wherever_the_camera_was():
    elsewhere = turn(STANDING, UP, np.array(100.0)) + np.array([3, 1, -2])
    assert np.abs(draw(elsewhere) - draw(STANDING)).mean() < 0.2


def test_unseen_legs_fade_and_nobody_is_drawn_in_a_gap():
    legless = STANDING.copy()
    legless[:, BODY.index("knee_l", "knee_r", "ankle_l", "ankle_r")] = np.nan
    assert draw(legless)[280:340].min() > 225 > draw(STANDING)[280:340].min()
    assert draw(STANDING * np.nan)[:340].min() > 250


def test_the_scale_darkens_all_the_way():
    assert (np.diff(scale_colours(np.linspace(0, 1, 30)) @ [0.21, 0.72, 0.07]) < 0).all()
