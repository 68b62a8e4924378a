"""The composer's patterns, stories and corpus."""

import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.curriculum.referring import is_person
from mwpgen.curriculum.scenes import KINDS
from mwpgen.curriculum.situations import SITUATIONS
from mwpgen.curriculum.standards import standards
from mwpgen.curriculum.theme_files import shipped_themes
from mwpgen.curriculum.topics import Topic
from mwpgen.equation import names, parse_equation
from mwpgen.generation.prompt import prompt_text, scene_keywords
from mwpgen.generation.training_record import load_record
from mwpgen.items.shapes import parse_shape
from mwpgen.language.proofreading import find_slip
from mwpgen.language.rendering import SLOT
from training import corpus
from training.composer import compose, recipes_for, training_recipes
from training.grammar import FIELD, all_patterns, data, grammars
from training.recipes import recipes
from training.scenery import training_themes
from training.slots import signature, signatures
from training.vocabulary import vocabulary
from training.writer import ComposerWriter


def test_every_kind_of_scene_and_situation_has_recipes():
    assert {recipe.kind for recipe in recipes()} == set(KINDS)
    assert {recipe.situation for recipe in recipes()} == set(SITUATIONS)


def test_every_move_is_in_a_plan():
    planned = {(recipe.kind, move.name) for recipe in recipes() for move in recipe.moves}
    assert {(grammar.kind, name) for grammar in grammars() for name in grammar.moves} == planned


def test_each_pattern_states_every_number_of_its_move_once():
    for grammar in grammars():
        for move in grammar.moves.values():
            letters = set(re.findall(r"\b[a-z]\b", move.maths[0] if move.maths else "")) - set("tex")
            for pattern in move.patterns:
                stated = [field for field in FIELD.findall(pattern.text) if re.fullmatch("[a-z]", field)]
                assert sorted(stated) == sorted(letters), pattern.text


def test_no_pattern_has_a_digit():
    assert not [pattern.text for pattern in all_patterns() if re.search(r"\d", FIELD.sub("", pattern.text))]


@pytest.mark.parametrize("standard", standards(), ids=lambda standard: standard.id)
def test_every_shape_of_a_standard_has_a_training_recipe(standard):
    for shape, situations in standard.shapes:
        assert set(recipes_for(shape, standard.scenes, situations)) & set(training_recipes()), shape


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.integers())
def test_a_story_holds_its_shapes_slots_and_ends_in_a_question(seed):
    draft = compose(random.Random(seed))
    assert sorted(match[1] for match in SLOT.finditer(draft.story)) == sorted(parse_shape(draft.shape).slots)
    assert draft.story.endswith("?") and draft.story.count("?") == 1
    assert not re.search(r"[{}~@\[\]|\d]|  | [,.?]", draft.story)
    if not is_person(draft.setting.scene.who):
        assert not re.search(r"\b([Ss]he|[Hh]e|her|him|his|Mary|John)\b", draft.story)
    assert find_slip(draft.story) != "a broken sentence"


def test_held_out_themes_and_shapes_are_left_out():
    held_out = data("held-out")
    assert len(shipped_themes()) - len(training_themes()) == len(held_out["themes"]) == 20
    trained = {signature(recipe.solution) for recipe in training_recipes()}
    composable = {signature(recipe.solution) for recipe in recipes()}
    for shape in held_out["shapes"]:
        same = signatures(parse_shape(shape).equation.solution)
        assert same & composable and not same & trained, shape


def test_signatures_ignore_order_and_names_but_not_operations():
    first, second, third = (parse_equation(text).solution for text in ("a * b + c", "p + q * r", "a * (b + c)"))
    assert names(first) != names(second)
    assert signature(second) in signatures(first)
    assert signature(third) not in signatures(first)


def test_the_corpus_is_seeded_whatever_the_jobs(monkeypatch):
    monkeypatch.setattr(corpus, "BATCH", 10)
    rows, _ = corpus.build(30, seed=1)
    assert len(rows) == 30
    assert corpus.build(30, seed=1, jobs=2)[0] == rows
    assert corpus.build(30, seed=2)[0] != rows


def test_the_command_writes_rows_and_a_record_that_the_generator_reads(tmp_path):
    assert corpus.main(["--rows", "100", "--out", str(tmp_path)]) == 0
    train, valid = (
        [json.loads(line) for line in (tmp_path / f"{name}.jsonl").read_text("utf-8").splitlines()]
        for name in ("train", "valid")
    )
    assert (len(train), len(valid)) == (99, 1)
    assert all(list(row) == ["keywords", "shape", "situation", "story"] for row in train)
    record = load_record(tmp_path)
    assert set(record.shapes) == {row["shape"] for row in train}
    assert record.vocabulary == set(vocabulary())


def test_the_command_refuses_too_few_rows(capsys):
    with pytest.raises(SystemExit) as stop:
        corpus.main(["--rows", "0"])
    assert stop.value.code == 2
    assert "at least 2" in capsys.readouterr().err


def test_the_writer_answers_themed_generic_and_loose_prompts():
    themed = next(scene for scene in shipped_themes()[0].scenes if scene.kind == "stock")
    generic = Topic("llamas", (), "llama", ()).generic[0]
    keywords = [scene_keywords(themed), scene_keywords(generic), "any: acorns"]
    prompts = [prompt_text(words, "x = ( B - C ) / D") for words in keywords]
    stories = ComposerWriter().write([*prompts, prompt_text(keywords[0], "x = J * J * J")], seed=1, temperature=1)
    for story, thing in zip(stories, (themed.thing.many, generic.thing.many, "acorns"), strict=False):
        assert thing in story.lower() or thing in story
        assert sorted(match[1] for match in SLOT.finditer(story)) == ["B", "C", "D"]
    assert stories[-1] == ""


def stories_for(scene, shape):
    return ComposerWriter().write([prompt_text(scene_keywords(scene), shape)] * 40, seed=1, temperature=1)


def test_a_story_names_its_thing_and_role_in_full_sparingly():
    (theme,) = (theme for theme in shipped_themes() if theme.name == "dinosaurs")
    for story in stories_for(theme.scenes[0], "x = B + C - D"):
        assert story.count("fossil hunter") in (1, 2) and story.count("dinosaur bones") < story.count("bones"), story


def test_a_story_opens_with_what_its_actor_is_doing_and_keeps_one_tense():
    for story in stories_for(Topic("llamas", (), "llama", ()).generic[0], "x = B + C"):
        assert re.match(r"\w+ (is|was) making a scrapbook about llamas\. ", story)
        assert " was " not in story or not re.search(r"\b(is|has|does|now)\b", story), story
