"""Draws this folder's pictures from generated movement: `python docs/images/draw.py`. Needs Chromium."""

import io
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

import sinewy
from sinewy.app.server import serving
from sinewy.io.csv import write_channels
from sinewy.muscles.effort import busiest_groups, label
from sinewy.muscles.names import MUSCLES, columns
from sinewy.render.body.panel import scale_top
from sinewy.render.curves import LiveCurves
from sinewy.render.muscle_movie import body_panel
from sinewy.sensors.simulated import simulate_sleeve
from sinewy.train.muscles.exercises import perform

HERE = Path(__file__).parent


def exercise(legs, arms, seed):
    performed = perform(legs, arms, np.random.default_rng(seed), seconds=12, rate=30, held=False)
    return sinewy.Motion(np.arange(360) / 30, performed.positions)


def animation():
    """Three repetitions, from standing to standing, so that the loop has no seam."""
    whole = sinewy.estimate_muscles(exercise("squat", "front raise", 8), load=6)
    kept = slice(*np.searchsorted(whole.time, [whole.repetitions[0].start, whole.repetitions[3].start]))
    time = whole.time[kept] - whole.time[kept][0]
    motion = sinewy.Motion(time, whole.motion.positions[kept])
    muscles = sinewy.Signal(time, whole.values[kept], MUSCLES)
    groups = busiest_groups(muscles.values, 4)
    rows = {label(group).capitalize(): [MUSCLES[at] for at in columns(group)] for group in groups}
    body = body_panel(motion, muscles, (600, 480), top=scale_top(muscles.values))
    curves = LiveCurves(muscles, rows, (380, 480), "activation", (0, 1.05 * muscles.values.max()))
    frames = [Image.fromarray(np.hstack([body(at), curves(at)])) for at in np.arange(0, time[-1], 0.06)]
    small = {"quality": 85, "method": 4, "minimize_size": True}
    frames[0].save(HERE / "muscles.webp", save_all=True, append_images=frames[1:], duration=60, **small)


def sleeve_log(path, **slip):
    time = np.arange(1000) / 50
    angle = 70 - (55 + 8 * np.sin(0.9 * time)) * np.cos(2.6 * time + np.sin(0.5 * time))
    log = simulate_sleeve(time, angle, **slip)
    write_channels(path, sinewy.Signal(time, np.column_stack([log.values, angle]), (*log.names, "angle")))
    return path


def screenshots(page, address, folder):
    def recording(name, *movement):
        sinewy.convert(exercise(*movement), folder / name)
        return folder / name

    def settle():
        page.wait_for_timeout(300)
        page.wait_for_function("() => !document.querySelector('.busy:not([hidden])')")

    def open_files(view, files, place=0):
        page.goto(f"{address}#{view}")
        page.locator(f"[data-view={view}] .drop input").nth(place).set_input_files(files)
        settle()
        return page.locator(f"[data-view={view}]")

    def shoot(view, name, time):
        view.get_by_label("Time", exact=True).fill(time)
        page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        page.wait_for_timeout(1500)
        Image.open(io.BytesIO(page.screenshot())).save(HERE / f"page-{name}.webp", quality=88)

    squat = recording("squat.trc", "squat", "front raise", 8)
    view = open_files("muscles", squat)
    view.get_by_label("Effort of the quadriceps").fill("1.5")
    settle()
    shoot(view, "muscles", "5.0")
    half = recording("half-squat.trc", "half squat", "front raise", 8)
    shoot(open_files("compare", [squat, half]), "compare", "5.0")
    shoot(open_files("music", recording("workout.trc", "knee raise", "punch", 3)), "music", "4.4")
    view = open_files("sleeve", sleeve_log(folder / "simulated-monday.csv"))
    view.get_by_role("button", name="Fit").click()
    settle()
    open_files("sleeve", sleeve_log(folder / "simulated-tuesday.csv", turn=25, drift=20, seed=1), 1)
    view.locator(".card", has=page.locator(".verdict")).screenshot(path=folder / "card.png")
    Image.open(folder / "card.png").save(HERE / "page-sleeve.webp", quality=88)


if __name__ == "__main__":
    animation()
    with serving(0) as served, sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1240, "height": 880}, device_scale_factor=1.5)
        screenshots(tab, served.address, Path(scratch))
