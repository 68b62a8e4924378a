"""What the page's lists offer."""

from pathlib import Path

from mwpgen.curriculum.catalog import Catalog
from mwpgen.curriculum.situations import SITUATIONS
from mwpgen.curriculum.standards import standards
from mwpgen.export import FORMATS
from mwpgen.export.formats import next_step
from mwpgen.language.currencies import CURRENCIES
from mwpgen.web.lanes import Json


def list_options(themes: Path | None) -> Json:
    return {
        "standards": [_fields(standard, "id", "grade", "about", "partly") for standard in standards()],
        "topics": Catalog(themes).names,
        "situations": SITUATIONS,
        "currencies": [_fields(currency, "code", "symbol") for currency in CURRENCIES],
        "formats": [_fields(format, "name", "label", "parts") | _advice(format.name) for format in FORMATS.values()],
    }


def _advice(format: str) -> Json:
    return {"advice": next_step(format, drawn=False), "class_advice": next_step(format, drawn=True, named=True)}


def _fields(value: object, *names: str) -> Json:
    return {name: getattr(value, name) for name in names}
