import io
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from mwpgen.items.families import Instance, Option
from mwpgen.items.problem import Problem

SCHEMAS = Path(__file__).parents[3] / "shared" / "schemas"


@pytest.fixture(scope="session")
def problem():
    """Makes a problem. `wrong` lists (value, misconception, feedback), and the key goes second among them."""

    def make(text="Ana has 8 pears. She eats 3. How many are left?", answer="5", wrong=(), **fields):
        fields = {
            "equation": "x = 8 - 3",
            "unit": "pears",
            "solution": ("8 − 3 = 5 pears",),
            "verdict": "verified",
        } | fields
        if not wrong:
            return Problem(text=text, answer=answer, **fields)
        options = [Option(value, value, False, name, feedback) for value, name, feedback in wrong]
        options.insert(1, Option(answer, answer, True, None, ""))
        origin = {"model": "pears", "family": "fruit", "code": Problem(text, answer=answer, **fields).id}
        return Instance(text=text, answer=answer, **fields, **origin, options=tuple(options))

    return make


@pytest.fixture(scope="session")
def unzip():
    def read(data):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            return {name: package.read(name) for name in package.namelist()}

    return read


@pytest.fixture(scope="session")
def schema():
    if not SCHEMAS.is_dir():
        pytest.skip("needs ../shared/schemas")
    return lambda name: etree.XMLSchema(etree.parse(SCHEMAS / name))
