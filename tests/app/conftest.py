import shutil
from types import SimpleNamespace

import pytest
from dancing import dancer
from exercises import exercise
from footage import dancer as dancer_frames
from footage import film
from playwright.sync_api import expect, sync_playwright
from sleeves import saved, worn

from sinewy.app.server import serving
from sinewy.io import camera
from sinewy.io.formats import MOTION_WRITERS

PATIENCE = 120_000  # milliseconds, since a first run compiles the renderer


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    motions = {
        "squat": exercise(seconds=12),
        "half": exercise("half squat", seconds=12),
        "dance": dancer(seconds=8),
    }
    for name, motion in motions.items():
        MOTION_WRITERS[".trc"](folder / f"{name}.trc", motion)
    return SimpleNamespace(
        **{name: folder / f"{name}.trc" for name in motions},
        video=film(folder / "clip.mp4", dancer_frames()[200:]),
        day1=saved(worn(), folder / "day1.csv"),
        day2=saved(worn(turn=25, drift=20, seed=2), folder / "day2.csv"),
    )


@pytest.fixture
def webcam(samples, monkeypatch):
    """FFmpeg's filter device in the place of the system's camera driver, playing the clip without end."""
    source = f"movie='{samples.video}':loop=0,setpts=N/25/TB,realtime"
    monkeypatch.setattr(camera, "_DRIVER", "lavfi")
    device = SimpleNamespace(name=source, description="Test camera", media_types=["video"])
    monkeypatch.setattr(camera.av, "enumerate_input_devices", lambda _: [device])


@pytest.fixture
def served():
    with serving(0) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the page's tests need chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, served):
    """The open page. Every test also checks that it had no script error and asked no other host."""
    with browser.new_context(viewport={"width": 1100, "height": 800}) as context:
        context.set_default_timeout(PATIENCE)
        page, requests, faults = context.new_page(), [], []
        context.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        # A request that the security policy blocks is reported here, and is never made.
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.goto(served.address)
        yield page
    assert not faults
    assert requests
    assert [url for url in requests if not url.startswith(served.origin + "/")] == []
