"""What an audit uses, what it leaves out and what it refuses."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from bs4 import BeautifulSoup
from sklearn import linear_model, svm

from biaslab import datasets
from biaslab.audit import audit
from biaslab.audit.predict import Role
from biaslab.audit.units import Tie
from tests.audit.planted import simulate
from tests.oracles import unpenalised_logistic


@pytest.fixture
def hired():
    return simulate("plain", classes=True, seed=0, rows=200)


@pytest.fixture
def paid():
    return simulate("plain", classes=False, seed=0, rows=200)


def test_says_what_it_left_out(hired):
    n = len(hired)
    table = hired.assign(
        y=np.where(hired["y"], "Yes", "no"),
        count=np.arange(1, n + 1),
        CustomerID=np.random.default_rng(0).permutation(n) * 7 + 1000,
        email=[f"p{at}@example.org" for at in range(n)],
        comment=[f"this is remark number {at}" for at in range(n)],
        country="UK",
        blank=np.nan,
        joined=pd.date_range("2020-01-01", periods=n),
        tags=[["a"], ["b"]] * (n // 2),
        height=[f"{150 + at % 40}" for at in range(n - 2)] + ["?", "tall"],
    )
    table.loc[:3, "y"] = [None, "NA", "yes ", " NO"]
    before = table.copy()
    report = audit(table, "Y", " GROUP")
    reasons = {"count": "identifier", "CustomerID": "identifier", "email": "identifier"}
    reasons |= {"comment": "free text", "country": "constant", "blank": "empty", "joined": "dates"}
    assert report.data.left_out.keys() == {*reasons, "group"}
    for name, reason in reasons.items():
        assert reason in report.data.left_out[name]
        assert f"“{name}”" in repr(report)
    assert "Left out 2 of 200 rows" in repr(report)
    assert report.data.y.tolist() == [1, 0, *hired["y"][4:]]
    assert np.isnan(report.data.features[-1].values).sum() == 2
    pd.testing.assert_frame_equal(table, before)


def test_positive_label(hired):
    table = hired.assign(y=["None"] * 50 + ["Some"] * 150)
    assert "“None”, the rarer label" in repr(audit(table, "y"))
    assert audit(table, "y", positive="some ").data.y.sum() == 150
    assert audit(hired, "town", positive="WEST").data.y.sum() == (hired["town"] == "west").sum()


def test_features_and_drop(paid):
    def used(**options):
        return [feature.name for feature in audit(paid, "y", "group", **options).data.features]

    assert used(features=["Skill", "group"]) == ["skill", "group"]
    assert used(drop="noise") == ["skill", "age", "town"]


def test_small_and_missing_groups_stay(hired):
    hired.loc[:1, "group"] = ["lone", None]
    report = audit(hired, "y", "group")
    for section in (report.skew, report.errors):
        assert "lone (uncertain)" in repr(section)
        assert "(missing) (uncertain)" in repr(section)
    assert "undefined" in repr(report.errors)
    assert report.verdicts["errors"] == "unclear"


def test_cells_that_say_missing_join_the_empty_ones(hired):
    hired.loc[:2, "group"] = ["(Missing)", None, "(missing)"]
    assert audit(hired, "y", "group").rates["n"].to_dict()["(missing)"] == 3


def test_a_numeric_group_is_cut_into_quarters(paid):
    group = audit(paid.assign(born=np.arange(1801, 2001)), "y", "born").data.group
    assert group.labels == ["1801 to 1850", "1851 to 1900", "1901 to 1950", "1951 to 2000"]
    assert np.bincount(group.values).tolist() == [50] * 4


def test_b_agrees_with_scikit_learn(hired, paid):
    for table, model in [
        (hired, unpenalised_logistic()),
        (paid, linear_model.LinearRegression()),
    ]:
        X = table[["skill", "age"]] + 5
        report = audit(X.assign(y=table["y"]), "y")
        centred = np.ravel(model.fit(X - X.mean(), table["y"]).intercept_)[0]
        raw = np.ravel(model.fit(X, table["y"]).intercept_)[0]
        assert report.verdicts["bias"] == pytest.approx(centred, abs=1e-5)
        said = re.search(r"same model has b = ([−.\d]+):", " ".join(repr(report.bias_term).split()))
        assert float(said[1].replace("−", "-")) == pytest.approx(raw, abs=0.005)


def test_b_is_not_given_where_the_classes_separate(hired):
    report = audit(hired.assign(y=hired["skill"] > 0), "y")
    assert np.isnan(report.verdicts["bias"])
    assert report.verdicts["giveaways"] == ["skill"]


def test_columns_that_are_a_proxy_only_together():
    table = simulate("plain", classes=False, seed=0)
    table["group"] = table["skill"] * table["noise"] > 0
    table["skill"], table["noise"] = np.sign(table["skill"]), np.sign(table["noise"])
    assert "together the columns are" in audit(table, "y", "group").skew.answer


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"group": "gruop"}, "Did you mean “group”"),
        ({}, {"group": "y"}, "both target and group"),
        ({}, {"features": ["y"]}, "both target and feature"),
        ({}, {"positive": "ture"}, "Did you mean “True”"),
        ({}, {"model": linear_model.Ridge()}, "give a classifier"),
        ({}, {"model": svm.SVC}, "is a class"),
        ({"y": "a"}, {}, "nothing to predict"),
        ({"y": np.nan}, {}, "is empty"),
        ({"y": list("abcd") * 50}, {}, "4 classes.*positive="),
        ({"y": [1] + [0] * 199}, {}, "single row"),
        ({"y": [*range(199), "lots"]}, {}, "row 200 says “lots”"),
        ({"y": [*range(5), *[None] * 195]}, {}, "5 usable rows"),
        ({"group": "a"}, {"group": "group"}, "same in every row"),
        ({"group": [f"g{at}" for at in range(200)]}, {"group": "group"}, "limit is 60"),
        ({"y": [0, 1, 2, 1] * 50}, {}, "may be codes.*positive=.*numbers="),
        ({"y": pd.Categorical([5, 7, 9, 7] * 50)}, {}, "3 classes"),
        ({}, {"prediction": "skill"}, "threshold="),
        ({}, {"prediction": "town"}, "same labels"),
        ({}, {"prediction": "skill", "model": svm.SVC()}, "not both"),
        ({}, {"prediction": "skill", "threshold": "high"}, "must be a number"),
        ({}, {"unit": "town"}, "5 or more"),
        ({}, {"numbers": "town"}, "holds text"),
        ({"y": np.arange(200.0)}, {"threshold": 3}, "two classes"),
        ({"y": ["cat", "dog"] * 100}, {"prediction": "skill", "threshold": 0}, "positive="),
        ({"skill": 1}, {"features": "skill"}, "No column is left"),
    ],
)
def test_bad_input_gets_a_message(hired, change, options, message):
    with pytest.raises(ValueError, match=message):
        audit(hired.assign(**change), "y", **options)


@pytest.mark.parametrize("seed", range(12))
def test_awkward_little_tables_give_a_clean_report(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(12, 40))
    x = rng.normal(size=n) * 10.0 ** rng.integers(-9, 12)
    targets = [x, 3 * x + x.std(), np.arange(n) < 2, x > np.median(x), np.arange(n) % 5]
    table = pd.DataFrame({"x": x, "twin": x, "rare": np.where(np.arange(n) == 3, 1, np.nan)})
    table = table.assign(kind=rng.choice(list("abc"), n), group=rng.choice(list("pqr"), n))
    report = audit(table.assign(y=targets[seed % 5]), "y", "group")
    text = BeautifulSoup(report.to_html(), "html.parser").main.get_text(" ")
    assert not {"nan", "nan%", "inf"} & {word.strip("().,−") for word in text.split()}


@pytest.mark.parametrize(
    ("no", "yes"),
    [("nein", "ja"), ("Non", "Oui"), ("unpaid", "paid"), ("Not hired", "Hired"), ("<=5", ">5")],
)
def test_a_plain_yes_is_yes_however_common(hired, no, yes):
    assert audit(hired.assign(y=[no] * 30 + [yes] * 170), "y").data.y.sum() == 170


@pytest.mark.parametrize(
    "labels",
    [
        ["District 2", "District 9", "District 10"],
        ["under 18", "18-64", "65+"],
        ["<$5,000", "$5,000-9,999", "$10,000 or more"],
        ["(-20, -5]", "(-5, 9]", "(9, 30]"],
        ["low", "medium", "high"],
    ],
    ids=str,
)
def test_groups_come_in_their_own_order(paid, labels):
    assert audit(paid.assign(g=np.resize(labels[::-1], 200)), "y", "g").data.group.labels == labels


def test_an_ordered_categorical_keeps_its_order_in_pandas_and_polars(hired):
    order = ["west", "north", "south"]
    table = hired.assign(town=pd.Categorical(hired["town"], order, ordered=True))
    polars = pl.DataFrame(hired.to_dict("list"), schema_overrides={"town": pl.Enum(order)})
    rates = audit(table, "y", "town").rates
    assert list(rates.index) == order
    pd.testing.assert_frame_equal(audit(polars, "y", "town").rates, rates)


@pytest.mark.parametrize("name", ["state", "column_3"])
def test_numbered_groups_are_not_cut_into_bands(name):
    table = simulate(rows=3000).assign(**{name: np.arange(3000) % 50 + 1})
    table["y"] &= ~table[name].isin([6, 19, 31, 44])
    report = audit(table, "y", name)
    assert (len(report.rates), report.verdicts["outcome"]) == (50, "gap")


def test_roles_of_features(paid):
    rng = np.random.default_rng(0)
    table = paid.assign(
        rownames=np.cumsum(rng.integers(1, 6, 200)),
        desk=rng.choice([*map(str, range(1, 18)), "A", "B", "C"], 200),
        region=rng.integers(1, 9, 200),
        weight=[*map(str, rng.integers(50, 90, 197)), "Unknown", "999", "-9"],
    )
    features = {feature.name: feature for feature in audit(table, "y").data.features}
    assert "rownames" not in features
    assert (len(features["desk"].labels), len(features["region"].labels)) == (20, 8)
    assert np.flatnonzero(features["weight"].gaps).tolist() == [197, 198, 199]
    told = {f.name: f for f in audit(table, "y", numbers=["region", "weight"]).data.features}
    assert not told["region"].labels
    assert told["weight"].values[-1] == -9


def test_a_missing_code_among_two_classes_leaves_two_classes(hired):
    report = audit(hired.assign(y=[-999] * 3 + [*hired["y"][3:].astype(int)]), "y")
    assert report.data.classifies
    assert report.data.y.tolist() == hired["y"][3:].tolist()
    assert "−999" in repr(report.used)


def test_three_times_a_rare_outcome_is_a_gap():
    at = np.arange(20_000)
    table = pd.DataFrame({"g": np.repeat(["A", "B"], len(at)), "y": np.r_[at < 20, at < 60]})
    assert audit(table, "y", "g").verdicts["outcome"] == "gap"
    assert audit(table, "y", "g", positive=False).verdicts["outcome"] == "gap"


def test_one_blank_group_cell_does_not_spoil_the_verdict():
    table = simulate(rows=6000)
    table.loc[0, "group"] = None
    assert audit(table, "y", "group").verdicts["outcome"] == "no gap"


@pytest.mark.parametrize("group", [None, "refused"])
def test_people_who_dropped_out_make_no_proxies(group):
    table = simulate()
    table.loc[:39, ["skill", "age", "noise", "town", "group"]] = [np.nan] * 4 + [group]
    assert audit(table, "y", "group").verdicts["proxies"] == []


def test_a_product_gives_the_target_away(paid):
    table = paid.assign(price=np.exp(paid["skill"]), sold=np.exp(paid["age"]))
    table = table.assign(y=table["price"] * table["sold"]).drop(columns=["skill", "age"])
    assert audit(table, "y").verdicts["giveaways"] == ["price", "sold"]


def test_a_rare_category_with_one_class_is_no_separation():
    table = simulate().assign(years=np.minimum(np.arange(1500) % 100, 4))
    table = table.assign(school=table["years"].map("abcde".__getitem__))
    table["y"] &= table["years"] > 0
    assert "separate" not in audit(table, "y").bias_term.answer


@pytest.mark.parametrize(
    ("design", "words"),
    [
        ("repeated people", "“person_id” repeats, so its 150 values"),
        ("duplicated noise", "duplicates"),
        ("time order", "blocks"),
    ],
)
def test_says_which_rows_belong_together(design, words):
    assert words in " ".join(repr(audit(simulate(design, False), "y", "group").used).split())


def test_dates_give_the_order_of_shuffled_rows():
    table = simulate("time order", False).assign(day=pd.date_range("2020-01-01", periods=1500))
    units = audit(table.sample(frac=1, random_state=0), "y").data.units
    assert units.column == "day"


@pytest.mark.parametrize(
    "by", [["y"], ["group", "y"], ["skill"], ["group", "skill"], ["town"]], ids=str
)
@pytest.mark.parametrize("classes", [False, True])
def test_a_sorted_table_is_not_a_time_series(by, classes):
    table = simulate("plain", classes, rows=400, shift=2).sort_values(by)
    assert audit(table, "y", "group").data.units.tie is Tie.NONE


def test_ties_among_common_rows_are_no_copies_even_if_columns_repeat_each_other():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.poisson(30, 4000), "visits": rng.geometric(0.2, 4000)})
    table = table.assign(months=12 * table["age"], born=2000 - table["age"], g=rng.poisson(2, 4000))
    table["y"] = rng.random(4000) < 0.5
    assert audit(table, "y").data.units.tie is Tie.NONE
    assert audit(pd.concat([table, table]), "y").data.units.tie is Tie.COPIES


def test_rows_written_out_from_counts_are_independent():
    counts = datasets.load_compas().assign(flagged=lambda table: table["decile"] > 4)
    people = counts.loc[counts.index.repeat(counts["count"]), ["group", "flagged", "rearrested"]]
    assert audit(people, "rearrested", "group", prediction="flagged").data.units.tie is Tie.NONE


@pytest.mark.parametrize("form", ["panel", "fixes the group", "serial"])
def test_people_are_found_without_a_telling_name(form):
    table = simulate("repeated people").rename(columns={"person_id": "who"})
    if form == "panel":
        table = table.assign(year=2000 + np.arange(1500) % 10, group=table["town"])
    elif form == "serial":
        table = table.assign(who=table["who"].map("P{:03}".format), group=table["town"])
    assert audit(table.sample(frac=1, random_state=0), "y", "group").data.units.column == "who"


def test_a_place_that_fixes_the_group_is_a_proxy_and_no_unit():
    table = simulate().assign(zip=np.random.default_rng(0).integers(100, 140, 1500))
    report = audit(table.assign(group=table["zip"] % 3 == 0), "y", "group")
    assert (report.verdicts["proxies"], report.data.units.tie) == (["zip"], Tie.NONE)


def test_a_handful_of_crowded_values_is_no_unit_by_its_name_alone():
    table = simulate().assign(PID=np.random.default_rng(0).integers(0, 7, 1500))
    assert audit(table, "y", "group").data.units.tie is Tie.NONE


def test_a_few_blocks_of_time_settle_neither_b_nor_the_use_of_more_rows():
    report = audit(simulate("random walk", classes=False), "y", features=["skill", "age"])
    b, mean = report.figures.bias_term.typical, report.outcomes.iloc[0]
    assert b.high - b.low == pytest.approx(mean["outcome_high"] - mean["outcome_low"], rel=0.15)
    assert report.verdicts["more_data"] == "unclear"


def test_households_in_runs_are_found_by_a_name_that_ends_in_id():
    table = simulate("repeated people").rename(columns={"person_id": "hhid"})
    assert audit(table, "y", "town").data.units.column == "hhid"
    paid = simulate().assign(paid=np.random.default_rng(0).integers(0, 90, 1500))
    assert audit(paid, "y", "town").data.units.tie is Tie.NONE


def test_an_amount_that_hardly_repeats_is_no_unit_though_it_fixes_the_group():
    table = simulate("repeated people").rename(columns={"person_id": "who"})
    table["pop"] = 100 * np.random.default_rng(0).permutation(150)[table["who"]] + table.index % 9
    assert audit(table, "y", "group").data.units.column == "who"


def test_pooled_categories_forbid_a_reassuring_fit():
    rng = np.random.default_rng(0)
    table = simulate(classes=False, rows=3000).assign(shop=rng.integers(0, 150, 3000))
    rarest = table["shop"].value_counts().index[-40:]
    table["y"] += 5 * table["shop"].isin(rarest[::2]) - 5 * table["shop"].isin(rarest[1::2])
    report = audit(table, "y", categories="shop")
    assert report.verdicts["fit"] == "unclear"
    assert "pooled" in report.fit.answer


def test_one_far_out_row_does_not_spoil_the_flexible_model():
    table = simulate(classes=False, rows=400).assign(size=np.arange(400) % 5)
    table["y"] += table["size"]
    table.loc[7, "size"] = 5000  # too few values for it to be pulled in
    errors = audit(table, "y").figures.fit.errors
    assert errors[Role.MODEL].held_out.value > errors[Role.BASELINE].held_out.value
    assert errors[Role.FLEXIBLE].held_out.value < errors[Role.BASELINE].held_out.value


def test_rounding_noise_in_perfect_predictions_is_no_gap():
    table = simulate(shift=2).assign(copy=lambda table: table["y"])
    report = audit(table, "y", "group", features=["copy"])
    assert report.verdicts["errors"] == "unclear"
    assert "given away" in report.errors.answer
