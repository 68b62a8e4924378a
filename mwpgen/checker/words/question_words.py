"""The word lists of `questions.toml`, which says what each is for."""

from mwpgen.language.resources import load, words

_DATA = load("questions")


def _set(name: str) -> frozenset[str]:
    return frozenset(words(_DATA[name]))


ABLE_MODALS = _set("able_modals")
OBLIGED_MODALS = _set("obliged_modals")
OBLIGED_INTENTS = _set("obliged_intents")
NEEDING_VERBS = _set("needing_verbs")
STAYING_VERBS = _set("staying_verbs")
EARNING_VERBS = _set("earning_verbs")
REFUNDING_VERBS = _set("refunding_verbs")
PAYING_VERBS = _set("paying_verbs")
GIVING_VERBS = _set("giving_verbs")
CAPACITY_VERBS = _set("capacity_verbs")
HAVING_VERBS = _set("having_verbs")
CONTAINING_VERBS = _set("containing_verbs")
SEATED_VERBS = _set("seated_verbs")
POSTURES = _set("postures")
WHEREABOUTS = _set("whereabouts")
CHANGE_VERBS = _set("change_verbs")
TIMELESS_VERBS = _set("timeless_verbs")
BALANCE_VERBS = _set("balance_verbs")
EXTENT_VERBS = _set("extent_verbs")
LENGTH_VERBS = _set("length_verbs")
REACHING_VERBS = _set("reaching_verbs")
WHOLE_VERBS = _set("whole_verbs")
GROUP_VERBS = _set("group_verbs")
SHARE_VERBS = _set("share_verbs")
ANY_ACTIVITY = _set("any_activity")
COMPLETING_VERBS = _set("completing_verbs")
PASSAGES = _set("passages")
WHOLE_WORDS = _set("whole_words")
EXTENTS = _set("extents")
MEALS = _set("meals")
ALWAYS_KNOWN = _set("always_known")
FUELS = _set("fuels")
PASTIMES = _set("pastimes")
EXTRAS = _set("extras")
FEES = _set("fees")
DIMENSIONS: dict[str, str] = {word: name for name, aspects in _DATA["dimensions"].items() for word in words(aspects)}
TALLIES: dict[str, str] = _DATA["tallies"]
TERMS = _set("terms")
PLAIN_MODIFIERS = _set("plain_modifiers")
OWN_PLACES = _set("own_places")
UNPACKED = _set("unpacked")
DISCOUNTED = _set("discounted")
