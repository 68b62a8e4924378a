"""`model_from_story`: one story in, an item model that passes its check out."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mwpgen.checker import Reading, check
from mwpgen.curriculum.scenes import Scene
from mwpgen.curriculum.situations import SITUATIONS
from mwpgen.curriculum.standards import Limits, find_standard
from mwpgen.equation import Expr, Op, parse_equation, walk
from mwpgen.equation.numerals import format_number
from mwpgen.errors import InputError
from mwpgen.items.drawing import Span, Spans
from mwpgen.items.families.authoring.constraints import constraints_for, formula_text
from mwpgen.items.families.authoring.distractors import distractors_for
from mwpgen.items.families.authoring.equations import own_key, story_order
from mwpgen.items.families.authoring.givens import Given, find_givens
from mwpgen.items.families.authoring.labels import Labels, guess_unit, labels_of, solution_for
from mwpgen.items.families.authoring.ranges import variable_for
from mwpgen.items.families.authoring.routes import plainest
from mwpgen.items.families.authoring.stems import with_numbers, with_people, with_thing
from mwpgen.items.families.checking import NOBODY_THEY, checked
from mwpgen.items.families.conditions import generalize
from mwpgen.items.families.formulas import parse_formula
from mwpgen.items.families.model import ItemModel, Variable
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.space import example_of
from mwpgen.items.magnitudes import spans_for
from mwpgen.items.proportions import sides
from mwpgen.items.told import Told
from mwpgen.language.currencies import CURRENCIES, DOLLAR
from mwpgen.language.fitness import plain
from mwpgen.language.proofreading import sentences
from mwpgen.language.rendering import Rendering

SIGNS = {"add-to": "+", "take-from": "-", "put-together": "+-", "compare": "+-"}
NO_SCENE = Scene("any", "")


def model_from_story(
    text: str,
    equation: str | None = None,
    *,
    id: str | None = None,
    topic: str | None = None,
    standard: str | None = None,
    situation: str | None = None,
    vary: Sequence[str] = (),
    keep: Collection[Fraction] = (),
    scene: Scene | None = None,
    own: bool = False,
) -> ItemModel:
    """An item model whose instances are isomorphs of the story. Raises `InputError` unless the checker passes it.

    Numbers in `keep` do not vary. A `scene` gives believable ranges. With `own`, a story that the checker
    cannot read takes its key from the equation, and its instances are unchecked.
    """
    text = " ".join(unicodedata.normalize("NFC", text).split())
    reading = _read(text, equation, own)
    found = find_standard(standard) if standard else None
    limits = found.limits if found else Limits()
    givens = find_givens(text, reading, keep)
    percents = [given.name for given in givens if given.is_percent]
    if reading:
        general = generalize(text, [given.placed for given in givens])
        answer, conditions, told = general.over_variables(reading.expression), general.conditions, general.equation
        key = plainest(answer, {given.name: given.value for given in givens})
        labels = labels_of(answer, (given.meaning for given in givens), reading, text) | {key: reading.unit}
    else:
        key, conditions, told = own_key(parse_equation(equation or ""), givens), (), None
        labels = {key: guess_unit(text) or ""}
    spans = _spans(text, reading, givens, scene, limits)
    numbers = tuple(
        variable_for(g, spans.slots.get(g.name, Span()), limits, bool(scene), "digits" in vary) for g in givens
    )
    model = ItemModel(
        id=id or name_for(topic or (reading.unit if reading else ""), text),
        stem=with_numbers(text, givens),
        key=formula_text(key, percents),
        variables=numbers,
        equation=story_order(equation, told, givens, key, percents),
        topic=topic,
        standard=found.id if found else None,
        situation=situation or _situation(reading, told or [key], text),
        example=tuple((given.name, format_number(given.number)) for given in givens),
        vary=tuple(dict.fromkeys(vary)),
        unit=None if reading else guess_unit(text),
        own=reading is None,
        provenance=(("story", text),),
    )
    if Parsed(model).form == "decimal" and (limits.uneven or (reading and "/" in reading.answer)):
        model = replace(model, form="fraction")
    parsed = Parsed(model)
    source = example_of(model)
    model = _with_constraints(model, constraints_for(parsed, source, conditions, spans.results, percents))
    # The checker's constants differ in form from those that are parsed from the file.
    labels = {parse_formula(formula_text(step, percents), parsed.scope): label for step, label in labels.items()}
    model = _most_varied(model, parsed, reading, labels)
    return replace(model, distractors=distractors_for(model, givens, reading.situations if reading else ()))


def name_for(subject: str, *contents: str) -> str:
    """An id that says what it is about, and differs from that of anything with other contents."""
    slug = "-".join(re.findall(r"[a-z]+", plain(subject).lower()))[:30].strip("-") or "item"
    return f"{slug}-{hashlib.sha256(' '.join(contents).encode()).hexdigest()[:5]}"


def _read(text: str, equation: str | None, own: bool) -> Reading | None:
    found = check(text, equation)
    if found.passed or (own and not found.reading and equation):
        return found.reading
    where = f' In "{found.sentence}"' if found.sentence else ""
    advice = " Reword it, or vouch for it yourself with --own and its equation, in numbers." * (not found.reading)
    raise InputError(f"The checker's verdict on the story is {found.verdict}.{where} {found.reason}{advice}")


def _situation(reading: Reading | None, told: Sequence[Expr], text: str) -> str | None:
    """The first that fits the maths as it is `told`. Pears put into bags are added to them, in a story that divides."""
    signs = {node.op for side in told for node in walk(side) if isinstance(node, Op)}
    found = [name for name in (reading.situations if reading else ()) if name in SITUATIONS]
    if found == ["add-to"] and signs == {"-"} and not re.search(r"\b(?:more|need\w*|must)\b", sentences(text)[-1]):
        # What one borrows, another loses, and the question is about the loser.
        return "take-from"
    return min(found, key=lambda name: name in SIGNS and signs.isdisjoint(SIGNS[name]), default=None)


def _spans(text: str, reading: Reading | None, givens: Sequence[Given], scene: Scene | None, limits: Limits) -> Spans:
    if reading is None:
        return Spans({})
    rendering = Rendering(text, tuple((g.span.start, g.span.stop + g.is_percent, g.name) for g in givens))
    currency = next((currency for currency in CURRENCIES if currency.symbol in text), DOLLAR)
    facts = reading, rendering, scene or NO_SCENE, limits, currency
    spans, story = spans_for(*facts), Told(*facts)
    # With no scene, all that is known of the results is which are positive, and which are whole.
    known = tuple((expr, Span(0 if span.low == 0 else -np.inf, step=span.step)) for expr, span in spans.results)
    lengths = {slot: story.clause(quantity) for slot, quantity in story.quantities.items() if story.is_side(slot)}
    named = sides(lengths, story.question, story.expression)
    longer = [(named["long"] - named["wide"], Span(low=0))] if {"long", "wide"} <= set(named) else []
    return Spans(spans.slots, (*(spans.results if scene else known), *longer))


def _with_constraints(model: ItemModel, constraints: Sequence[str]) -> ItemModel:
    """A limit on one whole variable is better said by its range."""
    variables, others = {variable.name: variable for variable in model.variables}, []
    for constraint in constraints:
        limit = re.fullmatch(r"([a-z]) <= (\d+)", constraint)
        if limit and variables[limit[1]].type == "whole" and variables[limit[1]].max is not None:
            variables[limit[1]] = replace(variables[limit[1]], max=Fraction(limit[2]))
        else:
            others.append(constraint)
    return replace(model, variables=tuple(variables.values()), constraints=tuple(others))


def _most_varied(model: ItemModel, parsed: Parsed, reading: Reading | None, labels: Labels) -> ItemModel:
    """The model with its people and its thing as variables, as far as the checker can still read every wording."""
    stem, things = with_thing(model.stem, reading) if reading else (model.stem, ())
    wordings: list[tuple[str, tuple[Variable, ...]]] = [with_people(stem, they) for they in (True, False)]
    for attempt, people in wordings:
        varied = replace(
            model,
            stem=attempt,
            variables=(*model.variables, *things, *people),
            solution=solution_for(parsed, labels, things[0].values[0].text if things else ""),
        )
        with suppress(InputError):
            ready = checked(varied, "")
            cases = ready.prover.cases.values() if ready.prover else ()
            if NOBODY_THEY not in ready.notes and not any(case.fault for case in cases):
                return varied
    return checked(replace(model, solution=solution_for(parsed, labels, "")), "").model
