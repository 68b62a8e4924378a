"""Writing problems."""

import random
from pathlib import Path

import mwpgen
from eval.timings.cases import Case, Job

STANDARDS = ("2.OA.1", "3.OA.3", "3.OA.8", "4.OA.2", "4.OA.3", "5.NF.2", "6.RP.3c", "7.EE.4a")
TOPICS = ("gardening", "robots", "camping", "music", "trains", "lighthouses", "basketball", "farms")


def generating(size: int, seed: int, folder: Path) -> Job:
    draw = random.Random(seed)
    request = {"standard": draw.choice(STANDARDS), "topic": draw.choice(TOPICS), "n": size, "seed": seed}
    return Job(
        [
            "generate",
            *(
                word
                for name, value in request.items()
                for word in (f"-{name}" if name == "n" else f"--{name}", str(value))
            ),
        ],
        lambda: mwpgen.generate(**request),
        ("api/make", request),
    )


CASES = [Case("generate", 10, "problems", generating)]
