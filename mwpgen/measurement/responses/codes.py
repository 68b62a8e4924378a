"""Numbers among written answers that are more likely a code for no answer, as 9 and 99 often are."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import permutations

from mwpgen.equation.numerals import NUMERAL
from mwpgen.measurement.responses.answers import value_of
from mwpgen.measurement.responses.columns import CODES, NEGATIVE_CODES

# An answer this near its key is a slip.
_SLIP = 3
_MOST_NUMBERS = 8


def suspect_codes(cases: Iterable[tuple[str, str, str, int]], keys: Sequence[str]) -> set[str]:
    """Each case is an answer, its key, the story or "", and how often that occurs."""
    rights = {value for key in keys if (value := value_of(key)) is not None}
    seen: set[Fraction] = set()
    unexplained: set[Fraction] = set()
    times: Counter[Fraction] = Counter()
    under: dict[Fraction, set[Fraction]] = {}
    for answer, key, story, count in cases:
        if (value := value_of(answer)) is None or (right := value_of(key)) is None:
            continue
        seen.add(value)
        if value in CODES and value != right and not _follows_from(value, story):
            unexplained.add(value)
        if abs(value - right) > _SLIP:
            times[value] += count
            under.setdefault(value, set()).add(right)
    others = rights | (seen - {*CODES, *NEGATIVE_CODES})
    lengths = {len(str(int(abs(value)))) for value in others}
    suspects = set() if any(value < 0 for value in rights) else set(NEGATIVE_CODES)
    for code in map(Fraction, CODES):
        odd_length = times[code] and len(str(code)) not in lengths
        rivals = 1 + times[code - 2] + times[code + 2]
        too_common = len(under.get(code, ())) >= 3 and times[code] >= (5 if code < 10 else 3) * rivals
        if odd_length or too_common or (code in unexplained and _stands_apart(code, rights, others)):
            suspects.add(int(code))
    return set(map(str, suspects))


def _stands_apart(code: Fraction, keys: set[Fraction], others: set[Fraction]) -> bool:
    """Whoever picks a code picks one above every key. However rare, it is then in doubt, unless pupils write the
    numbers around it too. Around 9 they always do, so that tells nothing."""
    return code > max(keys) and (code < 10 or not any(0 < abs(value - code) <= _SLIP for value in others))


def _follows_from(value: Fraction, story: str) -> bool:
    """Whether a pupil could get the value by copying one of the story's numbers, or by one operation on two."""
    numbers = [number for text in re.findall(NUMERAL, story)[:_MOST_NUMBERS] if (number := value_of(text)) is not None]
    return value in numbers or any(
        value in (a + b, a - b, a * b) or value * b == a for a, b in permutations(numbers, 2)
    )
