"""Build the training corpus: `python -m training.corpus --rows 200000 --out runs/corpus --jobs 16`."""

import argparse
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path

from mwpgen.curriculum.standards import standards
from mwpgen.errors import InputError
from mwpgen.files import write_atomically
from mwpgen.generation.training_record import FORMAT
from mwpgen.items.filling import Filled
from mwpgen.items.shapes import FORMS
from mwpgen.language.fitness import find_unfit
from mwpgen.language.proofreading import find_slip
from training.composer import compose, is_proved, prove
from training.report import report
from training.slots import letter, letters_of, spell
from training.vocabulary import vocabulary

CORPUS = Path("runs/corpus")
# Each batch has its own seed, so the corpus does not depend on the number of jobs.
BATCH = 250
MOST_TRIES_PER_ROW = 20
NO_SITUATION_SHARE = 0.2
VALID_SHARE = 0.01
# A shape counts as learned, for a kind of scene and a situation, if it has one story in this many.
LEARNED_ONE_IN = 40_000
# With fewer stories than this, it may be chance that none of them has a role.
NAMED_EVIDENCE = 15


@dataclass(frozen=True)
class Row:
    """`setting` is the kind of scene and the situation, which the prompt may leave out."""

    keywords: tuple[str, ...]
    shape: str
    situation: str
    story: str
    setting: tuple[str, str]
    has_role: bool = False

    def as_json(self) -> str:
        fields = {"keywords": self.keywords, "shape": self.shape, "situation": self.situation, "story": self.story}
        return json.dumps(fields, ensure_ascii=False)


def build(rows: int, seed: int, jobs: int = 1) -> tuple[list[Row], Counter[str]]:
    """Verified rows, and how many stories were dropped for each cause."""
    batches = [(f"{seed} {start}", min(BATCH, rows - start)) for start in range(0, rows, BATCH)]
    if jobs == 1:
        results = [_batch(*batch) for batch in batches]
    else:
        with Pool(jobs) as pool:
            results = pool.starmap(_batch, batches, chunksize=1)
    return [row for kept, _ in results for row in kept], sum((dropped for _, dropped in results), Counter())


def _batch(seed: str, size: int) -> tuple[list[Row], Counter[str]]:
    rng = random.Random(seed)
    rows: list[Row] = []
    dropped: Counter[str] = Counter()
    while len(rows) < size:
        if dropped.total() > MOST_TRIES_PER_ROW * BATCH:
            raise InputError("The checker rejects nearly every story. Run with --report to see why.")
        draft = compose(rng)
        filled = prove(draft, rng)
        keywords = draft.setting.keywords(draft.story, rng)
        if fault := _fault(filled) or ("" if keywords else "off the keywords"):
            dropped[fault] += 1
        else:
            setting = (draft.recipe.kind, draft.recipe.situation)
            situation = "" if rng.random() < NO_SITUATION_SHARE else draft.recipe.situation
            rows.append(
                Row(tuple(keywords), draft.shape, situation, draft.story, setting, bool(draft.setting.scene.who))
            )
    return rows, dropped


def _fault(filled: Filled | None) -> str:
    if filled is None:
        return "no numbers fit"
    if not is_proved(filled):
        return filled.fault or filled.check.verdict
    return "unfit for children" if find_unfit(filled.text) else find_slip(filled.text)


def split(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Training rows and validation rows. No story is in both."""
    size = max(1, round(len(rows) * VALID_SHARE))
    stories = {row.story for row in rows[size:]}
    valid = [row for row in rows[:size] if row.story not in stories]
    return [row for row in rows[:size] if row.story in stories] + list(rows[size:]), valid


def learned_shapes(rows: Sequence[Row]) -> dict[str, list[tuple[str, str]]]:
    counts = Counter((row.shape, row.setting) for row in rows)
    shapes = defaultdict(list)
    for (shape, setting), count in sorted(counts.items()):
        if count >= len(rows) / LEARNED_ONE_IN:
            shapes[shape].append(setting)
    return shapes


def named_only(rows: Sequence[Row]) -> list[tuple[str, str, str]]:
    """Each shape, kind and situation that is never told of a role, though scenes of its kind can have one."""
    counts = Counter((row.shape, *row.setting) for row in rows)
    with_role = {(row.shape, *row.setting) for row in rows if row.has_role}
    kinds = {kind for _, kind, _ in with_role}
    return sorted(
        key for key, count in counts.items() if count >= NAMED_EVIDENCE and key[1] in kinds and key not in with_role
    )


def standards_gaps(rows: Sequence[Row]) -> Iterator[str]:
    """The standards' shapes that the model would not learn from these rows."""
    learned = learned_shapes(rows)
    for standard in standards():
        for shape, situations in standard.shapes:
            own = letters_of(shape)
            in_order = dict(zip(own, letter([FORMS[slot] for slot in own]) or own, strict=True))
            if not any(
                kind in (standard.scenes or [kind]) and situation in (situations or [situation])
                for kind, situation in learned.get(spell(shape.split(), in_order), ())
            ):
                yield f"{standard.id} has too few stories for {shape} {' '.join(situations)}".strip()


def save(rows: Sequence[Row], folder: Path) -> None:
    train, valid = split(rows)
    for name, part in (("train", train), ("valid", valid)):
        write_atomically(folder / f"{name}.jsonl", "".join(f"{row.as_json()}\n" for row in part))
    lines = ",\n".join(f"{json.dumps(shape)}: {json.dumps(pairs)}" for shape, pairs in learned_shapes(train).items())
    named = ",\n".join(map(json.dumps, named_only(train)))
    write_atomically(
        folder / "shapes.json", f'{{"format": {FORMAT}, "shapes": {{\n{lines}\n}}, "named": [\n{named}\n]}}\n'
    )
    write_atomically(folder / "vocabulary.txt", "\n".join(vocabulary()) + "\n")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m training.corpus", description="Compose the training corpus.")
    parser.add_argument("--rows", type=int, help="stories to write (default: 200000, or 3000 for a report)")
    parser.add_argument("--out", type=Path, default=CORPUS, help="folder (default: runs/corpus)")
    parser.add_argument("--jobs", type=int, default=1, help="processes to use (default: 1)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--report", action="store_true", help="write nothing; print the pass rate by pattern")
    args = parser.parse_args(argv)
    rows = (3000 if args.report else 200_000) if args.rows is None else args.rows
    if rows < 2 or args.jobs < 1:
        parser.error("--rows must be at least 2, and --jobs at least 1")
    if args.report:
        print(*report(rows, args.seed), sep="\n")
        return 0
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        kept, dropped = build(rows, args.seed, args.jobs)
        save(kept, args.out)
    except (InputError, OSError) as error:
        parser.error(str(error))
    causes = "".join(f"\n  {count} {cause}" for cause, count in dropped.most_common())
    print(f"Wrote {len(kept)} verified stories to {args.out}. Dropped {dropped.total()}.{causes}", file=sys.stderr)
    for gap in standards_gaps(kept):
        print(gap, file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
