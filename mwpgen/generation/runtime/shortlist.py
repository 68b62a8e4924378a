"""The tokens that a story can need, for a model that lists its corpus's words in vocabulary.txt.

The loop rejects a story with any word that is neither listed nor in its prompt, so the other tokens,
which are most of the output layer's work, need never be scored.
"""

import re
from collections.abc import Iterable

from tokenizers import Tokenizer

from mwpgen.language.nouns import plural, singular
from mwpgen.language.verbs import forms_by_verb

# Not words: single letters (the slots), punctuation, signs, the bytes of other scripts, and round numbers.
_NOT_A_WORD = re.compile(r" ?(?:.|[^\w\s]{1,2}|\d\d?0*)", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")


def corpus_tokens(tokenizer: Tokenizer, vocabulary: str) -> set[int]:
    """Return the tokens that any story may use."""
    texts = tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())])
    return {token for token, text in enumerate(texts) if _NOT_A_WORD.fullmatch(text)} | word_tokens(
        tokenizer, [vocabulary]
    )


def word_tokens(tokenizer: Tokenizer, texts: Iterable[str]) -> set[int]:
    """Return the tokens that spell the words of `texts` in any form, anywhere in a sentence."""
    words = {word for text in texts for word in _WORD.findall(text)}
    lower = {word.lower() for word in words}
    lower |= {singular(word) for word in lower}
    lower |= {form for word in lower for form in (plural(word), *forms_by_verb().get(word, ()))}
    words |= lower | {word.capitalize() for word in lower}
    # A word follows a space, a hyphen or an apostrophe, and GPT-2 spells it differently after each.
    text = "".join(f" {word}-{word}'{word}" for word in words)
    return set(tokenizer.encode(text, add_special_tokens=False).ids)
