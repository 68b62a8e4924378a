"""Who chooses what: each option's and each distractor model's share of the answers, by ability."""

from dataclasses import dataclass

import numpy as np

from mwpgen.measurement.analysis.classical import correlation
from mwpgen.measurement.responses.answers import spelling
from mwpgen.measurement.responses.data import Floats, Indices, Responses, factorize

BANDS = 5
MOST_ANSWERS = 6
KEY, OMITTED = "key", "omitted"


@dataclass(frozen=True)
class ChoiceRate:
    """An answer, or a distractor model, that was `offered` so many times and drew a `share` of those answers.

    `by_ability` is that share in each fifth of the pupils, weakest first, and `band_sizes` counts their answers.
    `ability` is the mean of those who chose it, and `correlation` that of choosing it with ability.
    Ability is estimated without the answer itself.
    """

    label: str
    is_key: bool
    offered: int
    share: float
    by_ability: tuple[float, ...]
    ability: float
    correlation: float
    misconception: str = ""
    band_sizes: tuple[int, ...] = ()

    def share_in(self, bands: slice) -> float:
        """The share among the answers of these fifths together. NaN if they gave none."""
        shares, sizes = np.nan_to_num(self.by_ability[bands]), np.array(self.band_sizes[bands])
        return float(shares @ sizes / sizes.sum()) if sizes.any() else np.nan


@dataclass(frozen=True, eq=False)
class Choices:
    """Each response's choice, as an index into `labels`, with the pupil's ability and its band."""

    responses: Responses
    labels: tuple[str, ...]
    code: Indices
    ability: Floats
    band: Indices

    def of_item(self, item: int, rows: Indices) -> list[ChoiceRate]:
        """Every option, or the key and the commonest written answers."""
        rows = self._written(rows)
        if not len(rows):
            return []
        name, code = self.responses.items[item], self.code[rows]
        reasons = {option.label: option.misconception for option in self.responses.options.get(name, ())}
        codes, local, counts = np.unique(code, return_inverse=True, return_counts=True)
        right = np.bincount(local, self.responses.correct[rows]) > counts / 2
        key = spelling(self.responses.item_info["key"][item]) if "key" in self.responses.item_info else ""
        keys = {self.labels[at] for at in codes[right]} or {key} - {""}
        place = {self.labels[at]: at for at in codes[np.argsort(-counts, kind="stable")]}
        shown = sorted(
            {*[label for label in place if label][:MOST_ANSWERS], *reasons, *keys},
            key=lambda label: (len(label), label),
        )
        return [
            self._rate(label or OMITTED, label in keys, rows, code == place.get(label, -1), reasons.get(label, ""))
            for label in shown + [""] * ("" in place)
        ]

    def of_model(self, rows: Indices) -> list[ChoiceRate]:
        """The key and each distractor model, over the instances that offer it."""
        rows = self._written(rows)
        items, instance = np.unique(self.responses.item[rows], return_inverse=True)
        options = [
            {one.label: one.misconception for one in self.responses.options.get(self.responses.items[item], ())}
            for item in items
        ]
        names = sorted({name for held in options for name in held.values()} - {""})
        if not names:
            return []
        pairs = zip(instance.tolist(), self.code[rows].tolist(), strict=True)
        reasons, reason = factorize(options[at].get(self.labels[code], "") for at, code in pairs)
        right = self.responses.correct[rows] == 1
        rates = [self._rate(KEY, True, rows, right)]
        for name in names:
            offered = np.array([name in held.values() for held in options])[instance]
            chosen = (reason == (reasons.index(name) if name in reasons else -1)) & ~right
            rates.append(self._rate(name, False, rows[offered], chosen[offered]))
        return rates

    def _written(self, rows: Indices) -> Indices:
        """Leave out answers that were marked without being written down."""
        assert self.responses.answer is not None
        return rows[self.responses.answer[rows] != ""]

    def _rate(self, label: str, is_key: bool, rows: Indices, chosen: np.ndarray, reason: str = "") -> ChoiceRate:
        band, ability = self.band[rows], self.ability[rows]
        totals = np.bincount(band, minlength=BANDS)
        shares = np.bincount(band, chosen, BANDS) / np.where(totals, totals, np.nan)
        mean = float(ability[chosen].mean()) if chosen.any() else np.nan
        return ChoiceRate(
            label,
            is_key,
            len(rows),
            float(chosen.mean()),
            tuple(shares.tolist()),
            mean,
            correlation(chosen, ability),
            reason,
            tuple(totals.tolist()),
        )


def choices_of(responses: Responses, ability: Floats) -> Choices | None:
    """None if the responses were only marked."""
    if responses.choice is None or responses.answer is None:
        return None
    edges = np.quantile(ability, np.arange(1, BANDS) / BANDS)
    return Choices(responses, *factorize(responses.choice.tolist()), ability, np.searchsorted(edges, ability))
