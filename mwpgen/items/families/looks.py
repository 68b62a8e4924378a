"""Whether a fraction can be picked from among the options by its look alone."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction


def stands_out(key: Fraction | int, wrongs: Iterable[Fraction | int], parts: int = 1) -> bool:
    """Whether the key alone has the largest denominator, or alone has most in common with the other options.

    The values are counted in `parts` of a whole, and are seen as mixed numbers in lowest terms.
    """
    values = [Fraction(value, parts) for value in (key, *wrongs)]
    looks = [tuple(enumerate((*divmod(abs(v.numerator), v.denominator), v.denominator))) for v in values]
    counts = Counter(part for look in looks for part in look)
    own, *others = (sum(counts[part] for part in look) for look in looks)
    return own > max(others) or values[0].denominator > max(wrong.denominator for wrong in values[1:])
