"""The camera's view on the page."""

import secrets
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event, Lock
from typing import Any

import numpy as np

from sinewy.app.jobs import explain
from sinewy.app.muscles import USUAL, Person, curves, groups
from sinewy.app.wire import facts, jpeg
from sinewy.app.workspace import Workspace
from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array, Summary
from sinewy.io.camera import cameras
from sinewy.muscles.effort import GROUPS
from sinewy.render.body.panel import MuscleBody, body_poses
from sinewy.render.overlay import draw_skeleton
from sinewy.workflows.live import SETTLING, Moment, live_muscles, recording_name
from sinewy.workflows.live_feed import Feed

_UNWATCHED = 20.0  # seconds after which a camera that the page started is turned off
_TOP = 0.7  # fixed, since colours that rescaled as one watched could not be compared


class Session:
    """One run of `live_muscles`, whose newest frame the page fetches as fast as it can show them.

    Attributes:
        finished: the recording, once the run has ended.
        delivered: set when the page has been told how it ended.
    """

    def __init__(self, camera: int | Path, outputs: list[Path], *, attended: bool, **options: Any) -> None:
        self.camera, self.outputs, self.stop, self.delivered = camera, outputs, Event(), Event()
        self.watched: float | None = time.monotonic() if attended else None
        self._feed, self.attended = Feed[Moment](), attended
        pool = ThreadPoolExecutor(1)
        self.finished: Future[Motion] = pool.submit(self._run, options)
        self.finished.add_done_callback(lambda _: self._feed.close())
        pool.shutdown(wait=False)

    def _run(self, options: dict[str, Any]) -> Motion:
        self._body = MuscleBody(640, 540, top=_TOP, reach=(0.6, 2.1))
        self._draw_body(
            np.random.default_rng(0).normal(size=(1, len(BODY.joints), 3)), Moment(0, 0, np.empty(0))
        )
        return live_muscles(self.camera, self.outputs, show=self._show, stop=self.stop, **options)

    def _show(self, moment: Moment) -> None:
        self._feed.put(moment)
        if self.attended and self.watched and time.monotonic() - self.watched > _UNWATCHED:
            self.stop.set()

    def _draw_body(self, positions: Array, moment: Moment) -> Array:
        return self._body.draw(body_poses(np.zeros(1), positions), 0, moment.activation)

    def started(self) -> bool:
        """Wait for the first frame. False if the run ended without one."""
        return self._feed.after(0)[1] is not None

    def frame(self, after: int) -> Summary:
        """The newest frame past the one numbered `after`; nothing if none comes within a second."""
        self.watched = time.monotonic()
        number, moment = self._feed.after(after, timeout=1.0)
        if moment is None:
            return {}
        frame = {"number": number, "time": moment.time, "arrived": moment.arrived, "settling": SETTLING}
        if moment.motion is None or moment.muscles is None or moment.points is None:
            return frame | {"picture": jpeg(moment.picture)}
        return frame | {
            "picture": jpeg(draw_skeleton(moment.picture, moment.points)),
            "body": jpeg(self._draw_body(moment.motion.positions[-1:], moment)),
            "curves": curves(moment.muscles),
        }


class Live:
    """The one camera session that the page may have.

    Attributes:
        key: part of the page's address. Without it, another account on this computer could use the camera.
    """

    def __init__(self, space: Workspace) -> None:
        self.key = secrets.token_urlsafe(9)
        self.session: Session | None = None
        self._space, self._lock = space, Lock()

    def close(self) -> None:
        if self.session:
            self.session.stop.set()
            self.session.finished.exception()

    def _admit(self, key: str, *, to_start: bool = False) -> None:
        replaying = self.session and isinstance(self.session.camera, Path) and not to_start
        if not (replaying or secrets.compare_digest(key.encode(), self.key.encode())):
            raise SinewyError("the camera needs the whole address that sinewy printed, with its ?key=")

    def state(self, *, key: str = "") -> Summary:
        self._admit(key)
        running = self.session is not None and not self.session.delivered.is_set()
        names = [] if running else list(cameras().values())
        return {"running": running, "cameras": names, "groups": groups(list(GROUPS)), "top": _TOP}

    def start(
        self,
        *,
        key: str = "",
        camera: int = 1,
        film: bool = False,
        person: Person = USUAL,
        height: float | None = None,
    ) -> Summary:
        self._admit(key, to_start=True)
        with self._lock:
            if self.session and not self.session.finished.done():
                raise SinewyError("the camera is already on")
            name = recording_name().absolute()
            outputs = [name.with_suffix(extension) for extension in (".npz", ".mp4")[: 1 + film]]
            self.session = Session(
                camera, outputs, attended=True, height=height, **person.options(self._space)
            )
        return {}

    def stop(self, *, key: str = "") -> Summary:
        self._current(key).stop.set()
        return {}

    def next(self, *, key: str = "", after: int = 0) -> Summary:
        """A frame; or, once the session is over, what was kept."""
        session = self._current(key)
        if (frame := session.frame(after)) or not session.finished.done():
            return frame
        session.delivered.set()
        if isinstance(error := session.finished.exception(), Exception):
            raise SinewyError(explain(error, self._space))
        summary = session.finished.result().summary
        return {
            "kept": [str(path.absolute()) for path in session.outputs],
            "file": self._space.adopt(session.outputs[0]) if session.attended else None,
            "facts": facts(
                length=f"{summary['duration_s']:.1f} s", frames_a_second=summary["frames_a_second"]
            ),
            "notes": summary["notes"],
        }

    def _current(self, key: str) -> Session:
        self._admit(key)
        if self.session is None:
            raise SinewyError("the camera is not on")
        return self.session
