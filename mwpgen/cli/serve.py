"""`mwpgen serve`: the local page, for people who do not use a terminal."""

import argparse
import threading
import webbrowser
from pathlib import Path

from mwpgen.cli.streams import say

EPILOG = """The page is open to this computer alone, and loads nothing from the internet.
Its JSON API is described in docs/reference/web.md. Press Ctrl+C to stop."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("--port", type=int, help="default: 8642 or, if that is taken, any free port")
    parser.add_argument("--no-browser", action="store_true", help="print the address without opening it")
    parser.add_argument(
        "--themes", type=Path, metavar="DIR", help="a folder of your own themes (default: $MWPGEN_THEMES)"
    )
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder that `mwpgen train` wrote")


def run(args: argparse.Namespace) -> int:
    from mwpgen.web import Server, create_app, listen

    with listen(args.port) as listener:
        server = Server(create_app(model=args.model, themes=args.themes))
        address = "http://{}:{}/".format(*listener.getsockname())
        print(address, flush=True)
        say("mwpgen is running at that address. Keep this window open, and press Ctrl+C to stop.")
        if not args.no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
    return 0
