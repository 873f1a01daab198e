"""Judge: from figures to verdicts. Every threshold of a verdict is here.

A reassuring verdict needs positive evidence on every measure. Without it, the verdict is unclear.
"""

from enum import Enum, StrEnum
from typing import NamedTuple

import numpy as np

from biaslab.audit.columns import MISSING, Column
from biaslab.audit.comparison import Means
from biaslab.audit.dataset import Dataset
from biaslab.audit.groups import CRITERIA, RANKS, Groups, Measure
from biaslab.audit.measure import BiasTerm, Figures, Fit
from biaslab.audit.predict import Predictions, Role, Source
from biaslab.audit.screening import Proxy
from biaslab.models.inputs import Array

FALSE_ALARMS = 0.04  # the chance of finding a gap among groups that are alike
ERROR_ALARMS = 0.025  # stricter, as misses also share the luck of one fit
ACROSS_TIME, WITHIN_TIME = 0.003, 0.03  # stricter, as blocks that resemble each other flatter it
HINT = 0.1  # a p-value under this, for a gap worth naming, forbids "no gap"
BOUND, TIED_BOUND = 0.9, 0.95  # levels of the intervals that rule a gap out: for rows; for units
RANK_TEST = 0.3  # ranks mostly agree with means, so a test of them adds this part of a false alarm
SLIGHT, SIZEABLE = 0.05, 0.2  # standard deviations: too slight to name; must be ruled out
SLIGHT_RATIO, FOUR_FIFTHS, ERROR_RATIO = 1.1, 0.8, 1.5
WORTHWHILE, NARROW_GAP, WIDE_GAP, NOT_RULED_OUT = 0.05, 0.1, 0.2, 0.15  # of the held-out error
SOME_ORDER, NO_GAIN = 0.2, 0.0025  # an AUC of 0.6; a share of the baseline's error
PERFECT = {True: 0.98, False: 0.9999}  # of the baseline's error saved, for classes and for numbers
SMALL_GROUP, FEW_ROWS, FEW_CASES, SHIFTED = 30, 100, 15, 0.15
PROXY, STRONG_PROXY = 0.04, 0.1  # shares of variation explained: to count; must be ruled out
GIVEAWAY, FORMULA, ALIKE = {True: 0.8, False: 0.97}, {True: 0.95, False: 0.9995}, 0.9
LOOSE, SEPARATED = 10.0, 0.01  # log-odds that b's interval may reach; share of rows wrong

OUTCOMES = [Measure.OUTCOME, Measure.OUTCOME_RANK]
RATES = [Measure.FALSE_NEGATIVE_RATE, Measure.FALSE_POSITIVE_RATE]
ERRORS = [*RATES, Measure.AVERAGE_MISS, Measure.SIZE_OF_MISS, Measure.MISS_RANK, Measure.SIZE_RANK]
Doubt = Enum("Doubt", "FEW WIDE FAINT ONE_ANSWER LEAK UNTRAINED SHIFTED POOLED SEPARATED TANGLED")
Gap = tuple[Groups, Measure, int, int]  # with the higher group, and the lower


class Verdict(StrEnum):
    GAP, FOUND, NOT_MET, UNCLEAR = "gap", "found", "not met", "unclear"  # the gravest first
    NO_GAP, NONE, MET = "no gap", "none", "met"
    UNDERFITS, OVERFITS, NO_SIGNAL, NEITHER = "underfits", "overfits", "no signal", "neither"
    WOULD_HELP, WOULD_NOT_HELP = "would help", "would not help"


class Finding(NamedTuple):
    verdict: Verdict | None
    doubt: Doubt | None = None
    gaps: tuple[Gap, ...] = ()  # those that are sure, or else one that is not ruled out


class Verdicts:
    def __init__(self, data: Dataset, made: Predictions, figures: Figures) -> None:
        groups, classes, fit = figures.groups, data.classifies, figures.fit
        self.outcome, self.errors = compare(data, groups, OUTCOMES), compare(data, groups, ERRORS)
        self.criteria = {name: compare(data, groups, of) for name, of in CRITERIA.items()}
        given = made.source in (Source.COLUMN, Source.FITTED)
        self.backwards = given and fit.errors[Role.MODEL].order.high < -SLIGHT
        self.fit, self.more_data = Finding(None), None
        if made.source is Source.FITTED:
            self.fit, self.more_data = Finding(Verdict.UNCLEAR, Doubt.UNTRAINED), Verdict.UNCLEAR
        elif not given and fit.savings[Role.BASELINE, Role.MODEL].value >= PERFECT[classes]:
            self.fit, self.more_data = Finding(Verdict.NEITHER), Verdict.WOULD_NOT_HELP
        elif not given:
            rare = classes and min(data.y.sum(), (1 - data.y).sum()) < FEW_CASES
            scarce, term = rare or len(data.y) < FEW_ROWS, figures.bias_term
            self.fit = judge_fit(data, fit, scarce, bool(term and term.prepared.pooled))
            self.more_data = judge_more_data(data, fit, self.fit.verdict, scarce)
        self.bias_doubt = figures.bias_term and judge_bias_term(figures.bias_term, classes)
        self.proxies = {by: dict(map(judge_proxy, each)) for by, each in figures.proxies.items()}

        told, (explained, terms) = figures.giveaways.items(), figures.formula
        alone = [name for name, (part, rows) in told if part >= GIVEAWAY[classes] or rows >= ALIKE]
        self.giveaways = terms if explained >= FORMULA[classes] and not alone else alone
        self.together = not alone and len(self.giveaways) > 1
        self.leaked = bool(self.giveaways) and made.source is not Source.COLUMN
        if self.leaked and self.errors.verdict in (Verdict.NO_GAP, Verdict.UNCLEAR):
            self.errors = Finding(Verdict.UNCLEAR, Doubt.LEAK)
        elif classes and not np.ptp(made.decisions) and self.errors.verdict is Verdict.UNCLEAR:
            self.errors = Finding(Verdict.UNCLEAR, Doubt.ONE_ANSWER)
        seen = [v for each in self.proxies.values() for v in each.values() or [Verdict.UNCLEAR]]
        self.any_proxy = min(seen, key=list(Verdict).index, default=None)

    def named_proxies(self, *groupings: Column) -> list[str]:
        tried = (pair for by in groupings for pair in self.proxies[by].items())
        return list(dict.fromkeys(name for name, v in tried if name and v is Verdict.FOUND))


def _sizes(means: Means, part: str, level: float, apart: float, ratio: float) -> Array:
    """Each pair's gap on the scale where it is largest, as a multiple of that scale's limit."""
    sizes = getattr(means.differences(level), part) / (apart or 1)
    for of_no in [False] * means.positive + [True] * means.shares:
        with np.errstate(all="ignore"):
            size = np.log(getattr(means.ratios(level, of_no), part)) / np.log(ratio)
        sizes = np.fmax(sizes, size.T if of_no else size)
    return np.where(np.eye(len(sizes)), -np.inf, sizes)


def compare(data: Dataset, groupings: list[Groups], measures: list[Measure]) -> Finding:
    """All these comparisons share one chance of a false alarm."""
    alarms = ERROR_ALARMS if measures is ERRORS else FALSE_ALARMS
    ratio = 1 / FOUR_FIFTHS if measures[0] in [*OUTCOMES, Measure.SELECTION_RATE] else ERROR_RATIO
    tests = [(groups, each) for groups in groupings for each in measures if each in groups.means]
    if not data.group or not tests:
        return Finding(None)
    sharing = sum(RANK_TEST if each in RANKS else 1 for _, each in tests)
    bound = BOUND if data.units.of() is None else TIED_BOUND
    # A miss is also set against the size of what is missed, which is small if that is rare.
    usual = min(data.y.mean(), 1 - data.y.mean()) if data.classifies else data.y.mean()
    gaps, open_gaps = list[Gap](), list[Gap]()
    for groups, measure in tests:
        spread = (means := groups.means[measure]).spread
        if measure in (Measure.AVERAGE_MISS, Measure.CALIBRATION) and data.y.min() >= 0:
            spread = min(spread, usual / FOUR_FIFTHS)
        within = data.units.wanders and means.chance * sharing >= ACROSS_TIME
        tried, limit = (means.within_units(), WITHIN_TIME) if within else (means, alarms)
        named = _sizes(tried, "value", 0.95, SLIGHT * spread, SLIGHT_RATIO) > 1
        if named.any() and tried.chance < HINT / min(2, len(tests)):
            surely = np.where(named, np.nan_to_num(tried.differences().low, nan=-1e300), -np.inf)
            gap = groups, measure, *divmod(int(surely.argmax()), len(named))
            (gaps if tried.chance * sharing < limit else open_gaps).append(gap)
        # A few blank cells are no group of people.
        real = (groups.n >= SMALL_GROUP) | [MISSING not in name for name in groups.column.labels]
        widest = np.nan_to_num(_sizes(means, "high", bound, SIZEABLE * spread, ratio), nan=np.inf)
        widest[means.n < SMALL_GROUP] = np.inf
        widest = np.where(np.outer(real, real) & ~np.eye(len(real), dtype=bool), widest, -np.inf)
        if widest.max() > 1 or real.sum() < 2:
            open_gaps.append((groups, measure, *divmod(int(widest.argmax()), len(real))))
    if gaps or not open_gaps:  # a gap in ranks is worth words only where the means show none
        plainest = tuple([gap for gap in gaps if gap[1] not in RANKS] or gaps)
        return Finding(Verdict.GAP if gaps else Verdict.NO_GAP, None, plainest)
    return Finding(Verdict.UNCLEAR, Doubt.WIDE, (open_gaps[0],))


def four_fifths(selected: Means, of_no: bool) -> Verdict:
    """Whether every group gets that answer at least four fifths as often as any other."""
    ratios = selected.ratios(BOUND, of_no)
    if selected.chance < FALSE_ALARMS and (ratios.high < FOUR_FIFTHS).any():
        return Verdict.NOT_MET
    return Verdict.MET if (ratios.low >= FOUR_FIFTHS).all() else Verdict.UNCLEAR


def judge_fit(data: Dataset, fit: Fit, scarce: bool, pooled: bool) -> Finding:
    (_, model, flexible), (*gains, room) = fit.errors.values(), fit.savings.values()
    beaten, outranked = (g.low > 0 and g.value >= WORTHWHILE for g in (room, fit.order_gain))
    if beaten and not outranked and data.classifies and abs(fit.average_miss) > SHIFTED:
        return Finding(Verdict.UNCLEAR, Doubt.SHIFTED)
    # An overfitted model is beaten too. Only an underfitted one is beaten on its own training rows,
    # once those are made as hard as held-out units are for the baseline.
    lower = flexible.held_out.value < model.training * (1 if data.units.wanders else fit.harder)
    higher = room.value > 0 and flexible.order.low > model.training_order
    if gains[1].value > 0 and ((beaten and lower) or (outranked and higher)):
        return Finding(Verdict.UNDERFITS)
    if fit.training_gap >= WIDE_GAP and model.training < model.held_out.low:
        return Finding(Verdict.OVERFITS)
    if scarce or pooled:
        return Finding(Verdict.UNCLEAR, Doubt.FEW if scarce else Doubt.POOLED)
    orders = [model.order, flexible.order]
    unranked = all(order.low <= SLIGHT for order in orders)
    if all(gain.low <= 0 for gain in gains) and (unranked or gains[0].value < NO_GAIN):
        silent = max(gain.high for gain in gains) < WORTHWHILE
        silent &= all(order.low <= 0 and order.high < SOME_ORDER for order in orders)
        return Finding(Verdict.NO_SIGNAL) if silent else Finding(Verdict.UNCLEAR, Doubt.FAINT)
    slipped = max(fit.training_gap, model.training_order - model.order.value)
    if beaten or outranked or max(room.high, fit.order_gain.high, slipped) > NOT_RULED_OUT:
        return Finding(Verdict.UNCLEAR, Doubt.WIDE)
    return Finding(Verdict.NEITHER)


def judge_more_data(data: Dataset, fit: Fit, verdict: Verdict | None, scarce: bool) -> Verdict:
    """More rows close the gap between the two errors, so they help only while there is one."""
    if fit.curve is None or data.units.count < SMALL_GROUP:  # it would show which units were drawn
        return Verdict.UNCLEAR
    gap, errors = 1 - fit.harder * (1 - fit.training_gap), fit.curve.validation_error.mean(axis=1)
    falling = errors[-3:].max() > (1 + WORTHWHILE) * errors[-1] and verdict is not Verdict.NO_SIGNAL
    if (gap >= NARROW_GAP and falling) or fit.last_fall.low > WORTHWHILE:
        return Verdict.WOULD_HELP
    model = fit.errors[Role.MODEL]
    slipped = model.training_order - model.order.value > WORTHWHILE and model.order.low > 0
    settled = max(gap, fit.last_fall.value) < WORTHWHILE and not slipped
    return Verdict.WOULD_NOT_HELP if settled and not scarce else Verdict.UNCLEAR


def judge_bias_term(term: BiasTerm, classes: bool) -> Doubt | None:
    reach = term.typical.high - term.typical.value
    if classes and term.wrong < SEPARATED and not reach < 1:
        return Doubt.SEPARATED
    return None if reach < (LOOSE if classes else np.inf) else Doubt.TANGLED


def judge_proxy(proxy: Proxy) -> tuple[str | None, Verdict]:
    if proxy.chance < FALSE_ALARMS and proxy.strength.value >= PROXY:
        return proxy.name, Verdict.FOUND
    return proxy.name, Verdict.NONE if proxy.strength.high < STRONG_PROXY else Verdict.UNCLEAR
