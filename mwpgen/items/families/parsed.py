"""An item model with its formulas and templates parsed, and checked for all that needs no numbers."""

import keyword
import re
from collections.abc import Iterator
from contextlib import contextmanager

from mwpgen.curriculum.situations import find_situation
from mwpgen.curriculum.standards import Limits, find_standard
from mwpgen.equation import Expr, Name, names, walk
from mwpgen.equation.solving import isolate
from mwpgen.errors import InputError
from mwpgen.items.families.domains import domain_of
from mwpgen.items.families.formulas import ARITY, Apply, Text, parse_formula, same, variables_in
from mwpgen.items.families.model import ItemModel
from mwpgen.items.families.people import Cast
from mwpgen.items.families.solutions import prove_solution
from mwpgen.items.families.templates import NumberSlot, WordSlot, parse_template, require_plain
from mwpgen.items.families.wording import Wording
from mwpgen.items.families.working import equation_side, operations, spellings, worked_steps

# Files from before `renamed` was a function may have a variable of that name.
RESERVED = frozenset({"x", "key", "mod", *ARITY, *keyword.kwlist}) - {"renamed"}


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Say where an error arose."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{subject}: {error}") from None


class Parsed:
    def __init__(self, model: ItemModel) -> None:
        self.model = model
        self.variables = {variable.name: variable for variable in model.variables}
        if taken := sorted(RESERVED & set(self.variables)):
            raise InputError(f"A variable cannot be called {taken[0]}, which has a meaning in formulas.")
        drawn = sorted(name for name, variable in self.variables.items() if variable.is_drawn)
        self.domains = {name: domain_of(self.variables[name]) for name in drawn}
        self.scope: dict[str, Expr] = {n: Name(n) if self.variables[n].is_number else Text(n) for n in drawn}
        words = [text for v in model.variables for w in v.values for text in (w.text, *dict(w.fields).values())]
        for word in words:
            require_plain(word)
        with naming("The key"):
            self.key = parse_formula(model.key, self.scope)
        with naming("The stem"):
            template = parse_template(model.stem, self.variables, self.scope)
            self.form = model.form or self._form(template)
            self.stem = Wording(template, self.variables, self.form)
            self._require_clear_slots()
        self.spelled = spellings(self.stem.slots)
        self.steps = operations(self.key, self.spelled)
        with naming("The equation"):
            self.equation = self.wording(self._equation(), "equation")
        self.scope["key"] = self.key
        self.constraints = {text: parse_formula(text, self.scope, "condition") for text in model.constraints}
        self.unit = None if model.unit is None else self.wording(f"{{key}} {model.unit}", "working")
        lines = model.solution or worked_steps(self.key, self.spelled, {})
        self.solution = [self.wording(line, "working") for line in lines]
        if model.solution:
            templates = [(line, wording.template) for line, wording in zip(lines, self.solution, strict=True)]
            prove_solution(templates, self.key, [*self.spelled, *map(Name, self.domains)])
        self.limits = find_standard(model.standard).limits if model.standard and not model.own else self._own_limits()
        if model.situation and not model.own:
            find_situation(model.situation)
        self.referred = {piece.name for piece in template if isinstance(piece, WordSlot) and piece.form}
        self.all_words = " ".join([model.stem, *words])
        self.cast = Cast(model.variables, self.referred, self.all_words)

    def wording(self, text: str, kind: str = "story") -> Wording:
        return Wording(parse_template(text, self.variables, self.scope), self.variables, self.form, kind)

    def _own_limits(self) -> Limits:
        """An author's own model may name a standard that is not in the catalog."""
        try:
            return find_standard(self.model.standard or "").limits
        except InputError:
            return Limits()

    def _form(self, template: tuple[object, ...]) -> str:
        """Answers are fractions where the story works in fractions, and otherwise decimals."""
        slots = [piece for piece in template if isinstance(piece, NumberSlot)]
        types = {variable.type for variable in self.variables.values()}
        has_fractions = "fraction" in types or re.search(r"[\d}]/[\d{]", self.model.stem)
        return (
            "fraction" if has_fractions and "decimal" not in types and not any(s.symbol for s in slots) else "decimal"
        )

    def _require_clear_slots(self) -> None:
        """Each variable is shown, so that no two draws read alike, and each numeral stands apart."""
        template = self.stem.template
        shown = {
            piece.name for piece in template if isinstance(piece, WordSlot) and not (piece.is_person and piece.form)
        }
        for index, slot in enumerate(template):
            if not isinstance(slot, NumberSlot):
                continue
            if any(isinstance(part, Apply) or len(list(walk(part))) > 1 for part in slot.parts):
                raise InputError(
                    f"{slot.source} is a formula. Show a variable, and tie it to others with a constraint."
                )
            parts = names(slot.value)
            shown |= set(parts)
            if len(slot.parts) > 1 and any(
                self.variables[p].type != "whole" or self.domains[p].least < 0 for p in parts
            ):
                raise InputError(f"The parts of the fraction {slot.source} must be whole variables from 0 up.")
            before = "".join(p if isinstance(p, str) else "0" for p in template[:index])
            after = "".join(p if isinstance(p, str) else "0" for p in template[index + 1 :])
            if re.search(r"(?:[\w./]|\d,)$", before) or re.match(r"[.,/]?\d", after):
                raise InputError(f"{slot.source} runs into what is next to it. Put a space between them.")
        if hidden := [name for name in self.variables if name not in shown]:
            raise InputError(f"It does not show the variable {hidden[0]}. Add {{{hidden[0]}}}, or remove the variable.")

    def _equation(self) -> str:
        sides = [Name("x"), self.key]
        if self.model.equation:
            if self.model.equation.count("=") != 1:
                raise InputError(f"'{self.model.equation}' needs one '=', and x for the answer.")
            sides = [parse_formula(side, self.scope | {"x": Name("x")}) for side in self.model.equation.split("=")]
            solved = isolate(sides[0], sides[1], "x")
            if solved is None or not same(solved, self.key) or "x" in variables_in(solved):
                raise InputError(f"Solving {self.model.equation} for x does not give the key, {self.model.key}.")
        fractions = frozenset(name for name, variable in self.variables.items() if variable.type == "fraction")
        return " = ".join(equation_side(side, self.spelled, fractions) for side in sides)
