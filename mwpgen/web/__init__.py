"""The local page and its JSON API: a thin layer over the rest of the package."""

from mwpgen.web.app import create_app
from mwpgen.web.server import Server, listen

__all__ = ["Server", "create_app", "listen"]
