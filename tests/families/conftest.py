"""Small families, written as an author would."""

import json

import pytest

from mwpgen.items.families import parse_family

PEARS = {
    "id": "pears",
    "stem": "{person} has {a} pears. {person.they} sells {b} pears. How many pears does {person.they} have left?",
    "variables": {
        "a": {"type": "whole", "min": 20, "max": 99},
        "b": {"type": "whole", "min": 10, "max": 60},
        "person": {"type": "person"},
    },
    "constraints": ["a > b"],
    "key": "a - b",
}


def _variable(spec):
    if isinstance(spec, range):
        return {"type": "whole", "min": spec.start, "max": spec.stop - 1}
    if isinstance(spec, list):
        return {"type": "word" if isinstance(spec[0], str | dict) else "whole", "values": spec}
    return {"type": "person"} if spec == "person" else spec


def _text(stem=None, key=None, variables=None, **fields):
    """The pears model with some fields changed or, given a stem, another model in which every feature varies."""
    model = PEARS if stem is None else {"id": "m", "stem": stem, "vary": ["digits", "regrouping", "denominators"]}
    changed = {name: _variable(spec) for name, spec in (variables or {}).items()}
    model = model | fields | {"variables": model.get("variables", {}) | changed, "key": key or model["key"]}
    return json.dumps({"format": 1, "id": "test", "models": [model]})


@pytest.fixture(scope="session")
def family_text():
    return _text


@pytest.fixture(scope="session")
def family():
    return lambda *args, **fields: parse_family(_text(*args, **fields))
