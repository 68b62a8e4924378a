import pytest

from mwpgen.curriculum.scenes import KINDS
from mwpgen.curriculum.situations import SITUATIONS, find_situation
from mwpgen.curriculum.standards import find_standard, standards
from mwpgen.errors import InputError


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        *((text, "3.OA.A.3") for text in ("3.OA.3", " 3.oa.a.3 ", "3OA3", "3-OA-3", "CCSS.MATH.CONTENT.3.OA.A.3")),
        *((text, "7.EE.B.4a") for text in ("7.EE.4a", "7.EE.B.4.A", "CCSS.Math.Content.7.EE.B.4a")),
        ("3.MD.7", "3.MD.C.7b"),
    ],
)
def test_usual_spellings(spelling, expected):
    assert find_standard(spelling).id == expected


@pytest.mark.parametrize(
    ("spelling", "named"),
    [
        ("3.OA.4", "3.OA.A.3"),
        ("3.OA.B.3", "3.OA.A.3"),
        ("K.OA.2", "1.OA.A.2"),
        ("7.EE.4", "7.EE.B.4b"),
        ("x", "3.OA.3"),
    ],
)
def test_a_refusal_names_the_nearest(spelling, named):
    with pytest.raises(InputError, match=named):
        find_standard(spelling)


def test_the_table_uses_known_names():
    for standard in standards():
        assert find_standard(standard.id) is standard
        assert set(standard.scenes) <= set(KINDS)
        assert {name for _, situations in standard.shapes for name in situations} <= set(SITUATIONS)


def test_situations_by_any_spelling():
    assert [find_situation(text) for text in ("Take From", "equal_groups", "join")] == [
        "take-from",
        "equal-groups",
        "add-to",
    ]
    with pytest.raises(InputError, match="put-together"):
        find_situation("sharing")
