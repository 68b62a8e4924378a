"""What every request must pass, so that other web sites can neither use the server nor read from it."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mwpgen.web.errors import refusal

MAX_BODY = 4_000_000
MAX_REQUESTS = 40
# A site that points its own name at 127.0.0.1 still sends that name as the Host.
OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::[0-9]{1,5})?")
RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Pupils' names stay out of the browser's cache, and an upgrade never meets an old script.
    "Cache-Control": "no-store",
}


class Guards:
    """Refuses a foreign Host or Origin, a body that is too large, and more requests at once than memory should hold."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.posts = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        is_post = scope["method"] == "POST"
        if refused := self._refusal(Headers(scope=scope), is_post):
            return await refused(scope, receive, send_with_headers)
        self.posts += is_post
        try:
            return await self.app(scope, receive, send_with_headers)
        finally:
            self.posts -= is_post

    def _refusal(self, headers: Headers, is_post: bool) -> Response | None:
        host = headers.get("host", "").lower()
        if not OWN_HOST.fullmatch(host):
            return refusal(403, "This server answers only to the host names 127.0.0.1 and localhost.")
        if headers.get("origin") not in (None, f"http://{host}"):
            return refusal(403, "This server answers only its own page, and this request has another origin.")
        # With the length known, a body that is too large is refused before any of it is read.
        if "transfer-encoding" in headers:
            return refusal(411, "Send the request with a Content-Length header.")
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return refusal(413, f"The request is too large: the limit is {MAX_BODY // 10**6} MB.")
        if is_post and self.posts >= MAX_REQUESTS:
            return refusal(503, f"mwpgen is busy with {MAX_REQUESTS} other requests. Try again in a moment.")
        return None
