import random

import pytest

from mwpgen.generation.gates import wording_fault
from mwpgen.generation.planning import make_plans
from mwpgen.generation.request import Options, read_request
from mwpgen.generation.training_record import load_record


@pytest.mark.parametrize("has_role", [False, True])
def test_a_keyword_cannot_be_the_actor(has_role):
    request = read_request(Options("x = a - b", topic="dinosaurs"), None, random.Random(0))
    plans = make_plans(request, load_record(None))
    plan = next(plan for plan in plans if plan.scene.kind == "stock" and bool(plan.scene.who) == has_role)
    things = plan.scene.thing.many
    faults = [
        wording_fault(f"{actor} has B {things} and loses C. How many are left?", plan, request, frozenset())
        for actor in ("A crate", f"A {plan.scene.who}" if has_role else "Mary")
    ]
    assert faults == ["an invented actor", ""]
