import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

sacrebleu = pytest.importorskip("sacrebleu")

from mwpgen.cli import main  # noqa: E402
from mwpgen.evaluation.correctness import is_recovered, is_verified  # noqa: E402
from mwpgen.evaluation.meteor import exact_meteor, find_jar, meteor  # noqa: E402
from mwpgen.evaluation.overlap import bleu, common_length, rouge_l  # noqa: E402
from mwpgen.evaluation.predictions import Prediction  # noqa: E402
from mwpgen.evaluation.scores import mean  # noqa: E402
from mwpgen.evaluation.variety import TrainingSet, distinct_trigrams, keyword_coverage  # noqa: E402
from mwpgen.training.examples import Example  # noqa: E402

STORIES = ["Ann has B pears and eats C of them.", "how many coins are left?", "", "Bob buys B figs."]
REFERENCES = ["Ann has B figs and eats C of them.", "How many coins does he have?", "Cy naps.", "Bob buys B figs."]


@pytest.mark.parametrize(
    ("stories", "references", "tokenize"),
    [(STORIES, REFERENCES, "13a"), (["小明有B本书，看了C本"], ["小红有B本书，买了C本"], "zh")],
)
def test_bleu_is_sacrebleus(stories, references, tokenize):
    metric = sacrebleu.BLEU(lowercase=True, tokenize=tokenize)
    expected = metric.corpus_score(stories, [references]).score / 100
    score, signature = bleu(stories, references, chinese=tokenize == "zh")
    assert 0 < expected == pytest.approx(score.value)
    assert signature == str(metric.get_signature()).replace("|", ",")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_the_longest_common_subsequence_is_that_of_the_plain_table(first, second):
    table = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, one in enumerate(first):
        for j, other in enumerate(second):
            table[i + 1][j + 1] = table[i][j] + 1 if one == other else max(table[i][j + 1], table[i + 1][j])
    assert common_length(first, second) == table[-1][-1]


def test_rouge_l_reads_words_and_chinese_characters():
    assert rouge_l(["The cat sat."], ["the big cat"]).value == pytest.approx(2 / 3)
    assert rouge_l(["小明有B本书"], ["小红有B本"]).value == pytest.approx(8 / 11)


def test_exact_meteor_follows_the_formula():
    reference = ["the", "cat", "sat", "on", "the", "mat"]
    assert exact_meteor(reference, reference) == pytest.approx(1 - 0.5 / 6**3)
    assert exact_meteor(["the", "cat", "was", *reference[2:]], reference) == pytest.approx(0.9654, abs=1e-4)
    assert exact_meteor([], reference) == 0


def test_java_meteor_gives_the_corpus_score_of_the_scorer():
    if not (jar := find_jar()):
        pytest.skip("needs Java and pycocoevalcap")
    score, variant = meteor(STORIES[:2] + STORIES[3:], REFERENCES[:2] + REFERENCES[3:], jar)
    assert (variant, score.value) == ("java-1.5", pytest.approx(0.4982769774358496))


def test_the_interval_of_a_share_is_the_binomial_one():
    score = mean([0, 1] * 200)
    assert (score.low, score.value, score.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.006)


@pytest.mark.parametrize(
    ("story", "shape", "judged", "expected"),
    [
        ("B and C", "x = B + C", "x = C + B", True),
        ("B, C, D", "x = B - C - D", "x = B - ( C + D )", True),
        ("B and C", "x = B - C", "x = C - B", False),
        ("B alone", "x = B + C", "x = B + C", False),
        ("B and C", "x = B + C", "x = ( B +", False),
        ("No slots", "", "", False),
    ],
)
def test_acc_eq_counts_equivalent_equations_only(story, shape, judged, expected):
    assert is_recovered(Prediction(story, shape, judged=judged)) is expected


@pytest.mark.parametrize("numbers", [("8", "3"), ()])
def test_the_verified_share_comes_from_the_checker(numbers):
    story = "Ana has B pears. She eats C of them. How many pears does she have left?"
    assert is_verified(Prediction(story, "x = B - C", numbers=numbers))
    assert not is_verified(Prediction(story, "x = B + C", numbers=numbers))


def test_coverage_and_variety():
    assert keyword_coverage(["Pears in a box.", "小明有书"], [["pears", "ear", "a box"], ["小明"]]).value == 3 / 4
    assert distinct_trigrams(["p q r s", "p q r t"]).value == 3 / 4


def test_novelty_and_retrieval():
    train = [
        Example("Ann eats B of her C pears.", "x = C - B"),
        Example("Bob finds B coins and C coins.", "x = B + C"),
        Example("Cy picks B pears and C pears.", "x = B + C"),
    ]
    training_set = TrainingSet(train)
    assert training_set.novelty(["Ann eats C of her B pears!", "Di folds B kites."]).value == 0.5
    nearest = training_set.nearest(["x = B + C", "x = B * C"], [["pears", "eats"], ["pears", "eats"]])
    assert nearest == [train[2], train[0]]


def test_a_file_with_numbers_is_scored_without_a_config(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("mwpgen.evaluation.meteor.find_jar", lambda: None)
    story = "Ana has 8 pears. She eats 3 of them. How many pears does she have left?"
    path = tmp_path / "mine.csv"
    path.write_text(f"Prediction;Equation;Reference\n{story};x = 8 - 3;{story}\n{story};x = 8 + 3;{story}\n")
    assert main(["eval", str(path), "--format", "json"]) == 0
    printed = capsys.readouterr()
    scores = json.loads(printed.out)["scores"]["model"]
    assert (scores["BLEU-4"]["value"], scores["verified"]["value"]) == pytest.approx((1, 0.5))
    assert "--config" in printed.err


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "holds no predictions"),
        ('{"prediction": "a"}', [], "row 1"),
        ('{"prediction": "a", "equation": "1", "reference": "a"}\n{"prediction": "", "equation": "1"}', [], "row 2"),
        ("", ["--best-of", "4"], "needs a run folder"),
        ("", ["--limit", "0"], "at least 1"),
    ],
)
def test_bad_input_is_named(tmp_path, capsys, content, options, message):
    (tmp_path / "rows.jsonl").write_text(content)
    assert main(["eval", str(tmp_path / "rows.jsonl"), *options]) == 2
    assert message in capsys.readouterr().err
