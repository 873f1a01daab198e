"""The figures, against fairlearn, statsmodels, SciPy, scikit-learn and published values."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fairlearn import metrics
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import precision_score, roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep

from biaslab import datasets
from biaslab.audit import audit
from biaslab.audit.comparison import Means
from biaslab.audit.predict import Role
from biaslab.audit.units import Tie
from biaslab.diagnostics import group_rates
from tests.audit.planted import simulate


@pytest.fixture(scope="module")
def table():
    return simulate(rows=900, shift=1).assign(said=lambda table: table["skill"] > 0.2)


def test_rates_and_named_measures_agree_with_fairlearn(table):
    report = audit(table, "y", ["group", "town"], prediction="skill", threshold=0.2)
    wanted = {name: getattr(metrics, name) for name in ("selection_rate", "false_positive_rate")}
    wanted |= {"false_negative_rate": metrics.false_negative_rate, "precision": precision_score}
    for grouping in ["group", "town", "group & town"]:
        given = {"y_true": table["y"], "y_pred": table["said"]}
        given["sensitive_features"] = table[grouping.split(" & ")]
        theirs = metrics.MetricFrame(metrics=wanted, **given).by_group
        assert report.rates.loc[grouping][list(wanted)].to_numpy() == pytest.approx(theirs.values)
        for name in ["demographic parity", "equal opportunity", "equalised odds"]:
            for kind in ["difference", "ratio"]:
                oracle = getattr(
                    metrics, f"{name} {kind}".replace(" ", "_").replace("ised", "ized")
                )
                assert report.parity.loc[(grouping, name), kind] == pytest.approx(oracle(**given))


@pytest.mark.parametrize("spell", [bool, int, lambda said: "Yes" if said else "no"])
def test_rates_are_those_of_group_rates_however_decisions_are_spelled(table, spell):
    report = audit(table.assign(said=table["said"].map(spell)), "y", "group", prediction="said")
    expected = group_rates(table["y"], table["said"], table["group"]).to_frame()
    pd.testing.assert_frame_equal(report.rates, expected)
    assert report.verdicts["fit"] is None


def test_numeric_predictions_have_misses_of_truth_minus_prediction():
    table = simulate(classes=False, rows=300).assign(guess=lambda t: t["y"] - (t["group"] == "b"))
    report = audit(table, "y", "group", prediction="guess")
    assert [*report.rates["average_miss"]] == pytest.approx([0, 1])
    assert "average_miss" not in report.ratios  # even though none here is negative
    assert report.verdicts["errors"] == "gap"


def test_compas_gives_the_published_rates():
    counts = datasets.load_compas()
    people = counts.loc[counts.index.repeat(counts["count"]), ["group", "decile", "rearrested"]]
    report = audit(people, "rearrested", "group", prediction="decile", threshold=4)
    rates = (100 * report.rates).round(2)
    assert [*rates["false_positive_rate"]] == [44.85, 23.45]
    assert [*rates["false_negative_rate"]] == [27.99, 47.72]
    by_decile = report.calibration.loc["Black", "outcome"].round(2)
    assert [*by_decile] == [0.23, 0.30, 0.42, 0.46, 0.48, 0.56, 0.59, 0.68, 0.71, 0.79]
    assert report.data.units.tie is Tie.NONE
    assert (report.verdicts["equalised_odds"], report.verdicts["calibration"]) == ("gap", "no gap")


def test_a_crossing_shows_what_neither_grouping_does(table):
    table = table.assign(old=table["age"] > 0, y=table["noise"] > 0)
    table["said"] = (table["group"] == "a") == table["old"]
    table = table.groupby(["group", "old"]).head(140)
    for group, verdict in [("group", "no gap"), ("old", "no gap"), (["group", "old"], "gap")]:
        report = audit(table, "y", group, prediction="said")
        assert report.verdicts["demographic_parity"] == verdict


def test_backward_scores_get_a_warning(table):
    report = audit(table.assign(risk=-table["skill"]), "y", prediction="risk", threshold=0)
    assert "backwards" in report.summary.answer


def shares(yeses, totals):
    values = np.concatenate([np.arange(n) < yes for yes, n in zip(yeses, totals, strict=True)])
    return Means(values, np.repeat(range(len(totals)), totals), len(totals), None)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 60), st.integers(0, 90))
def test_gaps_in_shares_agree_with_statsmodels(first, second):
    means = shares([first, second], [60, 90])
    theirs = confint_proportions_2indep(first, 60, second, 90, method="newcomb")
    assert means.differences().at(0, 1)[1:] == pytest.approx(theirs, abs=1e-9)
    if min(first, second) >= 10:
        theirs = confint_proportions_2indep(first, 60, second, 90, compare="ratio", method="score")
        assert means.ratios().at(0, 1)[1:] == pytest.approx(theirs, rel=0.03)


def test_many_groups_get_pearsons_test():
    yeses = np.array([40, 60] * 6)
    pearson = stats.chi2_contingency([yeses, 100 - yeses]).pvalue
    assert shares(yeses, [100] * 12).chance == pytest.approx(2 * pearson)


def test_gaps_in_means_agree_with_welch():
    values, codes = np.random.default_rng(0).normal(size=2000), np.arange(2000) % 2
    welch = stats.ttest_ind(values[1::2], values[::2], equal_var=False)
    means = Means(values, codes, 2, None)
    assert means.differences().at(1, 0)[1:] == pytest.approx(welch.confidence_interval(), abs=1e-3)
    assert means.chance == pytest.approx(welch.pvalue, abs=0.01)


def test_repeated_people_get_statsmodels_cluster_robust_covariance():
    table = simulate("repeated people", classes=False)
    codes, people = pd.factorize(table["town"])[0], table["person_id"].to_numpy()
    fit = sm.OLS(table["y"], np.eye(3)[codes]).fit(cov_type="cluster", cov_kwds={"groups": people})
    means = Means(table["y"].to_numpy(), codes, 3, people)
    ours = means.correlation * np.outer(means.error, means.error)
    assert ours == pytest.approx(fit.cov_params().to_numpy(), rel=0.02)


@pytest.mark.parametrize("classes", [False, True])
def test_ranking_agrees_with_auc_and_spearman(classes):
    table = simulate(classes=classes, rows=300).assign(score=lambda t: t["skill"].round(1))
    report = audit(table, "y", prediction="score", threshold=0 if classes else None)
    pair = table["y"], table["score"]
    expected = 2 * roc_auc_score(*pair) - 1 if classes else stats.spearmanr(*pair).statistic
    assert report.figures.fit.errors[Role.MODEL].order.value == pytest.approx(expected)
