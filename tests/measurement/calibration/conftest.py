from pathlib import Path

import pytest

SHARED = Path(__file__).parents[4] / "shared" / "data" / "responses"


@pytest.fixture(scope="session")
def data():
    if not SHARED.is_dir():
        pytest.skip("needs the shared folder of responses")
    return SHARED


@pytest.fixture
def write(tmp_path):
    def write(text, name="responses.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def triples():
    def triples(responses):
        rows = zip(responses.person, responses.item, responses.correct, strict=True)
        return [(responses.persons[person], responses.items[item], correct) for person, item, correct in rows]

    return triples
