"""Notes for the teacher on where a class set is not all that was asked for."""

from collections.abc import Sequence

from mwpgen.classroom.lesson import Levels
from mwpgen.classroom.orders import Order
from mwpgen.classroom.pupils import Pupil


def level_notes(lesson: Sequence[Levels], pupils: Sequence[Pupil]) -> list[str]:
    fixed = [str(number) for number, levels in enumerate(lesson, 1) if levels["support"] == levels["challenge"]]
    if not fixed or all(pupil.level == "core" for pupil in pupils):
        return []
    which = "any problem" if len(fixed) == len(lesson) else f"problem {', '.join(fixed)}"
    return [f"Levels cannot change the numbers of {which}, as the equation leaves them too little room."]


def sheet_notes(label: str, orders: Sequence[Order]) -> list[str]:
    missing = (number for number, order in enumerate(orders, 1) if not order.problem)
    notes = [f"{label}: no story passed for the class's problem {number}, so it is left out." for number in missing]
    used = {order.problem.topic for order in orders if order.problem}
    if unused := [topic.name for order in orders[:1] for topic in order.client.interests if topic.name not in used]:
        notes.append(f"{label}: no story on {' or '.join(unused)} passed with this maths and level.")
    filled = enumerate((order for order in orders if order.problem), 1)
    return notes + [note for number, order in filled for note in problem_notes(label, number, order)]


def problem_notes(label: str, number: int, order: Order) -> list[str]:
    """`Worksheet.with_problem` drops these, by their opening words, when the problem goes."""
    assert order.problem
    faults = [f"is about {order.problem.topic}, as no story passed on their own topic"] * order.is_off_topic
    faults += ["may be easier or harder than others at its level"] * order.is_off_level
    faults += ["is about another child, as no story passed with their name"] * order.is_unnamed
    return [f"{label}: problem {number} {fault}." for fault in faults]
