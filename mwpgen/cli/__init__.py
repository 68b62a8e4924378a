"""The `mwpgen` command.

Each command is a module here with `add_arguments(parser)` and `run(args) -> int`. Only the module of
the command that was asked for is imported, which keeps start-up short.
"""

import argparse
import atexit
import gc
import importlib
import io
import os
import re
import signal
import sys
from collections.abc import Sequence

from mwpgen.errors import InputError

COMMANDS = {
    "generate": "write verified word problems for an equation or a standard",
    "check": "read a story, solve it and compare it with an equation",
    "standards": "list the Common Core standards that generate supports",
    "topics": "list the topics that have a theme",
    "worksheet": "make a class set: each pupil's own problems, and one key",
    "serve": "open a local web page that does the same without a terminal",
    "family": "make, sample and check item-model families",
    "export": "write a family as a quiz or a worksheet",
    "calibrate": "fit item parameters to pupils' responses",
    "analyze": "report on items and families from pupils' responses",
    "stability": "measure how far scores depend on the instances drawn",
    "predict": "predict difficulty and time from calibrated items",
    "assemble": "build parallel forms and assign them to a class",
    "adapt": "train, evaluate and run adaptive tests",
    "trace": "predict the answer that a pupil will write next",
    "train": "fine-tune a story writer from a config file",
    "eval": "score a training run or a file of predictions",
}

EPILOG = """examples:
  mwpgen generate "x = a * b - c" --topic dinosaurs -n 10
  mwpgen generate --standard 3.OA.3 --topic soccer -n 10
  mwpgen check "Ana has 8 pears. She eats 3. How many are left?" --equation "x = 8 - 3"

exit status: 0 done, 1 the answer is no, 2 bad input"""

# How ONNX Runtime, PyTorch, the loader of libraries and threads each say that memory has run out.
NO_MEMORY = re.compile(r"bad_alloc|(?:Failed to|can't) allocate memory|failed to map segment|can't start new thread")


def main(argv: Sequence[str] | None = None) -> int:
    # A pipe on Windows, or an ASCII locale, would otherwise refuse "×" and pupils' names.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if argv is None:
        # Being told to stop is treated as Ctrl+C is, so that half-written files are cleared away.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Python's last search for garbage would take a tenth of a short command's time.
        atexit.register(gc.freeze)
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:
        # The reader left early, as `head` does.
        _drop_unwritten_output()
        return 141
    except OSError as error:
        _drop_unwritten_output()
        return _fail(f"{error.filename or 'Cannot finish writing'}: {error.strerror or error}.")
    except Exception as error:
        if not (isinstance(error, MemoryError) or NO_MEMORY.search(str(error))):
            raise
        return _fail("There is not enough memory for this. Close other programs, or ask for less at once.")
    return status


def _run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="mwpgen",
        description="Math word problems from an equation and a topic, with every key proved.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if words[:1] == [name]:
            module = importlib.import_module(f"mwpgen.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args, extra = parser.parse_known_args(words)
    if extra:
        advice = "" if extra[0].startswith("--") else ' Put quotes around anything with spaces, as in "x = a + b".'
        program = f"mwpgen {words[0]}" if words[0] in COMMANDS else "mwpgen"
        parser.exit(2, f"mwpgen: did not expect {' '.join(extra)!r}.{advice} See `{program} --help`.\n")
    if args.version:
        from importlib.metadata import version

        print(f"mwpgen {version('mwpgen')}")
        return 0
    if "run" not in args:
        parser.print_help(sys.stderr)
        return 2
    status: int = args.run(args)
    return status


def _fail(message: str, status: int = 2) -> int:
    print(f"mwpgen: {message}", file=sys.stderr)
    return status


def _drop_unwritten_output() -> None:
    """Python would otherwise fail again, with a traceback, when it flushes stdout at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
