"""Predicting difficulty and time on `cast_multiplication` (Choe and others, 2019), by held-out family.

python -m eval.prediction [--data ../shared/data/responses]

An item asks for a hidden digit of a product. Its difficulty is the log odds of a wrong answer, and its family is
the multiplier, so no multiplier is ever seen in both training and test.
"""

import argparse
import json
import math
import time
from dataclasses import asdict, replace
from pathlib import Path

from mwpgen.measurement.prediction import Item, fit_predictor
from mwpgen.tables import read_table

ROOT = Path(__file__).resolve().parent.parent


def cast_items(data: Path) -> list[Item]:
    items = []
    for at, row in enumerate(read_table(data / "cast_multiplication/items.csv").records()):
        if row["numworkers"].isdigit():
            right, people = int(row["numcorrect"]), int(row["numworkers"])
            item = Item(
                id=str(at),
                text=f"{row['num1']} × {row['num2']} = {row['problem']}",
                equation=f"x = {row['num1']} * {row['num2']}",
                family=row["num2"],
                difficulty=math.log((people - right + 0.5) / (right + 0.5)),
                seconds=float(row["meanrt"]),
                extra={"hidden place": row["problem"][::-1].index("?")},
            )
            items.append(item)
    return items


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/responses")
    items = cast_items(parser.parse_args().data)
    results = {}
    for name, each in {"built-in features": [replace(i, extra={}) for i in items], "with hidden place": items}.items():
        start = time.process_time()
        found = [asdict(validation) for validation in fit_predictor(each).validations]
        results[name] = {"cpu seconds": time.process_time() - start, "validation": found}
    text = json.dumps(json.loads(json.dumps(results), parse_float=lambda number: round(float(number), 4)), indent=1)
    (ROOT / "eval/results/prediction.json").write_text(text + "\n")
    print(text)


if __name__ == "__main__":
    main()
