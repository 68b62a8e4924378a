"""The app: the page's files, and the JSON API's routes."""

import mimetypes
import threading
from collections.abc import AsyncIterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from fastapi import FastAPI
from fastapi.responses import FileResponse, Response, StreamingResponse
from fastapi.staticfiles import StaticFiles

from mwpgen.checker import check
from mwpgen.generation.runtime import Writer, load_writer
from mwpgen.web import bodies, sets
from mwpgen.web.errors import handle_errors
from mwpgen.web.guards import Guards
from mwpgen.web.lanes import Json, Lane, json_lines
from mwpgen.web.options import list_options

STATIC = Path(__file__).parent / "static"


def create_app(*, model: Path | None = None, themes: Path | None = None, writer: Writer | None = None) -> FastAPI:
    """The app, with its model loaded. The options are those of `generate`."""
    options = list_options(themes)
    author = sets.Author(writer or load_writer(model), model, themes)
    # Work that needs no model has its own lane, so that it never waits for a class set.
    stopping = threading.Event()
    writing, reading = Lane("writing", stopping), Lane("reading", stopping)
    app = FastAPI(
        title="mwpgen",
        version=version("mwpgen"),
        openapi_url="/api/openapi.json",
        responses={"4XX": {"description": 'A refusal, as `{"error": message}`.'}},
        # FastAPI's own pages load scripts from the internet, and its telemetry would see pupils' names.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.stopping = stopping
    app.add_middleware(Guards)
    handle_errors(app)

    def making(body: bodies.Make) -> AsyncIterator[Json]:
        return writing.events(lambda report: author.make(body, report))

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/api/options")
    async def get_options() -> Json:
        """The standards, topics, situations, currencies and formats to choose from."""
        return options

    @app.post("/api/check")
    async def check_story(body: bodies.Story) -> Json:
        """Read and solve a story, and compare it with an equation if one is given."""
        return await reading.run(lambda: check(body.text, body.equation).as_dict())

    @app.post("/api/roster")
    async def read_roster(body: bodies.Upload) -> Json:
        """The pupils in a CSV or Excel file."""
        return await reading.run(lambda: sets.list_pupils(body))

    @app.post("/api/make")
    async def make(body: bodies.Make) -> Json:
        """Write one sheet or, with a roster, a sheet for each pupil."""
        async for event in making(body):
            last = event
        return {name: value for name, value in last.items() if name != "event"}

    @app.post("/api/make/stream", response_class=StreamingResponse)
    async def make_stream(body: bodies.Make) -> Response:
        """The same, as lines of JSON that report each problem as it arrives. Closing the connection stops the work."""
        return StreamingResponse(json_lines(making(body)), media_type="application/x-ndjson")

    @app.post("/api/replace")
    async def replace(body: bodies.Place) -> Json:
        """Write a new problem in place of one, and keep the rest."""
        return await writing.run(lambda: author.replace(body))

    @app.post("/api/edit")
    async def edit(body: bodies.Edit) -> Json:
        """Check new text for one problem, and put it in the set if it passes."""
        return await reading.run(lambda: sets.edit(body))

    @app.post("/api/download", response_class=Response)
    async def download(body: bodies.Download) -> Response:
        """The set as a file to print or to import."""
        return _attachment(await reading.run(lambda: sets.download(body)))

    @app.post("/api/save", response_class=Response)
    async def save(body: bodies.Layout) -> Response:
        """The set as a `.set.json` file."""
        return _attachment(await reading.run(lambda: sets.save(body)))

    @app.post("/api/open")
    async def open_set(body: bodies.Upload) -> Json:
        """The set in a `.set.json` file."""
        return await reading.run(lambda: sets.open_file(body))

    # Windows' registry may call scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _attachment(file: sets.File) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file.name)}"
    return Response(file.data, media_type=file.media_type, headers={"Content-Disposition": disposition})
