"""Every failure as one JSON shape, `{"error": message}`, in words that suit someone with no terminal."""

import json
import re
from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from mwpgen.classroom import NoReplacement
from mwpgen.errors import InputError

UNEXPECTED = "mwpgen met a fault of its own. The window that started it has the details."
# The page has lists where the terminal has commands, as in "; `mwpgen topics` lists every theme."
COMMAND_HINT = re.compile(r"[;.] `mwpgen \w+` lists [^.]*")


class Abandoned(Exception):
    """A job was given up, because its client left or the server is stopping. Only the second has a reader."""

    def __init__(self) -> None:
        super().__init__("mwpgen was stopped. Start it again with mwpgen serve.")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # Escaped to ASCII, since a message may quote text that UTF-8 cannot hold.
    return Response(json.dumps({"error": for_page(message)}), status, headers, "application/json")


def for_page(message: str) -> str:
    return COMMAND_HINT.sub("", message)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> Response:
        return refusal(400, str(error))

    @app.exception_handler(NoReplacement)
    async def no_story(request: Request, error: NoReplacement) -> Response:
        return refusal(409, str(error))

    @app.exception_handler(Abandoned)
    async def stopped(request: Request, error: Abandoned) -> Response:
        return refusal(503, str(error))

    @app.exception_handler(RequestValidationError)
    async def bad_body(request: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        field = ".".join(part for part in fault["loc"][1:] if isinstance(part, str))
        if not field:
            return refusal(400, "The body must be a JSON object, sent with Content-Type: application/json.")
        return refusal(400, f"{field[:80]}: {fault['msg'].rstrip('.')}.")

    @app.exception_handler(HTTPException)
    async def bad_request(request: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, f"{error.detail}.", error.headers)

    @app.exception_handler(Exception)
    async def fault(request: Request, error: Exception) -> Response:
        return refusal(500, UNEXPECTED)
