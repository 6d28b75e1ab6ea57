import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sleeves import fitted, worn

from sinewy import SinewyError
from sinewy.workflows.sleeve_live import follow_sleeve

pty = pytest.importorskip("pty")
tty = pytest.importorskip("tty")


def plug(port):
    """A pseudo-terminal under a name that stays, as a USB device's does."""
    device, host = pty.openpty()
    tty.setraw(host)
    port.unlink(missing_ok=True)
    port.symlink_to(os.ttyname(host))
    return device, host


def send(device, log, heard, text):
    """Send a resting arm until it is heard, then the log; give the angles that came for the log."""

    def write(rows):
        os.write(device, "".join(text(row) + "\r\n" for row in rows[:, :6].astype(int)).encode())

    before, deadline = len(heard), time.monotonic() + 30
    while len(heard) == before and time.monotonic() < deadline:
        write(log.values[:1])
        time.sleep(0.01)
    for rows in np.array_split(log.values, len(log) // 25):
        count = len(heard)
        write(rows)
        while len(heard) < count + len(rows) and time.monotonic() < deadline:
            time.sleep(0.002)
        time.sleep(0.01)
    time.sleep(0.2)
    return np.array(heard[-len(log) + 4 :])


@pytest.mark.parametrize(
    "text",
    [
        lambda row: ",".join(map(str, row)),
        lambda row: " ".join(f"R{6 - i}:{v}" for i, v in enumerate(row[::-1])),
    ],
)
def test_a_sleeve_is_followed_through_unplugging_and_a_slip(tmp_path, text):
    port, heard, news, done = tmp_path / "port", [], [], threading.Event()
    first, second = worn(seconds=5), worn(turn=25, drift=35, seconds=30)
    ends = plug(port)
    with ThreadPoolExecutor(1) as thread:
        hooks = {
            "on_angle": lambda _, angle: heard.append(angle),
            "on_news": news.append,
            "stop": done.is_set,
        }
        following = thread.submit(follow_sleeve, fitted(), str(port), tmp_path / "a.csv", **hooks)
        try:
            before = send(ends[0], first, heard, text)
            port.unlink()
            for end in ends:
                os.close(end)
            ends = plug(port)
            after = send(ends[0], second, heard, text)
        finally:
            done.set()
        result = following.result()
    for end in ends:
        os.close(end)
    assert np.abs(before - first["angle"][:-4]).mean() < 3
    assert np.abs(after - second["angle"][:-4])[-250:].mean() < 9
    assert result.summary["disconnections"] == 1
    assert any("adapted" in text for text in news)
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 1 + len(heard)


def test_a_missing_port_is_named(tmp_path):
    with pytest.raises(SinewyError, match="cannot open the serial port"):
        follow_sleeve(fitted(), str(tmp_path / "none"))
