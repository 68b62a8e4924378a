import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data" / "problems"
THINGS = ["pears", "coins", "shells", "books", "stamps", "eggs", "beads", "rocks"]
STORIES = [
    ("Ann has {a} {thing}. She finds {b} more. How many now?", "x = {a} + {b}"),
    ("Bob has {a} {thing}. He loses {b}. How many are left?", "x = {a} - {b}"),
    ("Cy lost {b} of his {a} {thing}. How many are left?", "x = {a} - {b}"),
]
CONFIG = """
[data]
source = {source}
valid_share = 0.1
[model]
base = "scratch"
layers = 1
width = 32
dropout = 0.1
[[stages]]
keywords = "selector"
epochs = 2
batch_size = 8
learning_rate = 3e-3
[[stages]]
keywords = "selector"
alpha = 1.0
epochs = 2
batch_size = 8
learning_rate = 1e-3
[mwp2eq]
epochs = 2
batch_size = 8
learning_rate = 3e-3
[trainer]
checkpoint_every = 3
"""


@pytest.fixture(scope="session")
def config_file(tmp_path_factory):
    """The whole method, for a one-layer model on 60 small problems."""
    folder, draw = tmp_path_factory.mktemp("tiny"), random.Random(0)
    rows = []
    for _ in range(60):
        fields = {"a": draw.randint(20, 90), "b": draw.randint(2, 19), "thing": draw.choice(THINGS)}
        text, equation = draw.choice(STORIES)
        rows.append(json.dumps({"text": text.format(**fields), "equation": equation.format(**fields)}))
    (folder / "rows.jsonl").write_text("\n".join(rows))
    (folder / "tiny.toml").write_text(CONFIG.format(source=json.dumps(str(folder / "rows.jsonl"))))
    return folder / "tiny.toml"


@pytest.fixture
def shared_data(monkeypatch):
    folder = Path(os.environ.get("MWPGEN_DATA", SHARED))
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    monkeypatch.setenv("MWPGEN_DATA", str(folder))


@pytest.fixture
def python():
    """Run Python in a process of its own, where accelerate can be set up afresh."""

    def run(*words, gpu=False):
        environment = os.environ | {"OMP_NUM_THREADS": "1"} | ({} if gpu else {"CUDA_VISIBLE_DEVICES": ""})
        done = subprocess.run([sys.executable, *map(str, words)], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    return run
