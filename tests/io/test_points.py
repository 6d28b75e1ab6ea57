import numpy as np
import pytest
from walker import filmed, named, walk

from sinewy import Motion, Reading, SinewyError, Skeleton, load_motion
from sinewy.core.skeleton import BODY
from sinewy.io.formats import MOTION_WRITERS, read_motion
from sinewy.kinematics.geometry import mirror, stature
from sinewy.kinematics.layouts import BLAZEPOSE_33, COCO_17

WALK = walk()
XYZ = WALK.positions


def saved(folder, motion, extension=".csv", change=str):
    path = folder / f"walk{extension}"
    MOTION_WRITERS[extension](path, motion)
    path.write_text(change(path.read_text()))
    return path


def assert_walks(path, expected=XYZ, **options):
    np.testing.assert_allclose(load_motion(path, reading=Reading(**options)).positions, expected, atol=1e-5)


@pytest.mark.parametrize("extension", [".csv", ".trc"])
@pytest.mark.parametrize("scale", [1, 100, 1000])
@pytest.mark.parametrize(
    "axes", [XYZ, XYZ[..., [0, 2, 1]] * [1, -1, 1], XYZ * [1, -1, -1]], ids=["y", "z", "-y"]
)
def test_unit_and_vertical_come_from_the_body_whatever_the_header_says(tmp_path, extension, scale, axes):
    assert_walks(saved(tmp_path, named(WALK, scale * axes - 0.0), extension))


def test_metres_labelled_millimetres(tmp_path):
    assert_walks(saved(tmp_path, WALK, ".trc", lambda text: text.replace("\tm\t", "\tmm\t")))


def test_pixels_labelled_metres(tmp_path):
    pixels = np.pad(filmed(WALK, BODY)[..., :2], ((0, 0), (0, 0), (0, 1)))
    motion = load_motion(saved(tmp_path, named(WALK, pixels), ".trc"))
    assert (motion.unit, motion.dims) == ("px", 2)
    np.testing.assert_allclose(motion["knee_l"], pixels[:, BODY.index("knee_l")[0], :2], rtol=1e-6)


def test_left_handed_axes(tmp_path):
    assert_walks(saved(tmp_path, named(WALK, XYZ * [-1, 1, 1])))


def test_someone_lying_on_the_floor_is_not_stood_up(tmp_path):
    lying = np.stack([XYZ[..., 2], XYZ[..., 0] - WALK["pelvis"][:, :1] + 0.3, XYZ[..., 1] + 1], axis=-1)
    lying[..., 1] -= np.nanmin(lying[..., 1], axis=1, keepdims=True)
    assert_walks(saved(tmp_path, Motion(WALK.time, lying)), lying)
    with pytest.raises(SinewyError, match="--up"):
        load_motion(saved(tmp_path, named(WALK, lying)))
    assert_walks(saved(tmp_path, named(WALK, lying)), lying, up="y")


def test_unit_height_and_mirror_options(tmp_path):
    assert_walks(saved(tmp_path, named(WALK, XYZ / 0.0254)), unit="in")
    assert_walks(saved(tmp_path, WALK), mirror(XYZ), mirrored=True)
    assert_walks(saved(tmp_path, WALK), XYZ * 1.5 / stature(XYZ), height=1.5)


@pytest.mark.parametrize("gap", ["0", "", "NaN", "9999999"])
def test_gaps_however_they_are_stored(tmp_path, gap):
    positions = XYZ.copy()
    positions[5:9, [8, -1]] = np.nan
    assert_walks(
        saved(tmp_path, named(WALK, positions), ".trc", lambda text: text.replace("NaN", gap)), positions
    )


def test_trc_keeps_its_clock_and_drops_a_half_written_row(tmp_path):
    late = Motion(WALK.time + 7, XYZ)
    motion = read_motion(saved(tmp_path, late, ".trc", lambda text: text[:-200]))
    np.testing.assert_allclose(motion.time, late.time[:-1])


def test_subject_prefixes_and_two_people(tmp_path):
    ann, bob = named(WALK, prefix="Ann:"), named(WALK, XYZ + np.array([1, 0, 0]), prefix="Bob:")
    both = Skeleton("two", ann.skeleton.joints + bob.skeleton.joints)
    path = saved(tmp_path, Motion(WALK.time, np.hstack([ann.positions, bob.positions]), both), ".trc")
    assert_walks(path)
    assert_walks(path, bob.positions, person=2)
    with pytest.raises(SinewyError, match="shows only 2"):
        load_motion(path, reading=Reading(person=3))


def test_map_names_any_marker(tmp_path):
    path = saved(
        tmp_path, Motion(WALK.time, XYZ, Skeleton("mine", tuple(f"M{i}" for i in range(20)))), ".trc"
    )
    with pytest.raises(SinewyError, match="--map"):
        load_motion(path)
    (tmp_path / "map.txt").write_text("# legs\nhip_l = M7\nknee_l = M8 + M9\n")
    for given in ("hip_l=M7,knee_l=M8+M9", str(tmp_path / "map.txt")):
        motion = load_motion(path, reading=Reading(map=given))
        np.testing.assert_allclose(motion["knee_l"], XYZ[:, 8:10].mean(axis=1), atol=1e-5)
    with pytest.raises(SinewyError, match="'M99', which is not among"):
        load_motion(path, reading=Reading(map="hip_l=M99"))


def table(path, header, values):
    path.write_text(header + "\n" + "\n".join(",".join(map(str, row)) for row in values) + "\n")
    return path


def test_mediapipe_needs_the_pictures_size(tmp_path):
    pixels = filmed(WALK, BLAZEPOSE_33)
    header = ",".join(f"{axis}{index}" for index in range(33) for axis in "xyv")
    path = table(tmp_path / "mp.csv", header, (pixels / [1280, 720, 1]).reshape(len(WALK), -1))
    with pytest.raises(SinewyError, match="--picture"):
        load_motion(path, reading=Reading(rate=50))
    motion = load_motion(path, reading=Reading(rate=50, picture="1280x720"))
    np.testing.assert_allclose(motion["knee_r"], pixels[:, 26, :2])


def test_deeplabcut_drops_unlikely_points(tmp_path):
    pixels = filmed(WALK, COCO_17)
    pixels[3, 13, 2] = 0.2
    parts = ",".join(joint for joint in COCO_17.joints for _ in range(3))
    header = f"scorer{',DLC_1' * 51}\nbodyparts,{parts}\ncoords{',x,y,likelihood' * 17}"
    rows = np.column_stack([np.arange(len(WALK)), pixels.reshape(len(WALK), -1)])
    motion = load_motion(table(tmp_path / "dlc.csv", header, rows), reading=Reading(rate=50))
    pixels[3, 13] = np.nan
    np.testing.assert_allclose(motion["knee_l"], pixels[:, 13, :2])


@pytest.mark.parametrize("form", ["{} ({})", "{}[{}]"])
def test_axes_in_brackets(tmp_path, form):
    header = ",".join(["time", *(form.format(joint, axis) for joint in BODY.joints for axis in "XYZ")])
    assert_walks(table(tmp_path / "a.csv", header, np.column_stack([WALK.time, XYZ.reshape(40, -1)])))


def test_vicon_trajectories(tmp_path):
    names = ",,,".join(f"Ann:{joint}" for joint in BODY.joints)
    header = f"Trajectories\n50\n,,{names},,\nFrame,Sub Frame{',X,Y,Z' * 20}\n,{',mm' * 60}"
    rows = np.column_stack([np.arange(40) + 100, np.zeros(40), 1000 * XYZ.reshape(40, -1)])
    path = table(tmp_path / "vicon.csv", header, rows)
    assert_walks(path)
    assert load_motion(path).rate == pytest.approx(50)


def test_arrays_of_pixels_with_scores(tmp_path):
    pixels = filmed(WALK, COCO_17)
    np.save(tmp_path / "a.npy", pixels)
    motion = load_motion(tmp_path / "a.npy", reading=Reading(rate=50, skeleton="COCO_17"))
    assert (motion.unit, motion.confidence.max()) == ("px", 0.9)
    np.testing.assert_allclose(motion["wrist_r"], pixels[:, 10, :2])
    mirrored = load_motion(tmp_path / "a.npy", reading=Reading(rate=50, mirrored=True, picture="1280x720"))
    np.testing.assert_allclose(mirrored["wrist_l"], pixels[:, 10, :2] * [-1, 1] + [1280, 0])
    with pytest.raises(SinewyError, match="17 joints, but smpl has 24"):
        load_motion(tmp_path / "a.npy", reading=Reading(rate=50, skeleton="smpl"))
