"""The family file: reading it as people write it, saving it and revising it."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from mwpgen import InputError
from mwpgen.items.families import (
    SCHEMA,
    add_constraint,
    drop_distractor,
    drop_model,
    dump_family,
    hold_feature,
    load_family,
    parse_family,
    sample,
    save_family,
)

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.yaml"))
TEXT = """# My family
format: 1
id: mine
models:
  - id: pears
    stem: Ana has {a} pears. She sells {b} pears. How many pears are left?
    variables:
      a: {type: whole, min: 20, max: 99}  # two digits
      b: {type: whole, min: 10, max: 60}
    # the key comes next
    key: a - b
"""


def test_the_schema_is_a_valid_one():
    Draft202012Validator.check_schema(json.loads(SCHEMA.read_text()))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_saving_keeps_the_text_or_writes_the_same_family_anew(path, tmp_path):
    family = load_family(path)
    save_family(family, tmp_path / "copy.yaml")
    assert (tmp_path / "copy.yaml").read_text(encoding="utf-8") == path.read_text(encoding="utf-8")
    renamed = replace(family, title="No: 'yes'")
    assert parse_family(dump_family(renamed)) == renamed


def test_a_file_from_windows_reads_the_same(tmp_path):
    (tmp_path / "f.yaml").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_family(tmp_path / "f.yaml") == parse_family(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "Upgrade mwpgen"),
        ("key:", "Key:", "Model pears has no field 'Key'. Did you mean key?"),
        ("    key: a - b\n", "", "needs the field key"),
        ("key: a - b", "key: a - b\n    key: a + b", 'Line 12 is not valid YAML: found duplicate key "key"'),
        ("stem: Ana", "stem: {person}", "must be in quotes"),
        ("    key", "\tkey", "not tabs"),
        ("type: whole, min: 20", "type: integer, min: 20", "variables, a, type must be whole or decimal"),
        ("min: 20", "min: 200", "The variable a: Its min is above its max"),
        ("min: 20", "min: 2.5", "is not a whole number"),
        ("max: 99", "max: 10,000", "no commas"),
        ("max: 99", "max: .inf", "is not a number"),
        ("max: 99", "max: 99, step: 0", "step must be above 0"),
        ("{b} pears", "{c} pears", "c is not one of the names"),
        ("{b} pears", "{b pears", "no partner"),
        ("id: pears", "id: my pears", "where it needs a letter"),
        ("key: a - b", "key: !!python/object/apply:os.getcwd []", "must be text|YAML tag"),
        ("key: a - b", "key: a - b\n    standard: 9.XX.1", "9.XX.1"),
        ("key: a - b", "key: a - b\n    constraints: [a + b]", "where a condition is needed"),
        ("key: a - b", "key: " + "[" * 2000 + "]" * 2000, "too deeply|levels"),
        (TEXT, "", "not a family file"),
        (TEXT, TEXT + TEXT[TEXT.index("  - id") :], "Two models have the id pears"),
        (TEXT, "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40)), "levels"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_family(TEXT.replace(old, new))


def test_adding_a_constraint_keeps_comments_and_ids():
    family = parse_family(TEXT)
    revised = add_constraint(family, "pears", "b != 15", "too easy")
    text = dump_family(revised)
    assert [line for line in TEXT.splitlines() if line not in text] == []
    assert "- b != 15 # too easy" in text
    before, after = (sample(each, 10_000).instances for each in (family, revised))
    assert {one.id for one in after} == {one.id for one in before if one.values["b"] != "15"}
    with pytest.raises(InputError, match="`a > 100`"):
        add_constraint(family, "pears", "a > 100")


def test_revising_one_model_leaves_alone_those_that_share_its_lists():
    family = load_family(EXAMPLES[-1])
    revised = drop_distractor(add_constraint(family, "tax", "r > 2"), "tax", "adds-the-first-part")
    assert revised.model("commission") == family.model("commission")
    assert revised.model("tax").constraints == ("r > 2", *family.model("tax").constraints)
    assert revised.model("tax").distractors == family.model("tax").distractors[1:]


def test_dropping_a_model_leaves_the_lists_that_it_shared():
    family = load_family(EXAMPLES[-1])
    rest = drop_model(family, "tax")
    assert rest.models == family.models[1:]
    assert dump_family(rest).startswith("# A graduated rate")
    with pytest.raises(InputError, match="only one"):
        drop_model(rest, "commission")


def test_a_feature_can_be_held_again():
    varied = parse_family(TEXT + "    vary: [regrouping, digits]\n")
    held = hold_feature(varied, "pears", "regrouping")
    assert "vary: [digits]" in dump_family(held)
    assert [len({i.features["regrouping"] for i in sample(f, 99, seed=1).instances}) for f in (varied, held)] == [2, 1]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"```yaml\n{TEXT}```", "Delete the lines"),
        (TEXT.replace("format: 1", "format:\xa01"), "no-break space"),
        (TEXT.replace("    key:", "<<<<<<< HEAD\n    key: a\n=======\n    key:"), "git conflict"),
        ("models:\n" + "  - 1\n" * 200_000, "100,000 lines"),
    ],
    ids=["fence", "space", "conflict", "lines"],
)
def test_a_file_spoilt_in_passing_gets_advice(text, advice):
    with pytest.raises(InputError, match=advice):
        parse_family(text)


def test_a_field_left_empty_is_left_out():
    assert parse_family(TEXT + "    topic:\ntitle:\n") == parse_family(TEXT)
