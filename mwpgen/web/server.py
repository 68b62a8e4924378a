"""Serving the app to this computer alone."""

import signal
import socket
from types import FrameType

import uvicorn
from fastapi import FastAPI

from mwpgen.errors import InputError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642


def listen(port: int | None = None) -> socket.socket:
    """A loopback socket on `port`. Without one, on the usual port or, if that is taken, on any that is free."""
    if port is None:
        try:
            return listen(USUAL_PORT)
        except InputError:
            return listen(0)
    if not 0 <= port <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise InputError(f"Cannot use port {port}: {cause}. Leave out --port to get a free one.") from None


class Server(uvicorn.Server):
    """To `run` on a socket from `listen`. It logs faults, and no requests."""

    def __init__(self, app: FastAPI) -> None:
        super().__init__(uvicorn.Config(app, log_level="warning", access_log=False, proxy_headers=False, ws="none"))
        self.stopping = app.state.stopping

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop once the batch of stories in hand is written. A second signal ends the process at once."""
        signal.signal(sig, signal.SIG_DFL)
        self.stopping.set()
        self.should_exit = True
