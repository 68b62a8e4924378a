"""The words that the patterns can write, for the generator's gate against invented words."""

import re

from mwpgen.curriculum.theme_files import CHOICES
from mwpgen.language.nouns import plural
from training.actor import CASTS
from training.grammar import FIELD, all_patterns, data
from training.wording import past_of

# Words that the composer's code supplies.
SUPPLIED = """a an the remaining in into on group groups set sets fill fills filled make makes made it them are go went
ones is was"""


def vocabulary() -> list[str]:
    words = data("words")
    texts = [FIELD.sub(" ", pattern.text) for pattern in all_patterns()]
    texts += [past_of(verb) for text in texts for verb in re.findall(r"~(\w+)", text)]
    texts += [SUPPLIED, *words["days"], *(phrase for phrases in words["phrases"].values() for phrase in phrases)]
    texts += [word for table in (*CASTS, *words["sizes"].values()) for word in table.values()]
    units = {unit for pairs in words["conversions"].values() for pair in pairs for unit in pair}
    texts += [form for unit in (*units, "mile", *CHOICES["time"]) for form in (unit, plural(unit))]
    defaults = (table for table in data("defaults").values() if isinstance(table, dict))
    texts += [str(value) for table in defaults for field, value in table.items() if field != "subject"]
    return sorted(set(re.findall(r"[a-z]+", " ".join([*texts, *CHOICES["size"]]).lower())))
