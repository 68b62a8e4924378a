"""Instances and reports, as `mwpgen family` prints them."""

import textwrap
from string import ascii_uppercase

from mwpgen.cli.printing import WIDTH
from mwpgen.items.families import FamilyReport, Instance, ModelReport


def instance_text(instance: Instance, label: str) -> str:
    indent = " " * len(label)
    lines = [
        f"{letter}. {option.text:<10} {'(key)' if option.correct else f'({option.misconception})'}"
        for letter, option in zip(ascii_uppercase, instance.options, strict=False)
    ]
    lines += [f"Answer:   {instance.key}", f"Equation: {instance.equation}"]
    lines += [f"{'' if index else 'Steps:':<10}{step}" for index, step in enumerate(instance.solution)]
    lines.append(f"Id:       {instance.id} ({instance.verdict})")
    story = textwrap.fill(instance.text, WIDTH, initial_indent=label, subsequent_indent=indent)
    return "\n".join([story, *(indent + line for line in lines)]) + "\n"


def report_text(report: FamilyReport) -> str:
    count = len(report.models)
    lines = [f"Family {report.id}: {count} model{'s' * (count != 1)}, {_count(report.size, report.exact)} instances"]
    for model in report.models:
        lines.append(f"\nModel {model.id} ({model.verdict})")
        for label, said in _model_lines(model, report.choices).items():
            lines += [f"  {'' if index else label:<15}{line}" for index, line in enumerate(said)]
        lines += [f"\n{instance_text(one, f'  {number}. ').rstrip()}" for number, one in enumerate(model.samples, 1)]
    return "\n".join(lines)


def _count(number: int, exact: bool) -> str:
    return f"{number:,}" if exact else f"about {round(number, 2 - len(str(number))):,}"


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def _model_lines(model: ModelReport, choices: int) -> dict[str, list[str]]:
    rejections = [f"{label}  ({_percent(share)} of combinations)" for label, share in model.rejections.items()]
    distractors = []
    for lure in model.distractors:
        faults = {
            "equals the key": lure.equals_key,
            "equals another": lure.equals_other,
            "implausible": lure.implausible,
        }
        said = ", ".join(f"{fault} in {_percent(share)}" for fault, share in faults.items() if share) or "no collisions"
        distractors.append(f"{lure.misconception}: {said}" + f"; not shown, as {lure.left_out}" * bool(lure.left_out))
    return {
        "Item space:": [
            f"{_count(model.size, model.exact)} instances, of {model.combinations:,} combinations of values",
            f"{_count(model.size_with_choices, model.exact)} with {choices} distinct, plausible options",
        ],
        "Rejects most:": rejections[:1] or ["no constraint rejects anything"],
        "Then:": rejections[1:4],
        "Held fixed:": [f"{kind} ({levels})" for kind, levels in model.held.items()]
        + [f"this leaves out {_percent(model.held_out)} of what the constraints allow"] * bool(model.held_out),
        "Distractors:": distractors or ["none; all the wrong options are fillers"],
        "Key positions:": [
            "  ".join(f"{ascii_uppercase[i]} {share:.0%}" for i, share in enumerate(model.key_positions))
        ],
        "Key ranks:": ["  ".join(f"{share:.0%}" for share in model.key_ranks) + "  (smallest option first)"],
        "Note:": list(model.notes),
    }
