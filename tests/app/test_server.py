"""What the server refuses, and what it leaves behind."""

import json
import os
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sinewy.app import workspace
from sinewy.app.workspace import Workspace
from sinewy.io import limits


def ask(origin, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(origin).netloc, timeout=60)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, named)
    with connection.getresponse() as response:
        response.body = response.read()
    connection.close()
    return response


def upload(served, name, content):
    return json.loads(ask(served.origin, f"/files?name={quote(name)}", content).body)


def job(served, name, **options):
    return json.loads(ask(served.origin, f"/jobs/{name}", json.dumps(options)).body.splitlines()[-1])


def test_only_its_own_host_and_origin_are_answered(served):
    port = urlsplit(served.origin).port
    for headers in ({}, {"Host": f"localhost:{port}"}, {"Origin": served.origin}):
        assert ask(served.origin, "/about", **headers).status == 200
    for headers in (
        {"Host": f"elsewhere.test:{port}"},
        {"Host": f"localhost.elsewhere.test:{port}"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ):
        assert ask(served.origin, "/about", **headers).status == 403
        assert ask(served.origin, "/files?name=a.csv", b"1", **headers).status == 403
    assert not list(served.space.folder.iterdir())


def test_nothing_outside_its_folder_is_served_or_read(served, samples, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private=words")
    for path in (
        f"/files/{quote(str(outside), '')}",
        f"/{'../' * 12}{outside}",
        "/../routes.py",
        "/%2e%2e/routes.py",
    ):
        assert ask(served.origin, path).status in (400, 404)
    file = upload(served, "squat.trc", samples.squat.read_bytes())["id"]
    assert "no longer here" in job(served, "muscles", file=str(samples.squat))["error"]
    assert "no longer here" in job(served, "muscles", file=file, person={"profile": str(outside)})["error"]
    assert "joint=MARKER" in job(served, "muscles", file=file, reading={"map": str(outside)})["error"]
    assert "extension" in job(served, "muscles-export", file=file, extension="/../a.csv")["error"]


def test_an_uploaded_web_page_is_never_shown_as_one(served):
    response = ask(served.origin, upload(served, "page.html", b"<h1>hello</h1>")["url"])
    assert response.body == b"<h1>hello</h1>"
    assert response.getheader("content-type") == "application/octet-stream"
    assert response.getheader("content-disposition").startswith("attachment")
    assert "default-src 'self'" in response.getheader("content-security-policy")


@given(
    st.text(max_size=400) | st.sampled_from(["..", "../../a.csv", "C:\\a\\b.csv", "/", "é" * 300 + ".mp4"])
)
def test_any_name_lands_inside_the_folder(name):
    space = Workspace()
    path = space.new_path(name)
    path.touch()
    assert path.is_file()
    assert path.resolve().parent.parent == space.folder.resolve()
    space.close()


def test_a_large_upload_is_refused_before_it_is_sent(served):
    response = ask(served.origin, "/files?name=long.mp4", b"", Content_Length=str(limits.FILE_BYTES + 1))
    assert json.loads(response.body) == {
        "error": "long.mp4 has 4,000,000,001 bytes; the limit is 4,000,000,000"
    }
    assert ask(served.origin, "/files?name=a.mp4", b"0\r\n\r\n", Transfer_Encoding="chunked").status == 400
    assert not list(served.space.folder.iterdir())


def test_the_files_unused_for_longest_make_room(served, monkeypatch):
    monkeypatch.setattr(workspace, "MOST_BYTES", 25)
    first, second = (upload(served, name, bytes(10)) for name in ("first.csv", "second.csv"))
    ask(served.origin, first["url"])
    upload(served, "third.csv", bytes(10))
    assert sorted(path.name for path in served.space.folder.glob("*/*")) == ["first.csv", "third.csv"]
    assert ask(served.origin, second["url"]).status == 400


@pytest.mark.parametrize(
    "body",
    [b"", b"[1]", b"{", b"\xff", b'{"file": 1}', b'{"file": "a", "person": {"mass": NaN}}', b'{"space": 1}'],
)
def test_a_malformed_request_gets_one_line(served, body, caplog):
    (line,) = json.loads(ask(served.origin, "/jobs/muscles", body).body.splitlines()[-1])[
        "error"
    ].splitlines()
    assert line
    assert not caplog.records


def test_the_camera_needs_the_printed_key(served):
    for name in ("live-start", "live-next", "live-state"):
        assert "?key=" in job(served, name, key="guess")["error"]
    assert job(served, "live-next", key=served.live.key) == {"error": "the camera is not on"}


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_command_listens_on_loopback_and_cleans_up(tmp_path, ending):
    command = [sys.executable, "-m", "sinewy", "app", "--no-browser", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert ask(address, "/files?name=a.csv", b"1").status == 200
            assert list(tmp_path.glob("*/*/a.csv"))
            assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
        finally:
            process.send_signal(ending)
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())


def test_a_taken_port_gets_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("app", "--no-browser", "--port", port)
    assert (result.code, result.err) == (
        1,
        f"sinewy: port {port} is in use or not allowed; choose another, or 0 for any\n",
    )
