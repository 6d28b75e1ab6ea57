import csv
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from dancing import dancer
from walker import filmed, walk

from sinewy import (
    Batch,
    Reading,
    SinewyError,
    convert,
    estimate_muscles,
    joint_angles,
    load_motion,
    run_batch,
)
from sinewy.core import progress
from sinewy.kinematics.layouts import BODY_25
from sinewy.workflows.batch_inputs import stems
from sinewy.workflows.batch_task import Task
from sinewy.workflows.batch_workers import on_cluster, on_cores

WALK, ONE = walk(), Batch(workers=1, format="npz")


def clips(folder, count, motion=WALK):
    convert(motion, [folder / "clips" / f"{number:02}.npz" for number in range(count)])
    return folder / "clips"


def statuses(report):
    return {row["input"]: row["status"] for row in report.rows}


def test_a_folder_with_a_bad_file_ends_in_one_table(cli, tmp_path):
    folder, out = clips(tmp_path, 1), tmp_path / "out"
    convert(WALK, folder / "day 2" / "=walk.trc")
    (folder / "bad.c3d").write_text("not motion")
    (folder / "notes.pdf").write_text("passed over")
    (folder / "posed").mkdir()
    for number, person in enumerate(filmed(WALK, BODY_25)):
        content = {"people": [{"pose_keypoints_2d": person.ravel().tolist()}]}
        (folder / "posed" / f"{number}_keypoints.json").write_text(json.dumps(content))

    result = cli("convert", folder, "-o", out, "--rate", 25, "--workers", 2)
    assert (result.code, result.err.count("\n")) == (1, 1)
    rows = list(csv.DictReader((out / "summary.csv").read_text().splitlines()))
    assert [(row["input"], row["status"], row["rate_hz"]) for row in rows] == [
        ("00.npz", "done", "50"),
        ("bad.c3d", "failed", ""),
        ("day 2/=walk.trc", "done", "50"),
        ("posed", "done", "25"),
    ]
    assert "not a C3D" in rows[1]["error"]
    np.testing.assert_allclose(load_motion(out / "day 2" / "=walk.csv").positions, WALK.positions, atol=1e-6)


def test_only_what_changed_is_done_again(tmp_path):
    folder = clips(tmp_path, 3)
    out = folder / "out"
    assert run_batch(convert, folder, out, batch=ONE).summary["done"] == 3
    convert(walk(10), folder / "00.npz")
    (out / "01.npz").unlink()
    assert statuses(run_batch(convert, folder, out, batch=ONE)) == {
        "00.npz": "done",
        "01.npz": "done",
        "02.npz": "skipped",
    }
    assert run_batch(convert, folder, out, batch=ONE, reading=Reading(height=1.5)).summary["done"] == 3


def test_the_table_holds_each_result_and_earlier_results_are_no_inputs(tmp_path):
    folder, one = clips(tmp_path, 1), Batch(workers=1)
    (row,) = run_batch(joint_angles, folder, folder / "angles", batch=one).rows
    assert row["highest_deg.knee_flexion_l"] == round(joint_angles(WALK)["knee_flexion_l"].max())
    (row,) = run_batch(estimate_muscles, folder, folder / "muscles", batch=one).rows
    assert row["peak.calves_r"] == estimate_muscles(WALK).summary["peak"]["calves_r"]


def test_a_format_needs_a_folder_which_may_have_a_dot(cli, tmp_path):
    clip = clips(tmp_path, 1) / "00.npz"
    assert "needs a folder" in cli("angles", clip, "--format", "png").err
    cli("angles", clip, "-o", tmp_path / "week 2.1")
    assert (tmp_path / "week 2.1" / "00.csv").exists()


def test_inputs_are_never_overwritten(cli, tmp_path):
    folder = clips(tmp_path, 2)
    with pytest.raises(SinewyError, match="never overwritten"):
        run_batch(convert, folder, folder, batch=ONE)
    assert "one folder" in cli("convert", folder, "-o", tmp_path / "all.csv").err


def test_outputs_never_share_a_name():
    names = ["a.trc", "A.c3d", "b.tar.gz", "summary.npz", "c.trc", "c.trc.npz", "sub/a.trc"]
    assert stems(names) == ["a.trc", "A.c3d", "b", "summary.npz", "c", "c.trc.npz", "sub/a"]


class Fatal:
    """An option that ends the process that receives it."""

    def __reduce__(self):
        return os._exit, (9,)


def test_an_input_that_kills_its_worker_fails_alone(tmp_path):
    source = clips(tmp_path, 1) / "00.npz"
    tasks = [
        Task("inspect", source, name, [], options, "", None)
        for name, options in (("a", {"x": Fatal()}), ("b", {}))
    ]
    assert {row["input"]: row["status"] for row in on_cores(tasks, 1)} == {"a": "failed", "b": "done"}
    assert not multiprocessing.active_children()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def assert_all_whole(out, count, frames):
    assert sorted(path.name for path in out.iterdir()) == [
        ".sinewy",
        *(f"{n:02}.csv" for n in range(count)),
        "summary.csv",
    ]
    assert {path.read_text().count("\n") for path in out.glob("[0-9]*.csv")} == {frames + 1}


@pytest.mark.skipif(sys.platform == "win32", reason="process groups")
def test_a_killed_run_is_taken_up_where_it_stopped(tmp_path):
    folder, out = clips(tmp_path, 30, walk(4000)), tmp_path / "out"
    command = [sys.executable, "-m", "sinewy", "convert", folder, "-o", out, "--workers", "1"]
    with subprocess.Popen(command, start_new_session=True) as process:
        wait_for(lambda: (out / "01.csv").exists() and any(out.glob(".sinewy-draft-*")))
        os.killpg(process.pid, signal.SIGKILL)
    options = {"reading": Reading(), "joints": False, "lift": False, "channels": False}
    summary = run_batch(convert, folder, out, batch=Batch(workers=1), **options).summary
    assert summary["skipped"] >= 1
    assert summary["done"] == 30 - summary["skipped"] > 0
    assert_all_whole(out, 30, 4000)


def test_a_scheduler_address_needs_a_port(tmp_path):
    pytest.importorskip("distributed")
    with pytest.raises(SinewyError, match="tcp://HOST:8786"):
        run_batch(convert, clips(tmp_path, 1), tmp_path / "out", batch=Batch(scheduler="127.0.0.1"))


def test_a_cluster_finishes_though_a_worker_is_killed(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    clips(tmp_path, 24, walk(3000))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "processes": False, "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=0, **settings) as cluster:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--nthreads=1",
        ]
        command += [
            "--no-nanny",
            "--no-dashboard",
            "--host=127.0.0.1",
            f"--local-directory={tmp_path / 'dask'}",
        ]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            wait_for(lambda: len(cluster.scheduler.workers) == 2)
            monkeypatch.chdir(tmp_path)
            with progress.listening(lambda _, done: done > 0.1 and workers[0].kill()):
                report = run_batch(convert, "clips", "out", batch=Batch(scheduler=cluster.scheduler_address))
            assert [worker.poll() is None for worker in workers] == [False, True]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert report.summary["done"] == 24
    assert_all_whole(Path("out"), 24, 3000)


def test_on_a_cluster_a_file_that_kills_its_worker_fails_alone(tmp_path):
    distributed = pytest.importorskip("distributed")

    def crash_on_one_file():
        import os
        import time
        from types import SimpleNamespace

        from sinewy.workflows import batch_task

        def call(job, source, outputs, options):
            time.sleep(0.2 if source.name == "bad" else 0.6)
            return os._exit(9) if source.name == "bad" else SimpleNamespace(summary={})

        batch_task.call = call

    tasks = [Task("inspect", Path(name), name, [], {}, "", None) for name in ("good", "bad")]
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    settings |= {"scheduler_kwargs": {"allowed_failures": 0, "dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **settings) as cluster:
        with distributed.Client(cluster) as client:
            client.register_worker_callbacks(crash_on_one_file)
        rows = list(on_cluster(tasks, cluster.scheduler_address))
    assert {row["input"]: "died" in row.get("error", "") for row in rows} == {"good": False, "bad": True}


@pytest.mark.parametrize("name", ["summary.csv", "00.csv"])
def test_a_users_own_file_is_replaced_only_on_request(tmp_path, name):
    folder, own = clips(tmp_path, 1), tmp_path / "out" / name
    own.parent.mkdir()
    own.write_text("my notes")
    with pytest.raises(SinewyError, match=f"{name} is there already"):
        run_batch(joint_angles, folder, own.parent)
    assert own.read_text() == "my notes"
    assert run_batch(joint_angles, folder, own.parent, batch=Batch(redo=True)).summary["done"] == 1


def test_another_jobs_results_are_not_replaced_but_may_share_the_folder(tmp_path):
    folder, out = clips(tmp_path, 1), tmp_path / "out"
    run_batch(joint_angles, folder, out)
    with pytest.raises(SinewyError, match=r"00\.csv is there already"):
        run_batch(estimate_muscles, folder, out)
    assert run_batch(estimate_muscles, folder, out, batch=Batch(format="sto")).summary["done"] == 1
    run_batch(estimate_muscles, folder, out, batch=Batch(redo=True))
    with pytest.raises(SinewyError, match=r"00\.csv is there already"):
        run_batch(joint_angles, folder, out)


def test_a_folder_run_replaces_its_own_variations(tmp_path):
    folder, out = clips(tmp_path, 1, dancer(seconds=4)), tmp_path / "out"
    for _ in range(2):
        assert run_batch("compose_music", folder, out, variations=2).summary["done"] == 1
        (out / "00.mid").unlink()
