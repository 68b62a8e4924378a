"""The short cuts for whole numbers give what the general arithmetic does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.equation import Name
from mwpgen.items.families.columns import Column
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.formulas import parse_formula

WHOLES = st.integers(-(10**12), 10**12) | st.integers(-30, 300)
FORMULAS = ("a * b * a - b", "floor(a / b) + a mod b", "abs(-a) + digits(a * b)", "borrows(a, b) + carries(a, b)")
FAULTS = ("drop_carry", "smaller_from_larger", "borrow_without_reducing", "stop_borrow_at_zero")


@pytest.mark.parametrize("formula", [*FORMULAS, *(f"{fault}(a, b)" for fault in FAULTS)])
@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(WHOLES, WHOLES), min_size=1, max_size=5))
def test_knowing_that_values_are_whole_changes_no_result(formula, pairs):
    expr = parse_formula(formula, {"a": Name("a"), "b": Name("b")})

    def results(are_integers):
        columns = (Column(tops, np.ones(len(pairs), int), are_integers) for tops in np.array(pairs).T)
        return list(Draws(len(pairs), dict(zip("ab", columns, strict=True)), {}).value(expr).pairs())

    assert results(True) == results(False)
