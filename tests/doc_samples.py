"""The files that the manual's examples name, made from the research data."""

import shutil
from pathlib import Path

import numpy as np
from exercises import raw_emg
from footage import dancer, film

import sinewy
from sinewy.io.csv import write_channels
from sinewy.io.formats import read_log

COPIES = {
    "squat.mp4": "video/pose_squats.mp4",
    "squat2.mp4": "video/bodypose3d_sit_to_stand.mp4",
    "walk.trc": "formats/opensim_walk_yup_mm.trc",
    "walk.c3d": "formats/motonms_walking_emg_gaps.c3d",
    "dance.bvh": "formats/cmu_05_06_dance.bvh",
    "clips/walk.bvh": "formats/cmu_02_01_walk.bvh",
    "clips/day1/balance.trc": "formats/pose2sim_yup_m.trc",
}


def make_samples(data: Path, folder: Path):
    for name, source in COPIES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(data / source, folder / name)
    film(folder / "dance.mp4", dancer()[100:250])

    days = read_log(data / "sleeve/singlesj_clean.csv").groups("rawname")
    for name, day in (("day1.csv", "CZP_0_0"), ("day2.csv", "CZP_1_down1")):
        write_channels(folder / name, days[day].select("r1", "r2", "r3", "r4", "r5", "r6", "angle"))

    muscles, time = sinewy.estimate_muscles(folder / "squat.mp4"), np.arange(12_800) / 1000
    amplitude = np.column_stack(
        [np.interp(time, muscles.time, muscles[f"quadriceps_{side}"]) for side in "lr"]
    )
    write_channels(folder / "emg.csv", raw_emg(time, amplitude, ["Left VL", "Right VL"]))
    for number, name in enumerate(("s1/squat", "s1/lunge", "s2/squat", "s2/lunge")):
        (folder / "study" / name).parent.mkdir(parents=True, exist_ok=True)
        emg = raw_emg(time, amplitude * [1, 1 + number], ["Left VL", "Right VL"], seed=number)
        write_channels(folder / f"study/{name}.csv", emg)
