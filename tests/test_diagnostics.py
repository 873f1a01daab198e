import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import linear_model, metrics
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

from biaslab import datasets
from biaslab.diagnostics import bias_variance, group_rates, learning_curve, wilson
from biaslab.models import LinearRegression, LogisticRegression, PolynomialRegression

seeds = st.integers(0, 10_000)


def scikit_polynomial(degree):
    return make_pipeline(PolynomialFeatures(degree), linear_model.LinearRegression())


class OneAtATime(PolynomialRegression):
    """A subclass is refitted row set by row set, not in a batch."""


class Average:
    def fit(self, x, y):
        self.value = np.mean(y)

    def predict(self, x):
        return [self.value] * len(x)


class Majority(Average):
    def fit(self, x, y):
        self.value = pd.Series(y).mode()[0]


def test_learning_curve_matches_scikit_learns_fits():
    data = datasets.make_curve(np.sin, 100)
    ours, theirs = (
        learning_curve(model, data.x, data.y, [40, 10, 80], repeats=4)
        for model in (PolynomialRegression(3), scikit_polynomial(3))
    )
    assert ours.sizes.tolist() == [10, 40, 80]
    assert ours.train_error.shape == (3, 4)
    assert ours.train_error == pytest.approx(theirs.train_error)
    assert ours.validation_error == pytest.approx(theirs.validation_error)


@given(seeds, st.integers(1, 9), st.booleans(), st.sampled_from([0, 2]))
def test_batches_agree_with_single_fits_even_when_rows_are_too_few(seed, degree, use_bias, digits):
    data = datasets.make_curve(np.sin, 50, x_range=(1, 6), seed=seed).round({"x": digits})
    batch, single = (
        learning_curve(kind(degree, use_bias=use_bias), data.x, data.y, [2, 7, 40], repeats=3)
        for kind in (PolynomialRegression, OneAtATime)
    )
    assert batch.train_error == pytest.approx(single.train_error, rel=1e-5, abs=1e-12)
    assert batch.validation_error == pytest.approx(single.validation_error, rel=1e-5)


def test_large_tables_are_compressed_in_blocks_with_the_same_result():
    data = datasets.make_curve(np.sin, 30_000)
    batch, single = (
        learning_curve(kind(3), data.x, data.y, [100, 24_000])
        for kind in (PolynomialRegression, OneAtATime)
    )
    assert batch.validation_error == pytest.approx(single.validation_error)


def test_sorted_rows_are_shuffled_by_the_seed():
    x = np.arange(200.0)
    first, again, other = (learning_curve(Average(), x, x, seed=seed) for seed in (0, 0, 1))
    assert first.validation_error[0].mean() == pytest.approx(x.var(), rel=0.25)
    assert (first.train_error == again.train_error).all()
    assert (first.train_error != other.train_error).any()
    assert first.sizes[-1] == 160


@pytest.mark.parametrize("labels", [(0, 1), ("no", "yes"), (False, True)])
def test_classes_are_stratified_and_scored_by_error_rate(labels):
    y = np.repeat(labels, [180, 20])
    curve = learning_curve(Majority(), np.arange(200), y, [20, 100, 160])
    assert curve.metric == "error rate"
    assert np.abs(curve.train_error - 0.1).max() <= 0.05 + 1e-9  # one row in twenty
    assert np.abs(curve.validation_error - 0.1).max() <= 0.025 + 1e-9


def test_a_rare_class_reaches_the_smallest_training_set():
    x = np.arange(300)
    assert np.isfinite(learning_curve(LogisticRegression(), x, x > 296, [2, 50]).train_error).all()


@pytest.mark.parametrize("model", [LinearRegression(), DecisionTreeRegressor(), Average()])
def test_a_regressor_on_whole_numbers_gets_squared_error(model):
    x = np.arange(30)
    assert learning_curve(model, x, x % 2, repeats=2).metric == "mean squared error"


def test_pipelines_keep_their_column_names_and_the_original_stays_unfitted():
    table = pd.DataFrame({"kind": ["a", "b"] * 20}, index=range(100, 140))
    prepare = make_column_transformer((OneHotEncoder(), ["kind"]))
    model = make_pipeline(prepare, linear_model.LogisticRegression())
    assert learning_curve(model, table, [0, 1] * 20, [10], 2).validation_error.max() == 0
    assert not hasattr(model[-1], "coef_")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sizes": [9]}, "between 1 and 8"),
        ({"sizes": [0.5]}, "whole numbers"),
        ({"repeats": 0}, "repeats"),
        ({"y": range(9)}, "lengths differ"),
        ({"y": [np.nan] * 10}, "NaN"),
        ({"X": [], "y": []}, "empty"),
        ({"model": LinearRegression}, "is a class"),
        ({"model": "line"}, "not a model"),
        ({"model": LogisticRegression(), "y": [1] * 10}, "only one class"),
    ],
)
def test_learning_curve_names_what_is_wrong(changes, cause):
    with pytest.raises(ValueError, match=cause):
        learning_curve(**{"model": LinearRegression(), "X": range(10), "y": range(10), **changes})


def test_bias_and_variance_of_an_average_are_known_exactly():
    parts = bias_variance(Average(), lambda x: x, n=10, noise=0.5, repeats=4000)
    assert parts.squared_bias == pytest.approx(1 / 3, rel=0.01)
    assert parts.variance == pytest.approx((1 / 3 + 0.25) / 10, rel=0.06)
    assert parts.noise == 0.25
    assert parts.error == pytest.approx(np.mean((parts.fits - parts.truth) ** 2) + 0.25)


@pytest.mark.parametrize("fixed_x", [False, True])
def test_bias_variance_matches_scikit_learns_fits(fixed_x):
    ours, theirs = (
        bias_variance(model, np.exp, x_range=(0, 2), repeats=20, fixed_x=fixed_x)
        for model in (PolynomialRegression(3), scikit_polynomial(3))
    )
    assert ours.fits == pytest.approx(theirs.fits)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"n": 0}, "n is 0"), ({"noise": -1}, "noise"), ({"x_range": (1, 1)}, "x_range")],
)
def test_bias_variance_names_what_is_wrong(changes, cause):
    with pytest.raises(ValueError, match=cause):
        bias_variance(LinearRegression(), np.sin, **changes)


@given(st.integers(1, 5000), st.floats(0, 1))
def test_wilson_matches_scipy(total, share):
    count = round(share * total)
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert wilson(count, total) == pytest.approx((count / total, *expected), abs=1e-12)


SPELLINGS = [(0, 1), (-1, 1), (0.0, 1.0), (False, True), ("no", "yes"), ("N", "Y"), ("0", "1")]


@given(
    seeds, st.sampled_from(SPELLINGS), st.sampled_from([list, np.array, pd.Series, pd.Categorical])
)
def test_group_rates_match_scikit_learn(seed, labels, wrap):
    rng = np.random.default_rng(seed)
    truth, decision = rng.integers(0, 2, (2, 300))
    groups, spell = rng.choice(["z", "a", "m"], 300), np.array(labels)
    frame = group_rates(wrap(spell[truth]), wrap(spell[decision]), wrap(groups)).to_frame()
    assert frame.index.tolist() == ["a", "m", "z"]
    for group, row in frame.iterrows():
        y, said = truth[groups == group], decision[groups == group]
        assert row.n == len(y)
        assert row.selection_rate == pytest.approx(said.mean())
        assert row.false_negative_rate == pytest.approx(1 - metrics.recall_score(y, said))
        assert row.false_positive_rate == pytest.approx(1 - metrics.recall_score(1 - y, 1 - said))
        assert row.precision == pytest.approx(metrics.precision_score(y, said))
        assert row.precision_low < row.precision < row.precision_high


def test_an_undefined_rate_stays_undefined():
    rates = group_rates([1, 1, 0], [0, 0, 1], ["a", "a", "b"])
    assert rates["a"].filter(regex="false_positive|precision").isna().all()
    assert rates["b"].false_positive_rate == 1
    assert "undefined" in repr(rates)


def test_labels_may_differ_in_case_spaces_and_type():
    assert group_rates(["Yes", "yes ", "NO"], ["YES", "no", "no"], [1, 1, 1])[1].precision == 1
    assert group_rates([1.0, 0.0], [True, True], [1, 1])[1].precision == 0.5
    assert (
        group_rates(["Hire", "pass"], ["hire", "hire"], [1, 1], positive="HIRE")[1].precision == 0.5
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a", "b"], ["a", "a"], [0, 0]), "positive="),
        (([1, 2], [1, 2], [0, 0]), "positive="),
        ((["a", "b"], ["a", "a"], [0, 0], "c"), "not among"),
        (([0, 1], [0.2, 0.9], [0, 0]), "not scores"),
        (([0, 1], [0, 1], ["a", None]), "groups is missing"),
        (([0, 1], [0, 1], ["a", np.nan]), "groups is missing"),
        (([0, np.nan], [0, 1], [0, 0]), "y_true is missing"),
        (([0, 1], [0, 1], [0]), "lengths differ"),
        (([], [], []), "empty"),
    ],
)
def test_group_rates_names_what_is_wrong(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        group_rates(*arguments)


def test_an_unknown_group_is_named_and_names_stay_text():
    rates = group_rates([0, 1], [0, 1], ["<script>", "b"])
    assert "<script>" not in rates._repr_html_()
    with pytest.raises(ValueError, match="no group 'c'"):
        rates["c"]


@pytest.mark.parametrize(("no", "yes"), [("nein", "ja"), ("unpaid", "paid"), ("<=50K", ">50K")])
def test_group_rates_knows_a_plain_yes(no, yes):
    rates = group_rates([no, yes, yes, yes], [no, no, no, yes], ["a"] * 4)
    assert rates["a"].false_negative_rate == pytest.approx(2 / 3)
