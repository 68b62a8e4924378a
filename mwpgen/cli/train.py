"""`mwpgen train`: fine-tune a story writer from a config file."""

import argparse
import dataclasses
from pathlib import Path

from mwpgen.extras import require_extra
from mwpgen.training.config import load_config
from mwpgen.training.folders import is_main_process
from mwpgen.training.run import train

EPILOG = """examples:
  mwpgen train configs/mawps.toml
  mwpgen train configs/mawps-cpu.toml --set data.fold=1 -o runs/fold1
  accelerate launch -m mwpgen train configs/math23k.toml

Run the same command again to resume. The settings are listed in docs/reference/training.md."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("config", type=Path, help="a TOML file")
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", help="the run folder (default: runs/ and the config's name)"
    )
    add_overrides(parser)


def add_overrides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="override a setting, as in model.base=FOLDER or stages.0.epochs=3; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    require_extra("train")
    config = load_config(args.config, args.set)
    if args.output:
        config = dataclasses.replace(config, output=args.output)
    train(config)
    if is_main_process():
        print(config.output)
    return 0
