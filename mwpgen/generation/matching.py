"""Finding the shapes, among those that the model learned, in which to ask for an equation's story."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, permutations

from mwpgen.equation import Equation, Name, substitute
from mwpgen.equation.algebra import fingerprint
from mwpgen.generation.slotting import Slotted, shape_text, with_slots
from mwpgen.generation.training_record import Setting, TrainingRecord
from mwpgen.items.shapes import FORMS, Shape, parse_shape

MAX_BINDINGS = 4
SIMILAR_SHAPES = 3


@dataclass(frozen=True)
class Match:
    """A shape to prompt with. `bindings` are the ways to put the user's numbers in it, the most natural first."""

    bindings: tuple[Slotted, ...]
    settings: tuple[Setting, ...]

    @property
    def shape(self) -> Shape:
        return self.bindings[0].shape


def matches(slottings: Sequence[Slotted], record: TrainingRecord) -> Iterator[list[Match]]:
    """Groups of matches, the best first: the same shape, the same in another order, then the same solution."""
    learned = list(record.shapes)

    def among(slotted: Slotted, texts: list[str], key: Callable[[Equation], object]) -> list[Match]:
        found = ((shape, _bindings(slotted, shape, key)) for shape in map(parse_shape, texts))
        return [Match(bindings, record.shapes[shape.text]) for shape, bindings in found if bindings]

    for slotted in slottings:
        own = slotted.shape.text
        yield among(slotted, [text for text in learned if _pattern(text) == _pattern(own)], _sides)
        yield among(slotted, [text for text in learned if _signs(text) == _signs(own)], _sides)
    for slotted in slottings:
        yield among(slotted, learned, _solution)


def unlearned(slotted: Slotted, record: TrainingRecord) -> Match:
    """The shape as it stands, in the settings of the learned shapes that look most like it."""
    own = slotted.shape
    if not record.shapes:
        # Published problems state only what x equals.
        own = parse_shape(shape_text(Name("x"), own.equation.solution))
        order = dict(zip(own.slots, sorted(own.slots, key=list(FORMS).index), strict=True))
        if all(FORMS[old] == FORMS[new] for old, new in order.items()):
            solution = substitute(own.equation.solution, {old: Name(new) for old, new in order.items()})
            return Match((slotted.renamed(parse_shape(shape_text(Name("x"), solution)), order),), ())
        return Match((slotted,), ())

    def likeness(text: str) -> float:
        return difflib.SequenceMatcher(None, _pattern(own.text), _pattern(text)).ratio()

    nearest = sorted(record.shapes, key=likeness, reverse=True)[:SIMILAR_SHAPES]
    return Match((slotted,), tuple(dict.fromkeys(pair for text in nearest for pair in record.shapes[text])))


def _pattern(shape: str) -> list[str]:
    return [FORMS.get(token, token) for token in shape.split()]


def _signs(shape: str) -> Counter[str]:
    return Counter(re.findall(r"[-+*/%]|ceil|floor|mod", shape))


def _sides(equation: Equation) -> object:
    return {fingerprint(equation.left), fingerprint(equation.right)}


def _solution(equation: Equation) -> object:
    return fingerprint(equation.solution)


def _bindings(slotted: Slotted, shape: Shape, key: Callable[[Equation], object]) -> tuple[Slotted, ...]:
    own = slotted.shape
    forms = [own.form(slot) for slot in own.slots]
    if sorted(forms) != sorted(map(shape.form, shape.slots)):
        return ()
    wanted = key(shape.equation)
    renamings = (
        dict(zip(own.slots, order, strict=True))
        for order in permutations(shape.slots)
        if list(map(shape.form, order)) == forms
    )
    found = (slots for slots in renamings if key(with_slots(own.equation, slots)) == wanted)
    return tuple(slotted.renamed(shape, slots) for slots in islice(found, MAX_BINDINGS if slotted.given else 1))
