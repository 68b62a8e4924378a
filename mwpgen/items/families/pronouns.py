"""Making verbs agree with a subject pronoun: "she has", "they have", "do they have"."""

import re

from mwpgen.language import verbs
from mwpgen.language.agreement import ADVERBS, FUNCTION_WORDS, SINGULAR_VERBS
from mwpgen.language.nouns import singular

FOR_ONE = SINGULAR_VERBS | {"don't": "doesn't", "aren't": "isn't", "haven't": "hasn't", "weren't": "wasn't"}
FOR_THEY = {one: many for many, one in FOR_ONE.items()}
MODALS = ("did", "had", "will", "would", "can", "could", "must", "shall", "should", "may", "might")
AUXILIARY = re.compile(rf"(?i)\b({'|'.join([*FOR_ONE, *FOR_THEY, *MODALS])}) $")
SKIPPED = "|".join([*ADVERBS, "later", "next", "first", "only", "just", "already", "always", "never", "often", "soon"])
VERB = re.compile(rf"(?: (?:{SKIPPED}|(?!(?:f|supp|app|rep|multip|tal)ly\b)[a-z]+ly))* ([a-z']+)\b")
JOINT = re.compile(r",? (?:and|but|or)\b|,(?= )")
SUBJECT = re.compile(r" (?:she|he|they|it|there|so|which|who|how|what)\b|.* (?:is|are|has|have|was|were)\b")
AFTER_VERB = FUNCTION_WORDS | {"some", "another", "half", "all", "back", "down"}


def agree_with(before: str, pronoun: str, after: str) -> tuple[str, str]:
    """Rewrite the text on each side of a subject pronoun. It may have been written for any of the three."""
    is_they = pronoun.lower() == "they"
    end = next((stop.start() for stop in re.finditer(r"[.?!](?!\w)", after)), len(after))
    auxiliary = AUXILIARY.search(before)
    if auxiliary and after[end : end + 1] == "?":
        word = (FOR_THEY if is_they else FOR_ONE).get(auxiliary[1].lower(), auxiliary[1].lower())
        return f"{before[: auxiliary.start()]}{word.capitalize() if auxiliary[1].istitle() else word} ", after
    first = VERB.match(after)
    if first is None:
        return before, after
    verb = _agreeing(first[1], is_they)
    rest = after[first.end() : end]
    # In "they want to buy 3 and eat 2", the second verb follows "to".
    is_plain = verb != first[1] and not any(word in verbs.forms() for word in re.findall(r" to (\w+)", rest))
    rest = _joined_verbs(rest, is_they) if is_they or is_plain else rest
    return before, after[: first.start(1)] + verb + rest + after[end:]


def _agreeing(word: str, is_they: bool) -> str:
    if word in FOR_ONE or word in FOR_THEY:
        return (FOR_THEY if is_they else FOR_ONE).get(word, word)
    known = verbs.forms().get(word, {})
    if is_they:
        return next((verb for verb, forms in known.items() if "third" in forms), word if known else singular(word))
    is_past = any("past" in forms for forms in known.values()) or (not known and word.endswith("ed"))
    is_base = "base" in known.get(word, ()) if known else singular(word) == word
    return verbs.inflect(word, "third") if is_base and not is_past and word not in (*MODALS, *FUNCTION_WORDS) else word


def _joined_verbs(rest: str, is_they: bool) -> str:
    """The rest of the sentence, with each verb that shares the subject: "she buys 3 and eats 2"."""
    for joint in reversed(_shared_joints(rest)):
        rest = rest[: joint.start(1)] + _agreeing(joint[1], is_they) + rest[joint.end(1) :]
    return rest


def _shared_joints(rest: str) -> list[re.Match[str]]:
    found = []
    joints = list(JOINT.finditer(rest))
    for joint, end in zip(joints, [*(joint.start() for joint in joints[1:]), len(rest)], strict=False):
        verb = VERB.match(rest, joint.end(), end)
        if verb and (verb[1] in verbs.forms() or verb[1] in FOR_THEY) and _has_object(rest[verb.end() : end]):
            found.append(verb)
        elif SUBJECT.match(rest, joint.end(), end) or rest[joint.end() : end].strip()[:1].isupper():
            break
    return found


def _has_object(after: str) -> bool:
    """Tells the verb in "and plants 3 trees" from the noun in "3 seeds and plants in a box"."""
    word = (after.split() or ["in"])[0]
    return not word.islower() or word in AFTER_VERB - {"in", "on", "at", "to", "for", "from", "with", "of", "each"}
