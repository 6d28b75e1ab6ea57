"""Keeping other sites, which the same browser may have open, away from the page."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Or the browser would keep a copy of each recording after the page has cleaned up.
    "Cache-Control": "no-store",
}


class Guard:
    """Refuses a request that names another host, or comes from another origin."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    def _allows(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        own = f"http://{headers.get('host')}"
        # A link from elsewhere may lead to the page itself, but to nothing behind it.
        near = headers.get("sec-fetch-site", "none") in ("none", "same-origin") or scope["path"] == "/"
        return headers.get("host") in self._hosts and headers.get("origin", own) == own and near

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = PlainTextResponse("sinewy answers only its own page, on this computer.", 403)
        await (self._app if self._allows(scope) else refusal)(scope, receive, send_guarded)
