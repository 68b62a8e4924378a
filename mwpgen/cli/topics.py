"""`mwpgen topics`: the topics that have a theme."""

import argparse
from pathlib import Path

from mwpgen.curriculum.catalog import Catalog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--synonyms", action="store_true", help="also list each theme's other names")
    parser.add_argument("--themes", type=Path, metavar="DIR", help="check and add a folder of your own themes")


def run(args: argparse.Namespace) -> int:
    catalog = Catalog(args.themes)
    for name in catalog.names:
        synonyms = catalog.synonyms(name) if args.synonyms else ()
        print(f"{name}: {', '.join(synonyms)}" if synonyms else name)
    return 0
