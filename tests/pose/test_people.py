"""Staying on one person."""

import numpy as np
import pytest
from footage import RATE, cut_out, dancer, film, stage

import sinewy
from sinewy.core.skeleton import BODY
from sinewy.pose.sides import unswap

ROOM = (900, 500)
RED = (170, 20, 20)


def follow(path, person=None):
    """The x of the tracked person's hips in each frame."""
    return sinewy.track_pose(path, reading=sinewy.Reading(person=person)).pixels[:, 0, 0]


def assert_follows(x, route, least_seen):
    assert np.nanmax(np.abs(x - route)) < 60
    assert np.isfinite(x).mean() >= least_seen


@pytest.mark.parametrize("shirt", [RED, (45, 45, 45)])
def test_two_people_crossing(tmp_path, shirt):
    route = np.linspace(170, 730, 4 * RATE)
    frames = [
        stage(ROOM, (cut_out(dancer()[i], shirt, 0.8), 900 - x, 20), (cut_out(dancer()[i + 100]), x, 0))
        for i, x in enumerate(route)
    ]
    path = film(tmp_path / "crossing.mp4", frames)
    assert_follows(follow(path), route, 1)
    behind = follow(path, person=2)
    assert_follows(behind, 900 - route, 0.7)
    assert np.isfinite(behind[-RATE:]).all()


def test_they_are_found_again_and_a_bystander_does_not_stand_in(tmp_path):
    bystander = (cut_out(dancer()[0], RED, 0.7), 720, 30)
    route = np.r_[np.full(40, 250), np.full(40, np.nan), np.full(40, 420)]
    frames = [
        stage(ROOM, bystander, *([] if np.isnan(x) else [(cut_out(dancer()[i]), x, 0)]))
        for i, x in enumerate(route)
    ]
    motion = sinewy.track_pose(film(tmp_path / "return.mp4", frames))
    assert_follows(motion.pixels[:, 0, 0], route, 0.64)
    assert not motion.seen[40:80].any()
    assert motion.summary["quality"]["gaps_s"] == [pytest.approx([1.6, 3.16], abs=0.15)]


def test_the_most_prominent_wins_though_a_bystander_came_first(tmp_path):
    bystander = (cut_out(dancer()[0], RED, 0.6), 720, 30)
    frames = [stage(ROOM, bystander, *([(cut_out(dancer()[i]), 400, 0)] * (i >= 15))) for i in range(75)]
    path = film(tmp_path / "late.mp4", frames)
    assert_follows(follow(path), 400, 0.75)
    with pytest.raises(sinewy.SinewyError, match=r"no person 3 in late\.mp4: 2 found"):
        follow(path, person=3)


def test_a_change_of_light_does_not_lose_them(tmp_path):
    frames = [
        frame if i < 25 else (frame * 0.6 + (100, 50, 0)).astype(np.uint8)
        for i, frame in enumerate(dancer()[:50])
    ]
    assert np.isfinite(follow(film(tmp_path / "lights.mp4", frames))).all()


def test_swapped_legs_are_put_back_and_crossing_legs_are_not():
    time = np.arange(90) / 30
    samples = np.zeros((90, len(BODY.joints), 6))
    for side, sign in (("l", 1), ("r", -1)):
        for joint, down, swing in (
            ("hip", 50, 0),
            ("knee", 92, 18),
            ("ankle", 134, 35),
            ("heel", 138, 35),
            ("toe", 140, 35),
        ):
            (index,) = BODY.index(f"{joint}_{side}")
            samples[:, index, 0], samples[:, index, 1] = sign * swing * np.sin(2 * np.pi * time), down
    samples[:, 0, 1] = 50
    legs = BODY.index(*(f"{joint}_{side}" for joint in ("knee", "ankle", "heel", "toe") for side in "lr"))
    faulty = samples.copy()
    faulty[35:39, legs] = samples[35:39][:, BODY.mirror_order][:, legs]
    assert np.array_equal(unswap(time, samples), samples)
    assert np.array_equal(unswap(time, faulty), samples)


def test_a_back_taken_for_a_front_does_not_flicker(data):
    pixels = sinewy.track_pose(data / "video/pose2sim_single_cam02.mp4").pixels
    for joint in ("shoulder", "wrist"):
        left, right = BODY.index(f"{joint}_l", f"{joint}_r")
        assert (pixels[:, left, 0] - pixels[:, right, 0] > 80).all()


def test_a_hidden_face_does_not_turn_the_dancer_round(tmp_path):
    hips = sinewy.track_pose(film(tmp_path / "arms up.mp4", dancer()[175:232])).pixels[
        :, BODY.index("hip_l", "hip_r"), 0
    ]
    assert (hips[:, 0] > hips[:, 1]).all()
