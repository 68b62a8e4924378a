"""Filling a template for a batch of draws.

Agreement is worked out once for each kind of draw, into a format string. The rest is substitution.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

import numpy as np

from mwpgen.equation import Name
from mwpgen.items.families.columns import Array, grouped
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.formulas import without_renaming
from mwpgen.items.families.model import Variable, Word
from mwpgen.items.families.people import pronoun_form
from mwpgen.items.families.pronouns import agree_with
from mwpgen.items.families.templates import Choice, NumberSlot, Template, WordSlot, escape, number_slots
from mwpgen.items.families.writing import Style, form_of, write_column
from mwpgen.items.families.written_methods import digits
from mwpgen.language.agreement import FUNCTION_WORDS, agree, article_for
from mwpgen.language.nouns import listed, plural, singular
from mwpgen.language.units import find_unit

# Marks that stand for numbers, for names (they are capital letters) and for subject pronouns.
NUMBER_MARK, NAME_MARK, SUBJECT_MARK = 0xE000, 0x10400, "\uf000"
NUMBER = re.compile("([\ue000-\ue0ff])")
ARTICLE = re.compile(r"\b([Aa])n? $")
# It is "1 dozen eggs".
COLLECTIVES = ("dozen", "hundred", "thousand", "million", "billion")
PHRASE_END = re.compile(rf"^(?: [a-z]+)?? ([a-z]+s)(?:$|[.,?!]| (?:{'|'.join(sorted(FUNCTION_WORDS))})\b)")
SENTENCE_START = re.compile(r"(?:^|[.?!][\"”]? )[\"“]?$")
# A calculation that is written twice, where its fractions needed no renaming.
ECHO = re.compile(r"^([^=]+ = )\1")


def singular_phrase(phrase: str) -> str:
    head, of, rest = phrase.partition(" of ")
    lead, space, noun = head.rpartition(" ")
    return lead + space + singular(noun) + of + rest


def plural_in(story: str, phrase: str) -> str:
    """The plural of what a story counts. The story's own form comes first, since "candy" may stay as it is."""
    counted, per, rate = phrase.partition(" per ")
    lead, space, noun = counted.rpartition(" ")
    told = (word for word in re.findall(r"[a-z]+", story) if word != noun and singular(word) == noun)
    if "of" in counted.split() or singular(noun) != noun or not noun:
        return phrase
    return lead + space + next(told, plural(noun)) + per + rate


class Wording:
    """`form` is that of worked-out numbers. `kind` is "story", "working" or "equation"."""

    def __init__(self, template: Template, variables: Mapping[str, Variable], form: str, kind: str = "story") -> None:
        self.template, self.kind = template, kind
        self.slots = number_slots(template)
        self.styles = [self._style(slot, variables, form) for slot in self.slots]
        subjects = [piece.subject for piece in template if isinstance(piece, Choice)]
        self.counts = [slot.value for slot in self.slots] + [s for s in subjects if not isinstance(s, str)]
        wordy = [piece.name for piece in template if isinstance(piece, WordSlot)]
        self.wordy = [variables[name] for name in dict.fromkeys(wordy + [s for s in subjects if isinstance(s, str)])]
        self.people = [variable.name for variable in self.wordy if variable.type == "person"]
        self.after_article = [
            slot
            for before, slot in pairwise(template)
            if isinstance(slot, NumberSlot) and isinstance(before, str) and ARTICLE.search(before)
        ]
        self.renames = any(without_renaming(slot.value) != slot.value for slot in self.slots)
        self._formats: dict[tuple[int, ...], str] = {}

    def _style(self, slot: NumberSlot, variables: Mapping[str, Variable], form: str) -> Style:
        variable = variables.get(slot.value.name) if isinstance(slot.value, Name) else None
        form = form_of(variable) if variable else "decimal" if form == "decimal" else "mixed"
        return Style("mixed" if len(slot.parts) > 1 else form, slot.symbol, plain=self.kind == "equation")

    def signature(self, draws: Draws) -> list[Array]:
        """Draws that agree in these columns differ only in their digits and their built-in names."""
        columns = [draws.value(count).size_class for count in self.counts]
        for slot in self.after_article:
            whole = abs(draws.value(slot.parts[0])).floor
            lead = whole // 1000 ** (np.maximum(digits(whole) - 1, 0) // 3)
            columns += [np.isin(lead, (8, 11, 18)) | (lead // 10 == 8) | (lead // 100 == 8)]
        for variable in self.wordy:
            words = draws.words[variable.name]
            columns.append(words.picks if variable.is_drawn else words.pronouns)
        return columns

    def render(self, draws: Draws) -> list[str]:
        signature = self.signature(draws)
        firsts, groups = grouped(signature, draws.size)
        formats = [self._format(draws, row, signature) for row in firsts]
        texts = list(map(str.format, np.array(formats, object)[groups].tolist(), *self._fillings(draws)))
        return [ECHO.sub(r"\1", text) for text in texts] if self.renames else texts

    def spans(self, draws: Draws) -> list[range]:
        """Where each number slot stands in the text of the first draw."""
        fillings = [column[0] for column in self._fillings(draws[:1])]
        marked = self._format(draws, 0, self.signature(draws[:1])).format(
            *(f"\ue000{filling}\ue000" for filling in fillings[: len(self.slots)]), *fillings[len(self.slots) :]
        )
        edges = [mark.start() - index for index, mark in enumerate(NUMBER.finditer(marked))]
        return list(map(range, edges[::2], edges[1::2]))

    def _fillings(self, draws: Draws) -> list[list[str]]:
        columns = []
        for slot, style in zip(self.slots, self.styles, strict=True):
            if len(slot.parts) == 1:
                columns.append(write_column(draws.value(slot.value), style))
            else:
                parts = [write_column(draws.value(part), Style(plain=True)) for part in slot.parts]
                columns.append(list(map((slot.symbol + "{} " * (len(parts) - 2) + "{}/{}").format, *parts)))
        return columns + [draws.words[name].texts.tolist() for name in self.people]

    def _format(self, draws: Draws, row: int, signature: list[Array]) -> str:
        kind = tuple(int(column[row]) for column in signature)
        if kind not in self._formats:
            one = draws[row : row + 1]
            text = self._with_numbers(_with_subjects(self._with_words(one)), one)
            marks = {NUMBER_MARK + index: f"{{{index}}}" for index in range(len(self.slots))}
            marks |= {NAME_MARK + index: f"{{{len(self.slots) + index}}}" for index in range(len(self.people))}
            self._formats[kind] = escape(text).translate(marks)
        return self._formats[kind]

    def _with_words(self, one: Draws) -> str:
        text, numbers = "", 0
        for piece in self.template:
            if isinstance(piece, str):
                text += piece
            elif isinstance(piece, NumberSlot):
                text, numbers = text + chr(NUMBER_MARK + numbers), numbers + 1
            elif isinstance(piece, Choice):
                text += _chosen(piece, one)
            elif piece.is_person and not piece.form:
                text += chr(NAME_MARK + self.people.index(piece.name))
            else:
                word = _spelled(piece, one.words[piece.name].at(0))
                word = word[0].upper() + word[1:] if SENTENCE_START.search(text) and self.kind == "story" else word
                text = _with_article(text, word) + (SUBJECT_MARK if piece.form == "they" and piece.is_person else "")
                text += word
        return text

    def _with_numbers(self, marked: str, one: Draws) -> str:
        words = [one.words[variable.name].at(0) for variable in self.wordy]
        singulars = {w.text.split()[-1]: own.split()[-1] for w in words if (own := w.get("one"))}
        text, *rest = NUMBER.split(marked)
        chosen = self._has_choice()
        for index, (mark, after) in enumerate(zip(rest[::2], rest[1::2], strict=True)):
            slot, value = self.slots[index], one.value(self.slots[index].value).at(0)
            if not (slot.symbol or slot.is_percent or chosen[index] or self.kind == "equation"):
                text, after = _agreeing(text, value, after, self.styles[index].form != "decimal", singulars)
            if slot in self.after_article:
                text = _with_article(text, self._fillings(one)[index][0])
            if value < 0 and self.kind != "story" and re.search(r"[-+*/−×÷] $|mod $", text):
                mark = f"({mark})"
            text += mark + after
        return text

    def _has_choice(self) -> list[bool]:
        """For each number, whether the author has chosen the forms of the words after it."""
        found: list[bool] = []
        for piece in self.template:
            if isinstance(piece, NumberSlot):
                found.append(False)
            elif found and isinstance(piece, Choice) and piece.subject == self.slots[len(found) - 1].value:
                found[-1] = True
        return found


def _agreeing(
    before: str, value: Fraction, after: str, is_fraction: bool, singulars: Mapping[str, str]
) -> tuple[str, str]:
    """It is "1 cup is" and "3/4 cup", but "0.75 cups"."""
    word = "".join(after.split()[:1]).rstrip(".,?")
    if word in COLLECTIVES:
        return before, after
    if abs(value) == 1:
        # "Games" stays plural in "1 games shop", but not where the phrase ends with it.
        heads = {head: singular(head) for head in PHRASE_END.findall(after)[:1] if head in listed("plural_modifier")}
        return agree(before, value, after, {**heads, **singulars})
    if is_fraction and 0 < value < 1 and word not in ("of", "times", "more") and not find_unit(word):
        # The noun is as for one, but no verb is.
        return before, agree("has ", Fraction(1), after, singulars)[1]
    return agree(before, value, after, singulars) if is_fraction else (before, after)


def _chosen(choice: Choice, one: Draws) -> str:
    if isinstance(choice.subject, str):
        return choice.many if one.words[choice.subject].at(0).pronoun == "they" else choice.one
    return choice.one if abs(one.value(choice.subject).at(0)) == 1 else choice.many


def _spelled(slot: WordSlot, word: Word) -> str:
    if slot.is_person:
        return pronoun_form(word.pronoun, slot.form)
    if own := word.get(slot.form):
        return own
    if slot.form == "many" and singular_phrase(word.text) == word.text:
        return plural(word.text)
    return singular_phrase(word.text) if slot.form == "one" else word.text


def _with_article(text: str, following: str) -> str:
    article = ARTICLE.search(text)
    return f"{text[: article.start()]}{article[1]}{article_for(following)[1:]} " if article else text


def _with_subjects(marked: str) -> str:
    while SUBJECT_MARK in marked:
        before, _, rest = marked.partition(SUBJECT_MARK)
        pronoun = re.split(r"\W", rest, maxsplit=1)[0]
        before, after = agree_with(before, pronoun, rest[len(pronoun) :])
        marked = before + pronoun + after
    return marked
