"""Corpora that add other stories to the composed ones, for the trials in `configs/trials/`.

free  freely written stories (model-written, in training/data/free-stories.txt) that the checker verifies
own   the verified samples of a run, for a round of training on them
"""

import argparse
import dataclasses
import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from mwpgen.evaluation.correctness import is_verified
from mwpgen.evaluation.predictions import Prediction
from mwpgen.files import read_text, write_atomically
from mwpgen.training.examples import Example, Unusable, from_text
from mwpgen.training.rows import read_records, to_example
from training.corpus import CORPUS

FREE = Path(__file__).parent / "data" / "free-stories.txt"
ROWS = 30_000
# The free stories are few, so each is shown several times.
FREE_REPEATS = 5
OWN_SAMPLES = 12_000
OWN_TEMPERATURE = 0.9


def free_stories() -> Iterator[Example]:
    for line in read_text(FREE).splitlines():
        _, equation, keywords, story = re.sub(r"\bn(\d)\b", r"num\1", line).split(" | ")
        try:
            yield dataclasses.replace(from_text(story, equation), keywords=tuple(keywords.split(", ")))
        except Unusable:
            continue


def own_stories(run: Path, problems: Sequence[Example]) -> list[Example]:
    from mwpgen.evaluation.evaluator import Evaluator
    from mwpgen.training.record import config_of

    written = Evaluator(config_of(run, [f"sampling.temperature={OWN_TEMPERATURE}"])).predict(problems)
    return [dataclasses.replace(asked, story=row.prediction) for asked, row in zip(problems, written, strict=True)]


def verified(stories: Sequence[Example]) -> list[Example]:
    kept = [row for row in stories if is_verified(Prediction(row.story, row.shape))]
    print(f"The checker verifies {len(kept)} of {len(stories)} stories.", file=sys.stderr)
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.trials", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trial", choices=("free", "own"))
    parser.add_argument("--run", type=Path, default=Path("runs/shipped"), help="(default: %(default)s)")
    parser.add_argument("--samples", type=int, default=OWN_SAMPLES, help="(default: %(default)s)")
    args = parser.parse_args()
    composed = [to_example(record) for _, record in islice(read_records(CORPUS / "train.jsonl"), ROWS)]
    if args.trial == "free":
        added = verified(list(free_stories())) * FREE_REPEATS
    else:
        added = verified(own_stories(args.run, composed[: args.samples]))
    rows = [*added, *composed[len(added) :]]
    write_atomically(
        CORPUS / f"{args.trial}.jsonl", "".join(f"{json.dumps(dataclasses.asdict(row))}\n" for row in rows)
    )


if __name__ == "__main__":
    main()
