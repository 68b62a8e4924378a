"""Run the manual's samples as a new user would: `python .ci/manual.py ENVIRONMENT [PAGE...]`.

Each page's `sh` and `python` blocks run in order, in a new folder that holds a copy of `examples/`, with the
virtual environment's mwpgen. Blocks that install something are left out. Without the train extra, a page ends at the
first command that asks for it.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("docs/reference/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": ["python", "-c"]}


def run_page(page: Path, environment: Path) -> bool:
    blocks = [block for block in BLOCK.findall(page.read_text(encoding="utf-8")) if "pip install" not in block[1]]
    variables = os.environ | {"PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
    start, outcome = time.monotonic(), f"{len(blocks)} blocks ran"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder) / "examples")
        for language, code in blocks:
            done = subprocess.run(
                [*RUNNERS[language], code],
                cwd=folder,
                env=variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=600,
            )
            if done.returncode and "needs the train extra" in done.stderr:
                outcome = "ran up to a command that named the train extra"
                break
            if done.returncode:
                print(f"{page}: exit status {done.returncode} from\n{code}\n{done.stderr[-2000:]}")
                return False
    print(f"{page.name}: {outcome} in {time.monotonic() - start:.0f} s", flush=True)
    return True


if __name__ == "__main__":
    results = [run_page(page, Path(sys.argv[1]).resolve()) for page in map(Path, sys.argv[2:] or PAGES)]
    sys.exit(not all(results))
