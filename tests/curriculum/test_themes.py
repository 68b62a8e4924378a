import re
from pathlib import Path

import pytest

from mwpgen.curriculum.catalog import Catalog
from mwpgen.curriculum.scenes import KINDS
from mwpgen.curriculum.theme_files import load_theme, shipped_themes
from mwpgen.curriculum.topic_classes import class_scenes, members
from mwpgen.curriculum.topics import find_topics
from mwpgen.errors import InputError
from mwpgen.language.fitness import find_unfit_subject

THEME = """format = 1
synonyms = ["alpaca"]

[[tally]]
verb = "brush"
thing = "llama|llamas"
period = "on day|days"
per_period = [2, 9]
"""


def topic(text, folder=None):
    (found,) = find_topics(text, Catalog(folder))
    return found


def test_every_shipped_theme_is_valid_and_found_by_its_names():
    catalog = Catalog()
    themes = shipped_themes()
    assert len(themes) >= 200
    for theme in themes:
        assert len(theme.scenes) >= 5, theme.name
        assert {catalog.find(name) for name in (theme.name, *theme.synonyms)} == {theme.name}


def test_the_manuals_example_is_valid(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "themes.md").read_text(encoding="utf-8")
    path = tmp_path / "example.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    assert {scene.kind for scene in load_theme(path).scenes} == set(KINDS)


@pytest.mark.parametrize(
    ("text", "name", "has_note"),
    [
        ("Dinosaur", "dinosaurs", False),
        ("  POKÉMON ", "pokemon", False),
        ("icecream", "ice cream", False),
        ("Valentine's Day", "valentines day", False),
        ("dino", "dinosaurs", True),
        ("dinasaurs", "dinosaurs", True),
    ],
)
def test_topics_find_themes(text, name, has_note):
    found = topic(text)
    assert (found.name, bool(found.note)) == (name, has_note)


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Magnetism", "magnetism"),
        ("gear", "gears"),
        ("castles of spain", "castles of Spain"),
        ("the beatles", "the Beatles"),
        ("Dick Whittington", "Dick Whittington"),
    ],
)
def test_a_topic_without_a_theme_keeps_its_subject(text, subject):
    found = topic(text)
    assert not found.scenes and subject in found.note
    assert found.generic[0].doing == f"making a scrapbook about {subject}"
    assert {scene.kind for scene in found.generic} == set(KINDS)
    assert all(found.modifier.lower() in " ".join(scene.phrases).lower() for scene in found.generic)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Igloos", "building a model igloo"),
        ("an umbrella", "packing an umbrella in a box"),
        ("goats", "taking care of the goats"),
        ("mice", "toy mice"),
        ("netherlands", "visiting the Netherlands"),
        ("aztec", "studying the Aztecs"),
    ],
)
def test_a_member_of_a_class_gets_its_scenes(text, phrase):
    assert phrase in {phrase for scene in topic(text).scenes for phrase in scene.phrases}


def test_every_scene_of_a_class_names_its_member():
    assert len(set(members().values())) > 1300
    for member in {member.class_name: member for member in members().values()}.values():
        for scene in class_scenes("", member):
            named = " ".join(scene.phrases)
            assert "TOPIC" not in named and (member.modifier in named or member.subject in named), scene


def test_no_member_is_unfit():
    assert not [member for member in members().values() if find_unfit_subject(member.subject)]


def test_a_list_of_themes_uses_each():
    assert [found.name for found in find_topics("cats and dogs", Catalog())] == ["cats", "dogs"]


@pytest.mark.parametrize(
    "text",
    [
        "asdfgh",
        "Xqzzt",
        "guns",
        "beer",
        "恐龙",
        "route 66",
        "a | b",
        "the",
        " ",
        "Tom Sawyer",
        "Big Dick",
        "the armies",
    ],
)
def test_a_refusal_suggests_themes(text):
    with pytest.raises(InputError, match="Try "):
        topic(text)


def test_own_themes_come_first(tmp_path, monkeypatch):
    (tmp_path / "My-Llamas.toml").write_text(THEME, encoding="utf-8-sig")
    (tmp_path / "soccer.toml").write_text(THEME.replace("alpaca", "footy"))
    assert topic("alpacas", tmp_path).name == "My Llamas"
    monkeypatch.setenv("MWPGEN_THEMES", str(tmp_path))
    assert [scene.thing.one for scene in topic("Soccer").scenes] == ["llama"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "", "format = 1"),
        ("[[tally]]", "[tally]", "double brackets"),
        ("[[tally]]", "[[herd]]", "not a kind of scene"),
        ("[[tally]]", "[[tally", "line 4"),
        ('verb = "brush"', "", "lacks verb"),
        ('verb = "brush"', 'verb = "brush"\ncolour = "red"', "field 'colour'"),
        ('"brush"', '"frobnicate"', "not a verb"),
        ('"llama|llamas"', '"llama"', "both forms"),
        ('"llama|llamas"', '"sword|swords"', "not for children"),
        ('"on day|days"', '"day|days"', "must start with"),
        ("[2, 9]", "[9, 2]", "least, most"),
        ("[2, 9]", '["a", nan]', "least, most"),
    ],
)
def test_a_faulty_theme_names_its_file_and_fault(tmp_path, old, new, cause):
    (tmp_path / "llamas.toml").write_text(THEME.replace(old, new))
    with pytest.raises(InputError, match=f"llamas.toml.*{re.escape(cause)}"):
        Catalog(tmp_path)
