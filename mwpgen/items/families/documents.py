"""Reading and writing a family file's YAML, and holding it to the schema."""

import difflib
import io
import json
import re
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.scalarbool import ScalarBoolean

from mwpgen.errors import InputError

FORMAT = 1
SCHEMA = Path(__file__).parent / "data" / "family.schema.json"
MAX_SIZE = 2_000_000
MAX_LINES = 100_000
MAX_NODES = 200_000
MAX_DEPTH = 12
# YAML takes long over deep brackets, so they are counted first, with room for strays in text.
MAX_BRACKETS = 100
OPTIONAL = ("title", "topic", "standard", "situation", "equation", "unit", "form", "feedback")
TYPES = {"object": "a mapping", "array": "a list", "string": "text", "boolean": "true or false", "null": "empty"}
BRACE_HINT = ' Text that starts with "{", or holds ": ", must be in quotes.'
# What a line that YAML refuses may hold, and the advice for it.
HINTS = {
    r"^\s*```": " Delete the lines that start with ```.",
    r"^(?:<{7}|={7}|>{7})": " It holds a git conflict: keep one version, and delete the marks.",
    r"\t": " Indent with spaces, not tabs.",
    r"\xa0": " It has a no-break space, as text from a web page may: type the spaces again.",
    r"\{\w+[.}]|: .*: ": BRACE_HINT,
}


def yaml() -> YAML:
    """Keeps comments and quotes, and builds no objects of its own."""
    codec = YAML()
    codec.preserve_quotes, codec.width = True, 4096
    codec.indent(mapping=2, sequence=4, offset=2)
    return codec


def read_document(text: str) -> Any:
    if len(text) > MAX_SIZE or text.count("\n") > MAX_LINES:
        raise InputError(f"It is too large: the limit is {MAX_SIZE:,} characters, on {MAX_LINES:,} lines.")
    if max(accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", text)), default=0) > MAX_BRACKETS:
        raise InputError(f"It is nested too deeply: the limit is {MAX_DEPTH} levels.")
    try:
        return yaml().load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = "\n".join(text.splitlines()[max(mark.line - 1, 0) : mark.line + 1]) if mark else ""
        problem = str(getattr(error, "problem", None) or error).partition(" with value")[0]
        hint = next((hint for pattern, hint in HINTS.items() if re.search(pattern, line, re.MULTILINE)), "")
        raise InputError(f"{f'Line {mark.line + 1}' if mark else 'It'} is not valid YAML: {problem}.{hint}") from None
    except (RecursionError, TypeError, ValueError):
        raise InputError("It is nested too deeply, or holds a value that YAML cannot read.") from None


def dump_document(document: Any) -> str:
    text = io.StringIO()
    yaml().dump(document, text)
    return text.getvalue()


def as_text(value: object) -> str:
    return f"{Decimal(str(value)):f}" if isinstance(value, float) else " ".join(str(value).split())


def plain_data(document: Any) -> Any:
    """The document as JSON would hold it, with its aliases written out. An optional text left empty is left out."""
    count = 0

    def convert(node: Any, depth: int) -> Any:
        nonlocal count
        if (count := count + 1) > MAX_NODES or depth > MAX_DEPTH:
            raise InputError(f"It has more than {MAX_NODES:,} values, or more than {MAX_DEPTH} levels.")
        if isinstance(node, dict):
            return {
                str(key): convert(value, depth + 1)
                for key, value in node.items()
                if value is not None or key not in OPTIONAL
            }
        if isinstance(node, list):
            return [convert(item, depth + 1) for item in node]
        if node is None or isinstance(node, bool | ScalarBoolean):
            return None if node is None else bool(node)
        for kind in (int, float, str):
            if isinstance(node, kind):
                return kind(node)
        if isinstance(node, date):
            return node.isoformat()
        raise InputError("It has a YAML tag. A family holds only text, numbers, lists and mappings.")

    return convert(document, 0)


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(json.loads(SCHEMA.read_text(encoding="utf-8")))


def validate(data: Any) -> None:
    if not isinstance(data, dict) or not {"format", "models"} & set(data):
        raise InputError("It is not a family file. `mwpgen family new` writes one.")
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"It is in format {data['format']}, and this mwpgen reads format {FORMAT}. Upgrade mwpgen.")
    errors = list(_validator().iter_errors(data))
    if errors:
        # A misspelt field is also a missing one, and the misspelling says more.
        error = min(errors, key=lambda error: error.validator != "additionalProperties")
        raise InputError(f"{_place(data, list(error.absolute_path))} {_fault(error)}")


def _place(data: Any, path: list[Any]) -> str:
    steps = [f"entry {step + 1}" if isinstance(step, int) else step for step in path]
    if len(path) < 2 or path[0] != "models":
        return f"Its {steps[0]}" if path else "It"
    model = data["models"][path[1]]
    name = model.get("id") if isinstance(model, dict) else None
    return f"Model {str(name or path[1] + 1)[:60]}" + (f": {', '.join(steps[2:])}" if steps[2:] else "")


def _fault(error: ValidationError) -> str:
    wanted: Any = error.validator_value
    found: Any = error.instance
    schema: Any = error.schema
    shown = json.dumps(found, ensure_ascii=False)[:60]
    match error.validator:
        case "additionalProperties":
            field = next(name for name in found if name not in schema["properties"])
            if field.isdigit():
                return "has a number with a comma in it. Numbers have no commas here: write 10000."
            close = difflib.get_close_matches(field.lower(), schema["properties"], 1)
            advice = f"Did you mean {close[0]}?" if close else f"Its fields are {', '.join(schema['properties'])}."
            return f"has no field '{field[:40]}'. {advice}"
        case "required":
            return f"needs the field {next(name for name in wanted if name not in found)}."
        case "type":
            kinds = " or ".join(
                TYPES.get(kind, f"a {kind}") for kind in ([wanted] if isinstance(wanted, str) else wanted)
            )
            return f"must be {kinds}, not {shown}." + BRACE_HINT * (isinstance(found, dict) and "string" in wanted)
        case "enum":
            return f"must be {' or '.join(dict.fromkeys(map(str, wanted)))}, not {shown}."
        case "pattern":
            return f"has {shown}, where it needs {schema['description']}."
        case "maxItems" | "maxProperties":
            return f"must have at most {wanted:,} entries."
        case "maxLength":
            return f"is too long: the limit is {wanted:,}."
        case "minItems" | "minLength":
            return "is empty."
    return f"is wrong: {error.message[:200]}."
