from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sleeves import changed, error, fitted, flexions, saved, worn

from sinewy import Motion, Reading, Signal, SinewyError, adapt_sleeve, fit_sleeve, run_sleeve
from sinewy.core.skeleton import BODY
from sinewy.io.formats import read_signal
from sinewy.sensors.recording import prepare
from sinewy.sensors.sleeve import labelled_pieces
from sinewy.workflows.sleeve_demo import demo_sleeve


def arm(time, flexion):
    """A motion in which only the right arm is seen."""
    positions = np.full((len(time), len(BODY.joints), 3), np.nan)
    bend = np.radians(flexion)
    wrist = [0, 1.1, 0] + 0.25 * np.column_stack([0 * bend, -np.cos(bend), np.sin(bend)])
    for joint, place in (("shoulder_r", [0, 1.4, 0]), ("elbow_r", [0, 1.1, 0]), ("wrist_r", wrist)):
        positions[:, BODY.joints.index(joint)] = place
    return Motion(time, positions, BODY)


def test_angles_come_back_in_the_labels_convention_from_one_falling_channel():
    def inner(log):
        return Signal(
            log.time, np.column_stack([5 - log["r3"] / 200, 180 - log["angle"]]), ("volts", "angle")
        )

    sleeve = fit_sleeve(inner(worn(seed=0)))
    assert error(run_sleeve(sleeve, inner(worn())), inner(worn())) < 4


def test_poses_held_still_are_enough_to_fit():
    sleeve = fit_sleeve(
        [worn(low=pose, high=pose, seconds=2, seed=pose) for pose in range(5, 140, 26)], channels="r1,r3,r4"
    )
    assert error(run_sleeve(sleeve, worn()), worn()) < 9


def test_windows_never_span_a_gap_in_time_or_in_the_labels():
    log = worn()
    time = log.time + 5 * (log.time >= 10)
    labels = np.where((log.time > 4) & (log.time < 6), np.nan, log["angle"])
    pieces = labelled_pieces(prepare(replace(log, time=time).select("r3")), labels)
    assert [len(piece.angles) for piece in pieces] == [201, 200, 500]


@pytest.mark.parametrize("rate", [12, 50, 333])
def test_each_row_gets_an_angle_and_a_long_gap_stays_empty(rate):
    log = worn(rate=rate)
    gap = (log.time > 5) & (log.time < 7)
    result = run_sleeve(fitted(), replace(log, values=np.where(gap[:, None], np.nan, log.values)))
    assert np.array_equal(result.time, log.time)
    assert np.array_equal(np.isnan(result["angle"]), gap)
    assert np.nanmean(np.abs(result["angle"] - log["angle"])) < 3.5


def test_a_video_gives_the_labels():
    time, flexion = flexions(18, rate=30, seed=0)
    motion = arm(time + 3.3, np.random.default_rng(0).normal(flexion, 4))
    sleeve = fit_sleeve(worn(seed=0).select("r2", "r3", "r4"), video=motion, joint="elbow_r")
    assert sleeve.summary["video_offset_s"] == pytest.approx(3.3, abs=0.07)
    assert error(run_sleeve(sleeve, worn()), worn()) < 7  # aligning also takes out the fabric's lag


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        (worn(), {"channels": "r1,r9"}, "no column 'r9'"),
        (worn(), {"channels": "r1,ANGLE"}, "cannot be a channel"),
        (worn(), {"channels": "r1,R1"}, "distinct"),
        (worn(), {"angle": "knee"}, "no column 'knee'"),
        (worn(), {"method": "best"}, "default or paper"),
        (worn(), {"joint": "elbow_r"}, "go together"),
        (worn(), {"group": "r1"}, "does not name recordings"),
        (worn(seconds=2), {}, "at least 3 s"),
        (changed(worn(), "angle", np.radians(worn()["angle"])), {}, "in degrees"),
        (changed(worn(), "angle", 70 + 60 * np.sin(11 * worn().time)), {}, "do not follow"),
        (worn(), {"video": arm(*flexions()), "joint": "neck"}, "--joint is one of"),
        (worn(), {"video": arm(*flexions()), "joint": "knee_l"}, "does not show"),
    ],
)
def test_what_cannot_be_fitted_is_refused(log, options, message):
    with pytest.raises(SinewyError, match=message):
        fit_sleeve(log, **options)


def test_a_model_of_the_first_release_still_gives_its_angles():
    stored = Path(__file__).with_name("format1.sleeve")
    log = worn(turn=25, drift=30, noise=0)
    assert run_sleeve(stored, log, adapt=False)["angle"][10:50:10] == pytest.approx(
        [17.19, 47.94, 89.73, 121.96], abs=0.01
    )
    assert error(run_sleeve(stored, worn()), worn()) < 3


def test_the_commands_from_log_to_firmware(cli, tmp_path):
    days = [worn(seed=0), worn(turn=-15, seed=3)]
    rows = [f"{'ab'[day]},{','.join(map(str, row))},7" for day in (0, 1) for row in days[day].values]
    (tmp_path / "day1.csv").write_text("\n".join(["take,r1,r2,r3,r4,r5,r6,elbow,tag", *rows]) + "\n")
    model, adapted, angles = (tmp_path / name for name in ("s.sleeve", "t.sleeve", "a.csv"))
    options = ("--angle", "elbow", "--group", "take", "--rate", 50, "--json")
    summary = cli("sensor", "fit", tmp_path / "day1.csv", *options, "-o", model).json
    assert (summary["recordings"], summary["channels"]) == (2, list(fitted().channels))

    today, bare = worn(turn=20, drift=40), tmp_path / "bare.txt"
    np.savetxt(bare, today.values[:, :6], "%d", ",")
    assert cli("sensor", "adapt", model, bare, "-o", adapted, "--json").json["verdict"] == "applied"
    assert cli("sensor", "run", adapted, bare, "--no-adapt", "-o", angles).code == 0
    assert angles.read_text().startswith("time,angle\n")
    assert error(read_signal(angles), today) < 9
    assert cli("sensor", "export", adapted, "-o", tmp_path / "s.h").code == 0

    grouped = cli("sensor", "run", model, tmp_path / "day1.csv", "--group", "take", "--json").json
    assert [(row["recording"], row["error_deg"] < 3) for row in grouped["recordings"]] == [
        ("a", True),
        ("b", True),
    ]
    assert "never overwritten" in cli("sensor", "adapt", model, bare, "-o", model).err
    assert "the model comes first" in cli("sensor", "run", bare, model).err

    several = cli("sensor", "run", model, bare, tmp_path / "day1.csv", "-o", tmp_path / "out", "--workers", 1)
    assert several.code == 0
    assert error(read_signal(tmp_path / "out" / "bare.csv"), today) < 9


def test_the_report_counts_repetitions_and_keeps_text_as_text(tmp_path):
    log = saved(worn(drift=40, seconds=12), tmp_path / "<b>$x_$.csv")
    summary = adapt_sleeve(fitted(), log, [tmp_path / "r.html", tmp_path / "r.png"]).summary
    assert summary["repetitions"] in (5, 6)
    assert summary["range_of_motion_deg"] == pytest.approx(130, abs=13)
    page = (tmp_path / "r.html").read_text()
    assert "&lt;b&gt;" in page
    assert "<b>" not in page


def test_the_demo_says_that_it_is_simulated(tmp_path):
    summary = demo_sleeve(arm(*flexions(40, rate=25)), tmp_path)
    assert summary["error_deg"] < summary["error_unadapted_deg"] / 2
    assert any("simulated" in note for note in summary["notes"])
    assert all("simulated" in name and (tmp_path / name).exists() for name in summary["files"])


def as_lines(path, log, *names, timer=False, stamp=False):
    """A log with no header, as a sketch prints it."""
    lines = []
    for time, row in zip(log.time, log.select(*names).values, strict=True):
        cells = [str(3000 + round(1000 * time))] * timer + [f"{value:.2f}" for value in row]
        lines.append(f"12:00:{time:06.3f} -> " * stamp + ",".join(cells) + "\n")
    path.write_text("".join(lines))
    return path


@pytest.fixture(scope="module")
def headerless_model(tmp_path_factory):
    log = as_lines(tmp_path_factory.mktemp("fit") / "fit.txt", worn(seed=0), "r3", "r4", "angle", timer=True)
    return fit_sleeve(log, angle="4")


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("stamp", [False, True])
@pytest.mark.parametrize("timer", [False, True])
def test_columns_without_a_header_are_found_whatever_clocks_come_first(
    headerless_model, tmp_path, timer, stamp, labelled
):
    log = as_lines(tmp_path / "log.txt", worn(), "r3", "r4", *["angle"] * labelled, timer=timer, stamp=stamp)
    angles = run_sleeve(headerless_model, log)
    assert error(angles, worn()) < 4
    assert angles.summary.get("error_deg") == (
        pytest.approx(error(angles, worn()), abs=0.1) if labelled else None
    )


def test_a_timer_without_a_header_sets_the_rate_and_an_assumed_rate_is_noted(headerless_model, tmp_path):
    slow = replace(worn(), time=worn().time[::5], values=worn().values[::5])
    timed = run_sleeve(headerless_model, as_lines(tmp_path / "timed.txt", slow, "r3", "r4", timer=True))
    assert timed.duration == pytest.approx(slow.duration)
    bare = run_sleeve(headerless_model, as_lines(tmp_path / "bare.txt", slow, "r3", "r4"))
    assert any("taken as 50 Hz" in note for note in bare.summary["notes"])


@pytest.mark.parametrize("row", [0, 1, -2, -1])
def test_a_cut_line_at_either_end_does_not_cost_the_channel(row):
    log = worn()
    values = log.values.copy()
    values[row, log.names.index("r3")] = 9
    angles = run_sleeve(fitted(), replace(log, values=values))
    assert not angles.summary["left_out"]
    assert np.max(np.abs(angles["angle"] - run_sleeve(fitted(), log)["angle"])) < 4


def test_a_sleeve_wired_the_other_way_round_is_not_trusted(data):
    first, second = (read_signal(data / f"sleeve/participant2_{n}.csv", Reading(rate=50)) for n in (1, 2))
    sleeve = fit_sleeve(first, channels="r1,r6")
    readings = second.select("r1", "r6")
    summary = run_sleeve(sleeve, replace(readings, values=1023 - readings.values)).summary
    assert not summary["quality"]["trusted"]
    assert any("rewired" in note for note in summary["notes"])
    assert run_sleeve(sleeve, readings).summary["quality"]["trusted"]
