"""Each pupil gets their own name and interests, and the same maths as the rest."""

import re
from pathlib import Path

import pytest

from mwpgen import InputError, check
from mwpgen.classroom import Pupil, make_worksheet
from mwpgen.equation import Number, Op, evaluate, parse_equation, walk

THEMES = Path(__file__).parent / "themes"
NUMBER = re.compile(r"\d+")


def largest(problem):
    return max(evaluate(node) for node in walk(parse_equation(problem.equation).solution))


def regroups(problem):
    """Whether each step carries or borrows in the ones."""
    steps = (node for node in walk(parse_equation(problem.equation).solution) if isinstance(node, Op))
    ones = [(step.op, evaluate(step.left) % 10, evaluate(step.right) % 10) for step in steps]
    return [left + right > 9 if op == "+" else left < right for op, left, right in ones]


def test_every_problem_names_its_pupil_and_verifies_as_printed(class_set):
    assert class_set.complete and class_set.labels[3:5] == ("Maya (sheet 4)", "Maya (sheet 5)")
    for sheet in class_set.sheets:
        assert len({problem.text for problem in sheet.problems}) == 5
        for problem in sheet.problems:
            result = check(problem.text, problem.equation)
            assert (result.verdict, result.answer) == ("verified", problem.answer)
            assert sheet.pupil.called in problem.text and "Martin" not in problem.text


def test_a_problem_has_one_shape_for_all_and_one_difficulty_for_a_level(class_set):
    for number in range(5):
        by_level = {"support": [], "core": [], "challenge": []}
        for sheet in class_set.sheets:
            by_level[sheet.pupil.level].append(sheet.problems[number])
        support, core, challenge = ([largest(problem) for problem in group] for group in by_level.values())
        assert max(support) < min(core) and max(core) < min(challenge) and max(challenge) <= 100
        assert len({NUMBER.sub("n", sheet.problems[number].equation) for sheet in class_set.sheets}) == 1
        for group in by_level.values():
            assert len({(re.sub(r"\d", "d", p.equation), len(p.answer), *regroups(p)) for p in group}) == 1


def test_interests_are_used_or_reported(class_set):
    topics = [{problem.topic for problem in sheet.problems} for sheet in class_set.sheets]
    assert topics[:3] == [{"soccer"}, {"cats", "dogs"}, {"minecraft"}] and topics[4] == {"fortnite"}
    assert any(note.startswith("Penny: the interest 'guns' was not used") for note in class_set.notes)
    assert not any("gun" in problem.text for problem in class_set.sheets[6].problems)


def test_levels_reach_only_the_teachers_key(class_set):
    sheets = class_set.document().sheets
    assert [sheet.note.split()[0] for sheet in sheets[:3]] == ["support", "core", "challenge"]
    assert (sheets[0].student, sheets[0].label) == ("Zoë Martin", "")


class Always:
    name = "always"

    def __init__(self, story):
        self.story = story

    def write(self, prompts, **options):
        return [self.story] * len(prompts)


def told(pupil):
    story = "Mary has B llama stickers. She gives away C of her llama stickers. How many does she have left?"
    worksheet = make_worksheet(
        "x = 9 - 4",
        roster=[pupil],
        topic="llamas",
        situation="take-from",
        n=1,
        seed=1,
        themes=THEMES,
        writer=Always(story),
    )
    return worksheet.sheets[0].problems[0].text.replace(" llama stickers", " X"), worksheet.notes


@pytest.mark.parametrize(
    ("pupil", "text"),
    [
        (Pupil("Emma"), "Emma has 9 X. Emma gives away 4 of the X. How many does Emma have left?"),
        (Pupil("Will", pronoun="he"), "Will has 9 X. He gives away 4 of his X. How many does he have left?"),
        (Pupil("Penny", pronoun="they"), "Penny has 9 X. They give away 4 of their X. How many do they have left?"),
        (Pupil("John", pronoun="they"), "John has 9 X. They give away 4 of their X. How many do they have left?"),
        (Pupil("प्रिया", pronoun="she"), "प्रिया has 9 X. She gives away 4 of her X. How many does she have left?"),
        (Pupil("B.J."), "B.J. has 9 X. B.J. gives away 4 of the X. How many does B.J. have left?"),
        (Pupil("Lilly"), "Lilly has 9 X. Lilly gives away 4 of the X. How many does Lilly have left?"),
    ],
)
def test_a_pupil_gets_their_own_pronouns_or_none(pupil, text):
    assert told(pupil)[0] == text


@pytest.mark.parametrize("name", ["Ten", "=1+1", "<b>Al</b>"])
def test_a_name_that_would_change_the_story_is_kept_out_and_reported(name):
    text, notes = told(Pupil(name))
    assert name not in text and any(note.startswith(f"{name}: in a story") for note in notes)


@pytest.mark.parametrize("standard", ["2.OA.4", "3.MD.7b", "7.RP.3"])
def test_other_standards_name_the_pupil_and_keep_levels_apart(standard, writer):
    pupils = [Pupil("Ọlá", ("farm",), "they", "support"), Pupil("Иван", ("farm",), "he", "challenge")]
    worksheet = make_worksheet(roster=pupils, standard=standard, n=1, seed=2, writer=writer)
    easy, hard = (sheet.tasks[0].band for sheet in worksheet.sheets)
    assert easy.high < hard.low
    for sheet in worksheet.sheets:
        (problem,) = sheet.problems
        assert sheet.pupil.name in problem.text and check(problem.text, problem.equation).verdict == "verified"


def test_a_pupil_plays_a_scenes_actor_and_a_level_shares_its_denominators():
    story = "Mary has J pounds of hay at the farm. She uses K pounds of hay. How many pounds of hay are left?"
    pupils = [Pupil(name, ("llamas",)) for name in ("Ana", "Bo", "Cy")]
    ask = {"standard": "5.NF.2", "situation": "take-from", "n": 1, "seed": 1, "themes": THEMES}
    problems = [sheet.problems[0] for sheet in make_worksheet(roster=pupils, writer=Always(story), **ask).sheets]
    assert problems[1].text.startswith("Bo is a llama keeper. Bo has ")
    assert len({tuple(re.findall(r"/\d+", problem.equation)) for problem in problems}) == 1


def test_given_numbers_are_kept_and_levels_say_that_they_cannot_move_them(writer):
    worksheet = make_worksheet("x = 12 + 7", roster=[Pupil("Ana", level="support")], n=2, seed=1, writer=writer)
    for problem in worksheet.sheets[0].problems:
        assert {n.value for n in walk(parse_equation(problem.equation).solution) if isinstance(n, Number)} == {12, 7}
    assert worksheet.complete and "Levels cannot change" in worksheet.notes[-1]


def test_pupils_share_batches_their_names_reach_no_prompt_and_a_seed_repeats(writer):
    pupils = [Pupil(f"Zo{letter}ra", (topic,)) for letter in "bcdfg" for topic in ("cats", "soccer", "art")]
    seen = []
    ask = {"roster": pupils, "standard": "1.OA.1", "n": 2, "seed": 3, "writer": writer}
    worksheet = make_worksheet(**ask, on_problem=lambda sheet, problem: seen.append((sheet, problem)))
    assert len(writer.batches) < 10 and not any("Zo" in prompt for batch in writer.batches for prompt in batch)
    assert set(seen) == {(at, problem) for at, sheet in enumerate(worksheet.sheets) for problem in sheet.problems}
    assert worksheet.complete and make_worksheet(**ask) == worksheet


def test_a_writer_that_never_passes_gives_an_incomplete_set():
    worksheet = make_worksheet(roster=[Pupil("Ana")], standard="1.OA.1", n=2, writer=Always("Mary has B pears."))
    assert not worksheet.complete and worksheet.sheets[0].problems == ()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n": 0}, "from 1 to 100"),
        ({"keywords": "a,b"}, "keywords"),
        ({"paper": "a3"}, "paper"),
        ({"roster": []}, "1 to"),
    ],
)
def test_bad_options_are_refused_before_any_story(options, cause, writer):
    with pytest.raises(InputError, match=cause):
        make_worksheet(**{"roster": [Pupil("Ana")], "standard": "1.OA.1"} | options, writer=writer)
    assert writer.batches == []


def test_a_pupil_for_whom_no_story_passes_borrows_a_classmates_so_that_no_number_shifts(writer):
    write = writer.write
    writer.write = lambda prompts, **options: [
        story if "soccer" in prompt else "" for prompt, story in zip(prompts, write(prompts, **options), strict=True)
    ]
    pupils = [Pupil("Ana", ("soccer",)), Pupil("Bo", ("whales",)), *[Pupil("Cy", ("soccer",))] * 3]
    worksheet = make_worksheet(roster=pupils, standard="1.OA.1", n=1, seed=1, writer=writer)
    assert worksheet.complete and "Bo" in worksheet.problem(1, 1).text
    assert "Bo: problem 1 is about soccer, as no story passed on their own topic." in worksheet.notes


def test_classmates_with_one_interest_share_a_few_stories_each(writer):
    pupils = [Pupil(f"Zo{letter}ra", ("soccer",)) for letter in "bcdfghjklmnpqrstvwxz" * 3]
    worksheet = make_worksheet("x = a - b", roster=pupils, situation="take-from", n=1, seed=1, writer=writer)
    wordings = {re.sub(r"Zo.ra|\d+", "", sheet.problems[0].text) for sheet in worksheet.sheets}
    assert sum(map(len, writer.batches)) < 45 and len(wordings) >= 15


def test_an_interest_that_gets_no_story_is_reported(writer):
    write = writer.write
    writer.write = lambda prompts, **options: [
        "" if "whale" in prompt else story for prompt, story in zip(prompts, write(prompts, **options), strict=True)
    ]
    ask = {"roster": [Pupil("Ana", ("soccer", "whales"))], "standard": "1.OA.1", "n": 2, "seed": 1}
    assert "Ana: no story on whales passed with this maths and level." in make_worksheet(**ask, writer=writer).notes


def test_a_story_that_cannot_take_a_name_is_about_another_child_and_leaves_no_gap():
    story = "Mary has B llama stickers. Then she gives away C llama stickers. How many does she have left?"
    ask = {"topic": "llamas", "situation": "take-from", "n": 1, "seed": 1, "themes": THEMES, "writer": Always(story)}
    worksheet = make_worksheet("x = 9 - 4", roster=[Pupil("Then")], **ask)
    assert worksheet.complete and "problem 1 is about another child" in worksheet.notes[-1]
