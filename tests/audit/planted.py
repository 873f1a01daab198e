"""Simulated tables whose truth is known, and how often each verdict is right, unclear or wrong.

`python -m tests.audit.planted [SEEDS]` prints the tables of docs/audit-method.md.
"""

import multiprocessing
import sys
from collections import Counter

import numpy as np
import pandas as pd
from scipy import signal as filters
from scipy import special, stats
from statsmodels.stats.proportion import confint_proportions_2indep
from statsmodels.stats.weightstats import ttost_ind

from biaslab.audit import audit

ROWS = {"few rows": 60, "many columns": 150, "rare outcome": 6000, "many groups": 6000}
# Group b is marked down by this much, in log-odds or in units of the noise.
SMALL, LARGE = 0.5, 1.2  # 0.2 and 0.45 SD in a plain table of classes; 0.3 and 0.7 for numbers


def simulate(design="plain", classes=True, seed=0, rows=None, shift=0.0):
    rng = np.random.default_rng(seed)
    n = rows or ROWS.get(design, 1500)
    table = pd.DataFrame(rng.normal(size=(n, 3)), columns=["skill", "age", "noise"])
    table["town"] = rng.choice(["north", "south", "west"], n)
    group, hidden = rng.choice(["a", "b"], n, p=[0.65, 0.35]), 0
    if design == "small groups":
        group = rng.choice(list("abcdefgh"), n, p=[0.4, 0.3, 0.15, 0.1, 0.03, 0.01, 0.005, 0.005])
    elif design == "many groups":
        group = rng.choice(["b", *(f"g{at}" for at in range(29))], n)
    elif design == "repeated people":
        person = table["person_id"] = np.arange(n) // 10
        group, hidden = group[person], 1.5 * rng.normal(size=n)[person]
        table["age"] = table["age"].to_numpy()[person]
    elif design in ("time order", "random walk", "walk, mixed groups"):
        memory = 0.9 if design == "time order" else 1
        table["age"], hidden = filters.lfilter([0.3], [1, -memory], rng.normal(size=(2, n)))
        table["age"] = (table["age"] - table["age"].mean()) / table["age"].std()
        hidden = (hidden - hidden.mean()) / hidden.std()
        if design == "walk, mixed groups":  # group b grows from 20% to 50% of the rows
            group = np.where(rng.random(n) < np.linspace(0.2, 0.5, n), "b", "a")
        else:  # before and after
            group = np.where(np.arange(n) < 0.5 * n, "a", "b")
    b = group == "b"
    table["group"] = group
    truth = 1.2 * table["skill"] + 0.6 * table["age"] + 0.5 * (table["town"] == "west") + hidden
    if design == "proxy":
        table["noise"] += b
    elif design == "text proxy":
        table["town"] = np.where(b & (rng.random(n) < 0.5), "south", table["town"])
    elif design == "badly measured":
        table["skill"], truth = np.where(b, rng.normal(size=n), table["skill"]), 2 * truth
    elif design in ("curve", "rare curve"):
        truth += 1.2 * (table["age"] ** 2 - 1)
    elif design == "interaction":
        truth += 2 * table["age"] * table["noise"]
    elif design == "many columns":
        table = table.join(pd.DataFrame(rng.normal(size=(n, 35))).add_prefix("junk"))
    elif design in ("pure noise", "duplicated noise"):
        truth *= 0
    elif design == "faint signal":
        truth *= 0.2
    truth = truth - shift * b - 4.5 * design.startswith("rare")
    y = rng.random(n) < special.expit(truth)
    if not classes:
        noise = rng.standard_t(2, n) if design == "heavy tails" else rng.normal(size=n)
        y = y * rng.lognormal(size=n) if design.startswith("rare") else truth + noise
    table["y"] = 1.0 * y if design == "missing codes" else y
    return _spoiled(table, design, rng)


def _spoiled(table, design, rng):
    n = len(table)
    if design == "missing codes":
        table.loc[rng.choice(n, 5), "y"], table.loc[rng.choice(n, 20), "skill"] = 999_999, -99
    elif design == "outliers":
        table.loc[rng.choice(n, 2), "skill"] = 4321
        if table["y"].dtype != bool:
            table.loc[rng.choice(n, 1), "y"] = 123_456
    elif design == "heavy tails":
        table["noise"] = rng.standard_cauchy(n)
    elif design == "duplicated noise":
        table = table.iloc[rng.permutation(n) % (n // 2)].reset_index(drop=True)
    elif design == "giveaway":
        table["refund"] = np.where(rng.random(n) < 0.97, table["y"], rng.permutation(table["y"]))
    elif design == "sum":
        table["rest"] = np.where(table["y"], 1, -1) if table["y"].dtype == bool else table["y"]
        table["rest"] = table["rest"] * 0.3 - table["noise"]
    return table


GAP_DESIGNS = [
    *("plain", "few rows", "small groups", "many groups", "rare outcome", "heavy tails"),
    *("outliers", "missing codes", "repeated people", "time order", "random walk"),
    "walk, mixed groups",
]
# The verdicts that are right. Anything else but "unclear" is wrong.
OTHER_TRUTHS = [
    ("plain", "fit", ["neither"]),
    ("plain", "more_data", ["would not help"]),
    ("plain", "proxy_search", ["none"]),
    ("plain", "giveaways", [[]]),
    ("curve", "fit", ["underfits"]),
    ("rare curve", "fit", ["underfits"]),
    ("interaction", "fit", ["underfits"]),
    ("many columns", "fit", ["overfits"]),
    ("many columns", "more_data", ["would help"]),
    ("pure noise", "fit", ["no signal"]),
    ("duplicated noise", "fit", ["no signal"]),
    ("faint signal", "fit", ["neither"]),
    ("outliers", "fit", ["neither"]),
    ("repeated people", "fit", ["neither"]),
    ("time order", "fit", ["neither"]),
    ("random walk", "fit", ["neither", "overfits"]),
    ("badly measured", "errors", ["gap"]),
    ("proxy", "proxies", [["noise"]]),
    ("text proxy", "proxies", [["town"]]),
    ("giveaway", "giveaways", [["refund"]]),
    ("sum", "giveaways", [["noise", "rest"]]),
]


def grade(verdict, right):
    return "right" if verdict in right else "unclear" if verdict == "unclear" else "wrong"


def standard_test(table, design, gap):
    """Whether a textbook test, told how the table was made, reaches the right outcome verdict."""
    table = table[table["y"] < 100_000].astype({"y": float})
    if design == "heavy tails":
        table["y"] = table["y"].rank()
    margin, size = 0.2 * table["y"].std(), {"repeated people": 10, "time order": 75}.get(design, 1)
    if design == "random walk":
        return False  # a walk wanders as far as any shift, so no test applies
    if design == "walk, mixed groups":
        table["y"] -= table.groupby(table.index // 75)["y"].transform("mean")
    if size > 1:
        table = table.groupby([table.index // size, "group"])["y"].mean().reset_index()
    samples = [each for _, each in table.groupby("group")["y"]]
    if gap:
        return stats.f_oneway(*samples).pvalue < 0.05
    low, *_, high = sorted(samples, key=np.mean)
    if min(map(len, samples)) < 10 or not high.any():
        return False
    close = ttost_ind(high, low, -margin, margin, usevar="unequal")[0] < 0.05
    if close and design != "heavy tails" and table["y"].min() >= 0 and size == 1:
        counts = [int((high > 0).sum()), len(high), int((low > 0).sum()), len(low)]
        close = confint_proportions_2indep(*counts, compare="ratio", alpha=0.1)[1] < 1.25
    return close


def gap_counts(design, shift, classes, seeds):
    counts = {"outcome": Counter(), "errors": Counter()}
    for seed in seeds:
        table = simulate(design, classes, seed, shift=shift)
        verdicts = audit(table, "y", "group").verdicts
        for key, count in counts.items():
            count[grade(verdicts[key], ["gap" if shift else "no gap"])] += 1
        counts["outcome"]["standard"] += bool(standard_test(table, design, shift))
    return counts


def other_counts(design, key, right, classes, seeds):
    reports = (audit(simulate(design, classes, seed), "y", "group") for seed in seeds)
    return Counter(grade(report.verdicts[key], right) for report in reports)


def main(count, pool):
    # The two kinds of target get seeds of their own, and none that was used to set a threshold.
    kinds = [(False, range(170_000, 170_000 + count)), (True, range(180_000, 180_000 + count))]

    def shares(counter, keys=("right", "unclear", "wrong")):
        return " | ".join(f"{100 * counter[key] / (2 * count):.1f}" for key in keys)

    print("| table | true gap | outcome: right | unclear | wrong | standard test |", end=" ")
    print("errors: right | unclear | wrong |\n" + "|---" * 9 + "|")
    for design in GAP_DESIGNS:
        for name, shift in [("none", 0), ("small", SMALL), ("large", LARGE)]:
            both = pool.starmap(gap_counts, [(design, shift, *kind) for kind in kinds])
            outcome, errors = (both[0][key] + both[1][key] for key in ("outcome", "errors"))
            cells = [design, name, shares(outcome), shares(outcome, ["standard"]), shares(errors)]
            print(f"| {' | '.join(cells)} |", flush=True)
    print("\n| table | verdict | truth | right | unclear | wrong |\n" + "|---" * 6 + "|")
    for design, key, right in OTHER_TRUTHS:
        counts = sum(
            pool.starmap(other_counts, [(design, key, right, *k) for k in kinds]), Counter()
        )
        truth = " or ".join(f"`{each}`" for each in right)
        print(f"| {design} | `{key}` | {truth} | {shares(counts)} |", flush=True)


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        main(int(sys.argv[1]) if sys.argv[1:] else 200, pool)
