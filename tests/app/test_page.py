"""Each flow, in a real browser."""

import base64
import io
import re
import subprocess
import sys
import zipfile
from threading import Event

import av
import numpy as np
import pandas as pd
import pytest
from dancing import dancer
from exercises import exercise
from footage import dancer as dancer_frames
from footage import film
from playwright.sync_api import expect
from sleeves import saved, worn

import sinewy
from sinewy.app import muscles, recordings, sleeve
from sinewy.core import progress
from sinewy.core.signal import Signal

FOCUSED = "document.activeElement.ariaLabel ?? document.activeElement.textContent"


def open_view(page, name):
    page.get_by_role("link", name=name).click()
    view = page.locator(f"[data-view={name.lower()}]")
    expect(view).to_be_visible()
    return view


def choose(view, *paths, place=0):
    view.locator(".drop input[type=file]").nth(place).set_input_files(paths)


def press(view, name):
    view.get_by_role("button", name=name, exact=True).click()


def fact(view, name):
    return view.locator(".facts div").filter(has=view.page.get_by_text(name, exact=True)).locator("dd")


def download(view, item, menu="Download"):
    view.get_by_text(menu, exact=True).click()
    with view.page.expect_download() as started:
        press(view, item)
    return started.value.suggested_filename, started.value.path().read_bytes()


def shown_body(view, place=0, time=None):
    """The pixels of a body's picture, once it is that of `time`."""
    image = view.locator(".body img").nth(place)
    expect(image).to_have_attribute("src", re.compile("" if time is None else f"time={time:.3f}"))
    return image.evaluate(
        """async (image) => {
            await image.decode();
            const pen = new OffscreenCanvas(95, 80).getContext("2d");
            pen.drawImage(image, 0, 0, 95, 80);
            return [...pen.getImageData(0, 0, 95, 80).data];
        }"""
    )


def test_a_dropped_motion_shows_what_the_workflow_gives(page, samples):
    view, expected = open_view(page, "Muscles"), sinewy.estimate_muscles(samples.squat)
    dropped = page.evaluate_handle(
        """(text) => {
            const data = new DataTransfer();
            data.items.add(new File([atob(text)], "squat.trc"));
            return data;
        }""",
        base64.b64encode(samples.squat.read_bytes()).decode(),
    )
    view.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(fact(view, "Repetitions")).to_have_text(str(len(expected.repetitions)))
    expect(view.get_by_role("group", name="Repetitions").locator("tbody tr")).to_have_count(2)
    standing = shown_body(view, time=0)

    press(view, "Show repetition 1")
    deepest = expected.repetitions[0].peak
    value = np.interp(deepest, expected.time, expected["quadriceps_l"])
    expect(view.locator(".lane", has_text="Quadriceps")).to_contain_text(f"L {value:.2f}")
    assert shown_body(view, time=deepest) != standing

    track = view.locator(".track")
    track.click(position={"x": track.bounding_box()["width"] / 2, "y": 60})
    assert float(view.get_by_label("Time", exact=True).input_value()) == pytest.approx(6, abs=0.1)

    name, table = download(view, "Table (CSV)")
    assert name == "squat-muscles.csv"
    assert np.allclose(pd.read_csv(io.BytesIO(table))["quadriceps_l"], expected["quadriceps_l"], atol=1e-3)

    press(view, "Settings")
    view.locator("[name=load]").fill("40")
    press(view, "Apply")
    peak = sinewy.estimate_muscles(samples.squat, load=40).summary["peak"]["quadriceps_l"]
    expect(fact(view, "Settings")).to_have_text("load 40, load at hands")
    assert peak > expected.summary["peak"]["quadriceps_l"]
    expect(view.get_by_role("group", name="Peak and effort")).to_contain_text(f"Left quadriceps{peak:.2f}")


def test_a_slider_redraws_the_recommended_motion(page, samples, monkeypatch):
    monkeypatch.setattr(muscles, "_QUICK_FRAMES", 120)  # so that a stretch comes first, and then the whole
    view = open_view(page, "Muscles")
    choose(view, samples.squat)
    view.get_by_label("Time", exact=True).fill("3.5")
    view.get_by_label("Work harder or less").select_option("Left only")
    view.get_by_label("Effort of the quadriceps").fill("2")
    edit = sinewy.edit_motion(samples.squat, scale={"quadriceps_l": 2})
    (row,) = edit.summary["mean_activation"]
    cells = view.get_by_role("group", name="Recommended motion").locator("tbody tr > *")
    expect(cells).to_have_text(["Left quadriceps", *(f"{row[key]:g}" for key in list(row)[1:])])
    assert shown_body(view, 1, 3.5) != shown_body(view, 0, 3.5)
    assert download(view, "Motion (TRC)", "Download the recommended motion")[0] == "squat-recommended.trc"
    press(view, "Reset")
    expect(view.locator(".body").nth(1)).to_be_hidden()


def test_the_demo_plays_though_the_browser_lacks_its_codec(page, served, tmp_path, monkeypatch):
    with av.open(recordings.asset_path("demo clip")) as demo, av.open(tmp_path / "dancer.avi", "w") as short:
        stream = short.add_stream_from_template(demo.streams.video[0])
        for _, packet in zip(range(75), demo.demux(video=0), strict=False):
            packet.stream = stream
            short.mux(packet)
    monkeypatch.setattr(recordings, "asset_path", lambda _: tmp_path / "dancer.avi")
    monkeypatch.setenv("SINEWY_CACHE", str(tmp_path / "cache"))
    view = open_view(page, "Muscles")
    press(view, "Try the demo")
    view.get_by_label("Time", exact=True).fill("1.5")
    page.wait_for_function("() => document.querySelector('video').currentTime === 1.5")
    press(view, "Play")
    page.wait_for_function("() => document.querySelector('video').currentTime > 2.5")
    assert list(served.space.folder.glob("tracks/*"))
    assert not (tmp_path / "cache" / "tracks").exists()


def test_two_recordings_keep_step(page, samples):
    view, expected = open_view(page, "Compare"), sinewy.compare_recordings(samples.squat, samples.half)
    choose(view, samples.squat, samples.half)
    first, second = (recording.repetitions[0].peak for recording in expected.recordings)
    view.get_by_label("Time", exact=True).fill(f"{first:g}")
    assert shown_body(view, 0, first) != shown_body(view, 1, second)
    rows = view.get_by_role("group", name=expected.muscles.title).locator("tbody tr")
    expect(rows.first).to_contain_text(expected.muscles.rows[0]["finding"])
    assert b"squat.trc against half.trc" in download(view, "Report (HTML)")[1]


def test_music_takes_and_downloads(page, samples, tmp_path):
    view = open_view(page, "Music")
    choose(view, samples.dance)
    expect(fact(view, "Tempo")).to_have_text("100 a minute")
    expect(view.locator(".lane .label")).to_have_text(["Movement", "Drums", "Piano", "Guitar", "Bass"])
    view.get_by_label("Piano", exact=True).uncheck()
    view.get_by_label("Guitar", exact=True).uncheck()
    view.get_by_label("Genre").select_option("reggae")
    press(view, "Another take")
    expect(fact(view, "Take")).to_have_text("2")
    expect(view.locator(".lane .label")).to_have_text(["Movement", "Drums", "Bass"])
    expect(view.get_by_role("button", name="Another take")).to_be_focused()

    sinewy.compose_music(samples.dance, tmp_path / "a.mid", instruments="drums,bass", genre="reggae", seed=1)
    assert download(view, "MIDI") == ("dance-take2.mid", (tmp_path / "a.mid").read_bytes())
    stems = zipfile.ZipFile(io.BytesIO(download(view, "Stems (ZIP of WAV)")[1])).namelist()
    assert stems == ["dance-take2.bass.wav", "dance-take2.drums.wav", "dance-take2.wav"]


def test_music_plays_against_the_video(page, samples):
    view = open_view(page, "Music")
    choose(view, samples.video)
    page.wait_for_function("() => document.querySelector('video')?.videoWidth")
    press(view, "Play")
    # The slider shows the sound's own time.
    page.wait_for_function(
        """() => {
            const heard = document.querySelector(".scrubber").valueAsNumber;
            return heard > 1 && Math.abs(document.querySelector("video").currentTime - heard) < 0.08;
        }"""
    )
    with av.open(io.BytesIO(download(view, "Video with the music (MP4)")[1])) as scored:
        assert [stream.type for stream in scored.streams] == ["video", "audio"]


def test_a_sleeve_is_fitted_and_adapted(page, samples, tmp_path):
    view = open_view(page, "Sleeve")
    choose(view, samples.day1)
    for name in ("r1", "r3", "r4", "r6"):
        view.get_by_role("checkbox", name=name).check()
    press(view, "Fit")
    expect(fact(view, "Sensors")).to_have_text("r1, r3, r4, r6")
    choose(view, samples.day2, place=1)
    expected = sinewy.run_sleeve(sinewy.fit_sleeve(samples.day1, channels="r1,r3,r4,r6"), samples.day2)
    expect(view.locator(".verdict strong")).to_have_text("Adapted")
    expect(fact(view, "Error after")).to_have_text(f"{expected.summary['error_deg']:.1f}°")
    expect(view.locator(".legend")).to_have_text("KnownBeforeAfter")
    angles = pd.read_csv(io.BytesIO(download(view, "Angles (CSV)")[1]))
    assert np.allclose(angles["angle"], expected["angle"], atol=0.01)

    (tmp_path / "kept.sleeve").write_bytes(download(view, "Adapted model")[1])
    choose(view, tmp_path / "kept.sleeve")
    expect(view.locator(".verdict strong")).to_have_text("No adapting needed")


def test_the_sleeve_has_a_demo(page, monkeypatch):
    monkeypatch.setattr(sleeve, "load_motion", lambda _: exercise("stand", "curl", seconds=40))
    view = open_view(page, "Sleeve")
    press(view, "Try the demo")
    expect(view.locator(".verdict strong")).to_have_text("Adapted")
    expect(view).to_contain_text("simulated from")


def test_a_job_shows_progress_and_can_be_cancelled(page, samples, monkeypatch):
    ended = Event()

    def endless(*_, **__):
        try:
            while not ended.wait(0.02):
                progress.report("Tracking", 0.4)
        finally:
            ended.set()

    monkeypatch.setattr(muscles, "estimate_muscles", endless)
    view = open_view(page, "Muscles")
    choose(view, samples.squat)
    expect(view.get_by_role("status")).to_have_text("Tracking…")
    expect(view.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    press(view, "Cancel")
    assert ended.wait(30)
    expect(view.locator(".status > *:visible")).to_have_count(0)


def test_errors_read_as_in_the_terminal_and_lead_to_their_setting(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.mp4").write_text("not a video")
    (tmp_path / "empty.csv").touch()
    np.savez(tmp_path / "untimed.npz", positions=dancer(seconds=2).positions, names=dancer().skeleton.joints)
    view = open_view(page, "Muscles")
    for name in ("notes.mp4", "empty.csv", "untimed.npz"):
        choose(view, tmp_path / name)
        expect(view.get_by_role("alert")).to_have_text(cli("muscles", name).err.removeprefix("sinewy: "))
    expect(view.locator("[name=rate]")).to_be_focused()
    page.keyboard.type("30\n")
    expect(fact(view, "Length")).to_have_text("2.0 s")


def test_names_stay_text(page, tmp_path):
    markup, log = "<img src=x onerror=alert(1)>", worn()
    path = saved(Signal(log.time, log.values, (markup, *log.names[1:])), tmp_path / "a &amp; b.csv")
    view = open_view(page, "Sleeve")
    choose(view, path)
    press(view, "Fit")
    expect(fact(view, "Sensors")).to_contain_text(markup)
    expect(view.locator(".drop strong").first).to_have_text("a &amp; b.csv")
    expect(view.locator("img")).to_have_count(0)


def test_keyboard_alone_at_tablet_width(page, samples):
    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate(FOCUSED) == name:
                return
        pytest.fail(f"Tab never reaches {name}")

    page.set_viewport_size({"width": 768, "height": 1024})
    view = page.locator("[data-view=muscles]")
    with page.expect_file_chooser() as asked:
        tab_to("Choose a file")
        page.keyboard.press("Enter")
    asked.value.set_files(samples.squat)
    expect(view.get_by_role("heading", name="squat.trc")).to_be_focused()
    tab_to("Time")
    page.keyboard.press("Shift+ArrowRight")
    expect(view.locator(".readout")).to_have_text("1.0 / 12.0 s")
    tab_to("Effort of the quadriceps")
    page.keyboard.press("PageUp")
    expect(view.locator(".body").nth(1)).to_be_visible()
    for name in ("Muscles", "Compare", "Music", "Sleeve"):
        open_view(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 768


def test_the_camera_shows_muscles_and_its_recording_opens(page, webcam, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page.evaluate("addEventListener('frame', (event) => (window.shown = event.detail.time))")
    view = open_view(page, "Live")
    view.get_by_label("Keep the video too").check()
    press(view, "Start the camera")
    expect(view.locator(".lane", has_text="Quadriceps")).to_contain_text(re.compile(r"L 0\.\d\d"))
    page.wait_for_function("() => window.shown > 1.5")
    press(view, "Stop")
    press(view, "Open in Muscles")
    expect(fact(page.locator("[data-view=muscles]"), "Frames tracked")).to_have_text("100%")
    assert sorted(path.suffix for path in tmp_path.glob("live-*")) == [".mp4", ".npz"]


def test_the_live_command_is_stopped_from_its_page(browser, tmp_path):
    long = film(tmp_path / "long.mp4", dancer_frames()[:240], np.arange(240) / 2)
    command = [sys.executable, "-m", "sinewy", "live", long, "-o", tmp_path / "kept.trc", "--no-browser"]
    with subprocess.Popen([*command, "--page-port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            page = browser.new_page()
            page.goto(process.stderr.readline().split()[-1])
            expect(page.locator(".body canvas")).to_have_attribute("width", "640")
            page.get_by_role("button", name="Stop").click()
            expect(page.locator(".path")).to_have_text(str(tmp_path / "kept.trc"))
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert (tmp_path / "kept.trc").stat().st_size


def test_a_number_may_have_a_decimal_comma(page, samples):
    view = open_view(page, "Muscles")
    choose(view, samples.squat)
    press(view, "Settings")
    view.locator("[name=load]").press_sequentially("2,5")
    press(view, "Apply")
    expect(fact(view, "Settings")).to_have_text("load 2.5, load at hands")
    view.locator("[name=load]").fill("1,000")
    press(view, "Apply")
    expect(view.get_by_role("alert").first).to_contain_text("decimals or thousands")
