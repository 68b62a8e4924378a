"""The findings that call for action, in sentences, for the terminal and the top of the report."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mwpgen.measurement.analysis.findings import Analysis
from mwpgen.measurement.analysis.verdicts import Verdict
from mwpgen.measurement.irt.cautions import ADVISED_ANSWERS
from mwpgen.measurement.phrases import counted, some


@dataclass(frozen=True)
class Headline:
    """`section` is keys, models, families or groups, and `subject` names what it is about."""

    section: str
    subject: str
    finding: str
    detail: str


def headlines(analysis: Analysis) -> Iterator[Headline]:
    """The most urgent first."""
    for suspect in analysis.suspect_keys:
        key = f" {suspect.key}" if suspect.key and not suspect.whole_model else ""
        likely = f"; the answer may be {suspect.likely}" if suspect.likely else ""
        name = suspect.item if suspect.whole_model else _placed(analysis, suspect.item)
        yield Headline("keys", suspect.item, f"{name}: check the key{key}{likely}.", suspect.evidence)
    for trend in analysis.trends:
        finding = f"Across {trend.models:,} item models, {trend.name} changes the difficulty."
        detail = f"Instances are {trend.logits:.2f} logits harder where {trend.harder} than where {trend.easier}."
        yield Headline("models", "", finding, f"{detail} Hold it fixed, or declare it a radical.")
    for verdict in by_urgency(analysis.models):
        if verdict.verdict == "differ":
            finding = f"Item model {verdict.name}: its instances are not isomorphs."
            yield Headline("models", verdict.name, finding, f"{diagnosis(verdict)} {verdict.proposal}")
    for verdict in analysis.families:
        if verdict.verdict == "differ":
            finding = f"Family {verdict.name}: its item models are not alike."
            yield Headline("families", verdict.name, finding, f"{diagnosis(verdict, 'model')} {verdict.proposal}")
    for dif in analysis.dif:
        for gap in sorted((gap for gap in dif.gaps if gap.size), key=lambda gap: -abs(gap.logits)):
            finding = f"{gap.item}: {'easier' if gap.logits > 0 else 'harder'} where {dif.column} is {gap.group}."
            detail = (
                f"The gap to equally able pupils of {dif.groups[0].name} is {gap.size}, {abs(gap.logits):.2f} logits."
            )
            yield Headline("groups", gap.item, finding, detail)


def nothing_found(analysis: Analysis) -> str:
    """What it means that there are no headlines. Few answers would show no fault in any case."""
    if analysis.calibration is None:
        return "These answers are too few to judge."
    if undecided := sum(verdict.verdict == "undecided" for verdict in analysis.models):
        return f"No fault was found, but the answers are too few to confirm {counted(undecided, 'item model')}."
    if is_rough(analysis, "1pl"):
        return "No fault was found, but so few answers would show only a gross one."
    return "No wrong key or unlike instances were found."


def is_rough(analysis: Analysis, model: str) -> bool:
    """Whether a typical item has fewer answers than `model` needs."""
    counts = analysis.responses.per_item()
    return bool(np.median(counts[counts > 0]) < ADVISED_ANSWERS[model])


def _placed(analysis: Analysis, item: str) -> str:
    """A teacher knows a problem by where it was printed."""
    info, at = analysis.responses.item_info, analysis.responses.items.index(item)
    sheet, number = (info[column][at] if column in info else "" for column in ("sheet", "number"))
    return f"Problem {number} on sheet {sheet} ({item})" if sheet and number else item


def by_urgency(verdicts: tuple[Verdict, ...]) -> list[Verdict]:
    """Those that differ, and of them those with a known cause, come first."""
    return sorted(
        verdicts,
        key=lambda one: (
            one.verdict != "differ",
            not (one.cause and one.cause.firm),
            one.verdict == "alike",
            one.p_value,
        ),
    )


def diagnosis(verdict: Verdict, noun: str = "instance") -> str:
    """What the evidence on one item model, or one family, comes to."""
    if verdict.verdict == "alike":
        return f"The SD of the {noun}s' difficulty is at most {verdict.spread_at_most:.2f} logits."
    if verdict.verdict == "undecided":
        return "No difference was found, but there are too few answers to rule one out."
    if verdict.differ_in == "slope":
        return f"The {noun}s' curves rise at different rates."
    if not verdict.classes:
        return f"The {noun}s differ in difficulty, without falling into classes."
    parts = [
        f"{one.p:.0%} right "
        + (
            f"where {one.description} ({counted(len(one.instances), noun)})"
            if one.description
            else f"on {some(one.instances, 3)}"
        )
        for one in verdict.classes
    ]
    sentences = [f"Pupils get {'; '.join(parts)}."]
    if cause := verdict.cause:
        sentences.append(f"This accounts for {cause.share:.0%} of the differences.")
        if cause.draws is not None:
            sentences.append(f"The distractor draws {cause.draws:.0%} of the answers.")
        if cause.rivals:
            sentences.append(f"The same {noun}s are set apart by {some(cause.rivals, 3)}.")
        if not cause.firm:
            sentences.append(f"With so few {noun}s this may be luck (p = {cause.chance:.2f}).")
    return " ".join(sentences)
