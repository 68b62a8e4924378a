"""Scoring only the tokens that a story can need."""

import numpy as np
import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from mwpgen.generation.runtime import convert, load_writer
from mwpgen.generation.runtime.shortlist import corpus_tokens, word_tokens

PIECES = [" dig", " dug", " digs", " mouse", " mice", " Mice", " coin", " coins", "coins", " the", " The", " zebra"]
PIECES += [" B", "?", " $", " 100", " 1987", "[?]"]


@pytest.fixture
def tokenizer():
    made = Tokenizer(models.WordLevel({piece.replace(" ", "Ġ"): i for i, piece in enumerate(PIECES)}, "[?]"))
    made.pre_tokenizer, made.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    return made


def spelled(tokens):
    return {PIECES[token] for token in tokens} - {"[?]"}


def test_a_prompt_calls_for_every_form_of_its_words(tokenizer):
    assert spelled(word_tokens(tokenizer, ["mouse, coins", "dig up"])) == set(PIECES[:9])


def test_the_corpus_gives_its_words_and_what_is_not_a_word(tokenizer):
    assert spelled(corpus_tokens(tokenizer, "the\n")) == {" the", " The", " B", "?", " $", " 100"}


def test_stories_keep_to_the_shortlist_and_the_prompt(make_model, monkeypatch):
    monkeypatch.setattr(convert, "corpus_tokens", lambda tokenizer, words: set(tokenizer.encode(words).ids))
    run = make_model()
    (run / "vocabulary.txt").write_text("jd")
    stories = load_writer(run).write(["小明"] * 60, seed=1, temperature=3)
    assert set("jd小明") <= set("".join(stories).replace("<unk>", "")) <= set("jd小明 s")


def test_a_shortlist_leaves_the_logits_as_they_were(make_model):
    run = make_model()
    whole = load_writer(run).engine
    (run / "vocabulary.txt").write_text("cat")
    narrow, tokens, prompts = load_writer(run).engine, np.array([1, 4, 9, 30]), [[3, 4, 5], [6]]
    expected = whole.batch(2, 8, np.arange(whole.layout.tokens)).start(prompts)[:, tokens]
    assert narrow.batch(2, 8, tokens).start(prompts) == pytest.approx(expected, abs=1e-5)
