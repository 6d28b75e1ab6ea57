"""The page's addresses."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pydantic import ConfigDict, validate_call
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sinewy.app import muscles, music, recordings, sleeve
from sinewy.app.jobs import Jobs
from sinewy.app.live import Live
from sinewy.app.wire import jpeg
from sinewy.app.workspace import Workspace
from sinewy.core.errors import SinewyError
from sinewy.core.files import atomic
from sinewy.core.score import INSTRUMENTS
from sinewy.core.types import Summary
from sinewy.io import limits
from sinewy.io.formats import is_video
from sinewy.muscles.effort import DISCLAIMER, PHYSICS_NOTE
from sinewy.music.genres import GENRES
from sinewy.version import __version__

_REQUEST_BYTES = 10**5
_JOBS: dict[str, Callable[..., Summary]] = {
    "demo": recordings.demo,
    "playable": recordings.playable,
    "muscles": muscles.analyse,
    "muscles-export": muscles.export,
    "edit": muscles.edit,
    "edit-export": muscles.export_edit,
    "compare": muscles.compare,
    "music": music.compose,
    "music-export": music.export,
    "sleeve-demo": sleeve.demo,
    "sleeve-columns": sleeve.columns,
    "sleeve-fit": sleeve.fit,
    "sleeve-model": sleeve.describe,
    "sleeve-adapt": sleeve.adapt,
    "sleeve-export": sleeve.export,
}
_ABOUT = {
    "version": __version__,
    "genres": GENRES,
    "instruments": INSTRUMENTS,
    "largest_upload": limits.FILE_BYTES,
    "disclaimer": DISCLAIMER,
    "physics_note": PHYSICS_NOTE,
}
_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, extra="forbid"))


def _check_length(request: Request, limit: int, name: str) -> None:
    """The server reads no more than a request says it holds."""
    if "transfer-encoding" in request.headers:
        raise SinewyError(f"{name} came without its length")
    limits.within(limit, int(request.headers.get("content-length", 0)), "bytes", name)


def page(space: Workspace, jobs: Jobs, live: Live) -> Starlette:
    works: dict[str, Callable[..., Summary]] = {
        name: partial(_checked(job), space) for name, job in _JOBS.items()
    }
    works |= {f"live-{job.__name__}": _checked(job) for job in (live.state, live.start, live.stop, live.next)}

    async def run(request: Request) -> Response:
        _check_length(request, _REQUEST_BYTES, "the request")
        try:
            work = partial(works[request.path_params["name"]], **json.loads(await request.body()))
        except (KeyError, TypeError, ValueError) as error:
            raise SinewyError("that is not a job with a JSON object of options") from error
        return StreamingResponse(jobs.stream(work), media_type="application/x-ndjson")

    async def upload(request: Request) -> Response:
        name = request.query_params.get("name", "")
        _check_length(request, limits.FILE_BYTES, name)
        path = space.new_path(name)
        with atomic(path) as draft, draft.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        return JSONResponse(space.publish(path))

    def download(request: Request) -> Response:
        path = space.file(request.path_params["id"])
        # Never a type that a browser would run: an upload may be a web page.
        kind = (
            "video/mp4"
            if is_video(path)
            else "audio/wav"
            if path.suffix == ".wav"
            else "application/octet-stream"
        )
        return FileResponse(path, media_type=kind, filename=path.name)

    def body(request: Request) -> Response:
        bodies = space.held(request.path_params["id"], muscles.Study).bodies
        try:
            picture = bodies[request.path_params["body"]](float(request.query_params["time"]))
        except (KeyError, ValueError, OverflowError) as error:
            raise SinewyError("there is no such picture") from error
        return Response(jpeg(picture), media_type="image/jpeg")

    def refuse(_: Request, error: Exception) -> Response:
        return JSONResponse({"error": space.message(error)}, 400)

    return Starlette(
        routes=[
            Route("/about", lambda _: JSONResponse(_ABOUT)),
            Route("/jobs/{name}", run, methods=["POST"]),
            Route("/files", upload, methods=["POST"]),
            Route("/files/{id}", download),
            Route("/studies/{id}/{body}", body),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        exception_handlers=dict.fromkeys((SinewyError, OSError, ClientDisconnect), refuse),
    )
