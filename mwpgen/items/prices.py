"""How large an amount of money in a story may believably be."""

import re
from fractions import Fraction

from mwpgen.checker.verdicts import Quantity
from mwpgen.curriculum.referring import head
from mwpgen.curriculum.scenes import Noun, Range
from mwpgen.items.drawing import CENT, Span
from mwpgen.items.scales import capacity
from mwpgen.items.told import Told, dimension_of, is_noun
from mwpgen.language.units import Unit

ONE = Fraction(1)
# Ranges that hold in any scene, in dollars.
ANY_PRICE, WAGE, SAVINGS, COUPON = (2, 12), (5, 20), (100, 2000), (1, 10)
BY_MEASURE = (2, 6)
CENTS, BILLS = (5, 95), (5, 10, 20, 50, 100)


def money_span(story: Told, slot: str, quantity: Quantity, unit: Unit, clause: str) -> Span:
    if unit.size == 1:
        return Span(*CENTS, step=ONE)
    scale = story.currency.scale
    if re.search(r"\bpa(ys?|id)\b.* with\b|\bcashier\b|\bbill\b(?! (is|was|comes|came))", clause) and scale == 1:
        return Span(BILLS[0], BILLS[-1], choices=BILLS)
    if re.search(r"\b(coupon|off|discount|ship|shipping)\b", clause):
        return Span(COUPON[0] * scale, COUPON[1] * scale, CENT)
    if re.search(r"\binterest\b", story.rendering.text):
        return Span(SAVINGS[0] * scale, SAVINGS[1] * scale, step=Fraction(50))
    if goal := _goal(story, clause):
        return Span(goal[0] * scale, goal[1] * scale, CENT)
    goods = _priced_goods(story, slot, clause)
    per = quantity.per or (goods.one if goods else "")
    low, high = price_of(story, per) if per else wallet(story)
    return Span(low * scale, high * scale, CENT)


def _priced_goods(story: Told, slot: str, clause: str) -> Noun | None:
    """The thing of which an amount is the price, if it is one thing's price."""
    if re.search(r"\bprice\b|\bneed\w* .* to buy an? ", clause):
        # "The sale price is $6" speaks of the thing that the story has named.
        return named_goods(story, clause) or named_goods(story, story.rendering.text.lower())
    return None if slot in story.totals else named_goods(story, clause)


def _goal(story: Told, clause: str) -> Range | None:
    """The price of what is saved up for, if the clause asks when that much will be saved."""
    saving = re.search(r"saving up for [^.]*", story.rendering.text.lower())
    named = named_goods(story, saving[0]) if saving and clause.startswith("after how many") else None
    return price_of(story, named.one) if named else None


def named_goods(story: Told, clause: str) -> Noun | None:
    """The one of the scene's goods that a clause names, in full or else by its last word."""
    goods = [noun for noun in (story.scene.extra, story.scene.thing) if noun]
    names = [(noun, noun.one) for noun in goods] + [(noun, head(noun.one)) for noun in goods]
    return next((noun for noun, name in names if re.search(rf"\b{re.escape(name.lower())}\b", clause)), None)


def price_of(story: Told, per: str) -> Range:
    scene = story.scene
    if dimension_of(per) == "time":
        return WAGE
    if scene.extra_price and is_noun(per, scene.extra):
        return scene.extra_price
    return scene.price or (BY_MEASURE if scene.units else ANY_PRICE)


def wallet(story: Told) -> Range:
    return (story.scene.price[0], capacity(story.scene)) if story.scene.price else (5, 100)
