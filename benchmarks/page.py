"""Each job through the page, in a real browser, from the user's action to the result on the screen.

python benchmarks/page.py RECORDING [--logs FIT.csv NEW.csv] [--json]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

BODY_SHOWN = "([view, at]) => document.querySelectorAll(`[data-view=${view}] .body img`)[at]?.naturalWidth"
SETTLED = "() => !document.querySelector('.busy:not([hidden])')"
# Polling would have the browser draw sixty frames a second, on the cores that the job is using.
UNTIL = """(at) => new Promise((resolve) => {
  const check = () => {
    if (!(SHOWN)(at) && !document.querySelector(".error:not([hidden])")) return;
    watcher.disconnect();
    document.removeEventListener("load", check, true);
    requestAnimationFrame(() => resolve());
  };
  const watcher = new MutationObserver(check);
  watcher.observe(document.body, { attributes: true, childList: true, subtree: true });
  document.addEventListener("load", check, true);
  check();
})"""


@contextmanager
def fresh_page(browser, view, peaks):
    """A view of a server that has seen nothing yet, so that no track is reused. Adds its peak MB."""
    command = [sys.executable, "-m", "sinewy", "app", "--no-browser", "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        with browser.new_context() as context:
            context.set_default_timeout(3_600_000)
            page = context.new_page()
            page.goto(f"{server.stdout.readline().split()[-1]}#{view}")
            page.locator(".drop").first.wait_for()
            time.sleep(1)  # the browser is still starting, and would take a core from the job
            yield page
    finally:
        server.terminate()
        peaks[view] = round(os.wait4(server.pid, 0)[2].ru_maxrss / 1e3)


def time_page(recording, logs=(), views=("muscles", "compare", "music"), *, until=None):
    """Seconds for each job, and the server's peak MB in each view. A view ends early at the job `until`."""
    seconds, peaks = {}, {}

    @contextmanager
    def timed(job, shown=SETTLED, where=None):
        start = time.perf_counter()
        yield
        page.evaluate(UNTIL.replace("SHOWN", shown), where)
        seconds[job] = round(time.perf_counter() - start, 2)
        page.wait_for_function(SETTLED)
        if errors := page.locator(".error:visible p").all_inner_texts():
            raise SystemExit(f"{job}: {errors[0]}")

    def choose(files, place=0):
        page.locator(".drop input").nth(place).set_input_files(files)

    def press(name):
        page.get_by_role("button", name=name).first.dispatch_event("click")

    def download(item):
        page.get_by_text("Download", exact=True).click()
        with timed(f"download {item}"):
            press(item)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for view in [*views, *["sleeve"] * bool(logs)]:
            with fresh_page(browser, view, peaks) as page:
                if view == "muscles":
                    with timed("muscles", BODY_SHOWN, [view, 0]):
                        choose(recording)
                    if until in seconds:
                        continue
                    page.wait_for_function("() => !document.querySelector('.person .aside').textContent")
                    slider = page.locator(".slider input").first
                    with timed("slider", BODY_SHOWN, [view, 1]):
                        slider.fill("2")
                    if until in seconds:
                        continue
                    download("Table (CSV)")
                elif view == "compare":
                    with timed("compare", BODY_SHOWN, [view, 1]):
                        choose([recording, recording])
                elif view == "music":
                    with timed("music"):
                        choose(recording)
                    if until in seconds:
                        continue
                    page.wait_for_function("() => !document.querySelector('.person .aside').textContent")
                    with timed("another take"):
                        press("Another take")
                    download("MP4" if page.locator("video").count() else "WAV")
                else:
                    with timed("sleeve columns"):
                        choose(logs[0])
                    with timed("sleeve fit"):
                        press("Fit")
                    with timed("sleeve adapt"):
                        choose(logs[1], 1)
    return seconds, peaks


def time_job(job, file):
    """Seconds for one job, on a page that has done only what leads up to it."""
    if job.startswith("sleeve"):
        return time_page(None, [file, file], [])[0][job]
    return time_page(file, views=["muscles" if job == "slider" else job], until=job)[0][job]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--logs", type=Path, nargs=2, default=(), help="sleeve logs with a clock")
    parser.add_argument("--views", nargs="*", default=("muscles", "compare", "music"))
    parser.add_argument("--json", action="store_true")
    asked = parser.parse_args()
    seconds, peaks = time_page(asked.recording, asked.logs, asked.views)
    if asked.json:
        print(json.dumps({"seconds": seconds, "peak_mb": peaks}))
    else:
        print(*(f"{job:24}{taken:8.2f} s" for job, taken in seconds.items()), sep="\n")
        print("the server's peak MB:", ", ".join(f"{view} {peak}" for view, peak in peaks.items()))
