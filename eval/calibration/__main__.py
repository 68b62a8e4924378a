"""Compare calibration and analysis with reference fits and with simulated truth.

python -m eval.calibration ../shared/data/responses
python -m eval.calibration ../shared/data/responses --only false_alarms
"""

import argparse
import json
from pathlib import Path

from eval.calibration import rates, reference
from mwpgen.measurement.storing import json_bytes

RESULTS = Path(__file__).parents[1] / "results" / "calibration.json"
RUNS = {"two_classes": 50, "false_alarms": 400, "group_gaps": 400, "coverage": 40}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of real responses and reference fits")
    parser.add_argument("--only", nargs="+", choices=("mirt", "mars_clones", *RUNS))
    args = parser.parse_args()
    results = json.loads(RESULTS.read_text()) if args.only and RESULTS.exists() else {}
    for part in args.only or ("mirt", "mars_clones", *RUNS):
        if part == "mirt":
            fits = [(name, model) for name in reference.DATA_SETS for model in ("1pl", "2pl", "3pl")]
            results[part] = {" ".join(fit): reference.compare(args.data, *fit) for fit in fits}
        elif part == "mars_clones":
            results[part] = reference.clones(args.data)
        else:
            results[part] = {"runs": RUNS[part]} | getattr(rates, part)(RUNS[part])
        print(json_bytes({part: results[part]}).decode(), flush=True)
        RESULTS.write_bytes(json_bytes(json.loads(json_bytes(results), parse_float=lambda text: round(float(text), 4))))


if __name__ == "__main__":
    main()
