"""The same two seconds of dance, as different phones would save them."""

import numpy as np
import pytest
from footage import RATE, SIZE, cut_out, dancer, film, stage
from PIL import Image

import sinewy
from sinewy.core.skeleton import BODY
from sinewy.io.video import Video
from sinewy.kinematics.geometry import length, stature
from sinewy.pose.repeats import without_repeats
from sinewy.workflows import video_pass

CLIP = slice(200, 250)
BODY_PIXELS = 370


@pytest.fixture(scope="module")
def plain_video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("plain") / "plain.mp4", dancer()[CLIP])


@pytest.fixture(scope="module")
def plain(plain_video):
    return sinewy.track_pose(plain_video)


def assert_same_place(pixels, expected):
    assert np.median(length(pixels - expected)) < 0.012 * BODY_PIXELS


def test_a_track_is_a_standing_body_with_constant_bones(plain):
    assert plain.time == pytest.approx(np.arange(50) / RATE)
    assert plain.seen.all()
    assert 1.4 < np.median(plain["head"][:, 1]) < 1.8
    assert abs(np.median(plain["toe_l"][:, 1])) < 0.1
    assert np.median(plain["hip_l"][:, 0] - plain["hip_r"][:, 0]) > 0.05, (
        "she faces the camera, so left is +x"
    )
    for parent, child in BODY.bones:
        assert np.ptp(length(plain[parent] - plain[child])) < 1e-6


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_rotation_tags(tmp_path, plain, quarter_turns):
    stored = [np.rot90(frame, -quarter_turns) for frame in dancer()[CLIP]]
    motion = sinewy.track_pose(film(tmp_path / "turned.mp4", stored, rotation=90 * quarter_turns))
    assert_same_place(motion.pixels, plain.pixels)


def test_ten_bit_hevc(tmp_path, plain):
    motion = sinewy.track_pose(
        film(tmp_path / "hdr.MOV", dancer()[CLIP], codec="libx265", pixels="yuv420p10le")
    )
    assert_same_place(motion.pixels, plain.pixels)


def test_odd_sizes(tmp_path, plain):
    motion = sinewy.track_pose(
        film(tmp_path / "odd.mkv", [f[:495, :509] for f in dancer()[CLIP]], pixels="yuv444p")
    )
    assert_same_place(motion.pixels, plain.pixels)


def test_4k_gives_4k_pixels(tmp_path, plain):
    frames = (
        np.pad(f.repeat(4, 0).repeat(4, 1), ((0, 176), (896, 896), (0, 0)), "edge")
        for f in dancer()[CLIP][:9]
    )
    motion = sinewy.track_pose(film(tmp_path / "4k.mp4", frames))
    assert_same_place((motion.pixels - [896, 0]) / 4, plain.pixels[:9])


def test_240_frames_a_second_all_get_a_pose(tmp_path, plain):
    times = np.arange(239) / 240
    shown = (times * RATE).round().astype(int)
    motion = sinewy.track_pose(film(tmp_path / "slow.mp4", [dancer()[CLIP][i] for i in shown], times))
    assert motion.time == pytest.approx(times)
    assert motion.seen.all()
    assert_same_place(motion.pixels, plain.pixels[shown])


def test_variable_frame_rate(tmp_path, plain):
    kept = np.r_[0:15, 15:35:3, 35:50]
    motion = sinewy.track_pose(film(tmp_path / "vfr.mp4", [dancer()[CLIP][i] for i in kept], kept / RATE))
    assert motion.time == pytest.approx(kept / RATE)
    assert_same_place(motion.pixels, plain.pixels[kept])


def test_a_file_cut_short_gives_what_it_has_and_says_so(tmp_path, plain):
    path = film(tmp_path / "cut.mp4", dancer()[CLIP], movflags="faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    motion = sinewy.track_pose(path)
    assert 10 < len(motion) < 40
    assert_same_place(motion.pixels, plain.pixels[: len(motion)])
    assert "cut short" in " ".join(motion.summary["notes"])


def test_a_selfie_keeps_the_persons_own_left(tmp_path, plain):
    selfie = film(tmp_path / "selfie.mp4", [frame[:, ::-1] for frame in dancer()[CLIP]])
    motion = sinewy.track_pose(selfie, reading=sinewy.Reading(mirrored=True))
    assert_same_place(motion.pixels * [-1, 1] + [SIZE[0], 0], plain.pixels)
    assert np.median(length(motion.positions - plain.positions)) < 0.04


def test_height_sets_the_scale(plain_video):
    motion = sinewy.track_pose(plain_video, reading=sinewy.Reading(height=1.95))
    assert stature(motion.positions) == pytest.approx(1.95)


@pytest.mark.parametrize("degrees", [-25, 12])
def test_a_tilted_camera_still_finds_the_vertical(tmp_path, plain, degrees):
    frames = [
        np.asarray(Image.fromarray(f).rotate(degrees, expand=True).crop((0, 0, 580, 620)))
        for f in dancer()[CLIP]
    ]
    motion = sinewy.track_pose(film(tmp_path / "tilted.mp4", frames))

    def lean(body):
        axis = (body["neck"] - (body["ankle_l"] + body["ankle_r"]) / 2).mean(axis=0)
        return np.degrees(np.arctan2(axis[0], axis[1]))

    assert lean(motion) == pytest.approx(lean(plain), abs=4)


def test_a_jump_is_recovered_from_the_picture(tmp_path):
    standing = cut_out(dancer()[20])
    rise = 70 * np.sin(np.linspace(-np.pi, 2 * np.pi, 45)).clip(0)
    motion = sinewy.track_pose(
        film(tmp_path / "jump.mp4", [stage((512, 600), (standing, 256, up)) for up in rise])
    )
    hips = motion["pelvis"][:, 1]
    assert hips.max() - hips[0] == pytest.approx(70 / BODY_PIXELS * 1.7, rel=0.2)


@pytest.mark.parametrize("rows", [290, 380])
def test_legs_out_of_frame_are_empty_and_explained(tmp_path, rows):
    angles = sinewy.joint_angles(film(tmp_path / "top.mp4", [frame[:rows] for frame in dancer()[:50]]))
    assert np.isnan(angles["knee_flexion_l"]).all()
    assert "legs are out of frame" in " ".join(angles.summary["notes"])
    assert rows < 300 or np.isfinite(angles["elbow_flexion_l"]).mean() > 0.9


@pytest.mark.parametrize("scene", ["grey", "noise", "backdrop", "legs"])
def test_nobody_in_view_is_an_error_and_writes_nothing(tmp_path, cli, scene):
    picture = {
        "grey": stage(SIZE),
        "noise": np.random.default_rng(0).integers(0, 255, (240, 320, 3), np.uint8),
        "legs": dancer()[0][290:],
        "backdrop": dancer()[0][:100],
    }[scene]
    result = cli("pose", film(tmp_path / "empty.mp4", [picture] * 12), "-o", tmp_path / "m.npz")
    assert (result.code, result.err) == (
        1,
        "sinewy: nobody is in view in empty.mp4; head and shoulders must show\n",
    )
    assert not (tmp_path / "m.npz").exists()


def test_a_single_frame(tmp_path):
    assert sinewy.joint_angles(film(tmp_path / "one.mp4", dancer()[:1]))["knee_flexion_l"][0] < 25


def test_a_copy_is_served_from_the_cache(tmp_path, plain_video, plain, monkeypatch):
    monkeypatch.delattr("sinewy.workflows.video_pass.track_afresh")
    copy = tmp_path / "another name.mp4"
    copy.write_bytes(plain_video.read_bytes())
    assert np.array_equal(sinewy.track_pose(copy).positions, plain.positions)


def test_frames_that_an_editor_repeated_do_not_read_as_jerks(tmp_path, monkeypatch):
    video = film(tmp_path / "repeated.mp4", np.repeat(dancer()[200:280:4], 4, axis=0))
    smooth = video_pass.track_afresh(video, sinewy.Reading())
    monkeypatch.setattr(video_pass, "without_repeats", iter)
    jerky = video_pass.track_afresh(video, sinewy.Reading())
    assert len(smooth) == 80 and smooth.seen.all()
    ours, theirs = (length(np.diff(motion.pixels, 2, axis=0)).mean() for motion in (smooth, jerky))
    assert ours < 0.8 * theirs


@pytest.mark.parametrize(
    ("levels", "kept"),
    [
        ([0, 0, 50, 51, 100, 100], [0, 2, 4, 5]),
        ([0, 12, 16, 20, 24, 28], [0, 1, 2, 3, 4, 5]),
        ([50] * 10, [0, 7, 8, 9]),
    ],
)
def test_repeats_are_passed_over_but_faint_movement_and_stillness_are_not(tmp_path, levels, kept):
    frames = [np.full((32, 32, 3), level, np.uint8) for level in levels]
    with Video(film(tmp_path / "v.mp4", frames)) as video:
        assert [round(picture.time * RATE) for picture in without_repeats(video.pictures())] == kept
