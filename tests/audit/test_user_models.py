"""It is the user's own model that is audited."""

import numpy as np
import pytest
from sklearn import compose, linear_model, neighbors, pipeline, preprocessing, svm, tree
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier, cross_val_predict

from biaslab import models
from biaslab.audit import audit
from tests.audit.planted import simulate

Logistic = linear_model.LogisticRegression


@pytest.fixture
def table():
    table = simulate(rows=500)[["group", "skill", "age", "y"]]
    return table.assign(skill=50 + 10 * table["skill"], y=table["y"].astype(int))


class Homemade:
    """Follows none of scikit-learn's conventions."""

    cut = None

    def fit(self, X, y):
        self.cut = np.asarray(X)[:, 0].mean()
        return self

    def predict(self, X):
        return (np.asarray(X)[:, 0] > self.cut) * 1


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "model",
    [
        Logistic(),
        svm.LinearSVC(),
        FixedThresholdClassifier(Logistic(), threshold=0.15),
        models.LogisticRegression(),
        Homemade(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_fitted_model_is_audited_as_it_is(table, model, named):
    X = table[["skill", "age"]] if named else table[["skill", "age"]].to_numpy()
    model.fit(X[:200], (table["skill"] + 9 * table["age"] > 58)[:200].astype(int))
    report = audit(table, "y", "group", model=model)
    assert (report.decisions == model.predict(X)).all()
    assert "flatter" in report.summary.answer


def test_columns_go_by_name_and_a_frozen_model_stays_frozen(table):
    model = Logistic().fit(table[["age", "skill"]], table["y"])
    own = model.predict_proba(table[["age", "skill"]])
    for given, refit in [(model, False), (FrozenEstimator(model), True)]:
        report = audit(table.assign(more=1.0), "y", "group", positive=0, model=given, refit=refit)
        assert report.scores == pytest.approx(own[:, 0])
    assert audit(table, "y", "group", model=model, refit=True).verdicts["fit"] == "neither"
    with pytest.raises(ValueError, match="fitted on “age”"):
        audit(table, "y", model=model, drop="age")


def test_unnamed_columns_that_cannot_be_told_are_asked_for(table):
    model = Logistic().fit(table[["age"]].to_numpy(), table["y"])
    with pytest.raises(ValueError, match="features="):
        audit(table, "y", "group", model=model)


@pytest.mark.parametrize(
    ("model", "labels", "positive"),
    [
        (FixedThresholdClassifier(Logistic(), threshold=0.15), [0, 1], 1),
        (Logistic(class_weight={0: 1, 1: 9}), [0, 1], 0),
        (Logistic(class_weight={"good": 1, "bad": 9}), ["good", "bad"], "good"),
        (svm.LinearSVC(), [0, 1], 0),
        (neighbors.KNeighborsClassifier(30), ["no", "yes"], "yes"),
    ],
    ids=str,
)
def test_an_unfitted_model_keeps_its_threshold_and_weights(table, model, labels, positive):
    table["y"] = np.array(labels)[table["y"]]
    X = preprocessing.scale(table[["skill", "age"]])
    own = cross_val_predict(model, X, table["y"]) == positive
    report = audit(table, "y", "group", positive=positive, model=model)
    assert np.mean(report.decisions == own) > 0.9
    assert report.scores[own].mean() > report.scores[~own].mean()
    assert report.verdicts["fit"] != "underfits"


def picking(*columns):
    chooser = compose.make_column_transformer((preprocessing.StandardScaler(), list(columns)))
    return pipeline.make_pipeline(chooser, Logistic())


def test_a_pipelines_positions_are_those_of_the_table(table):
    by_place, by_name = (audit(table, "y", "group", model=picking(c)) for c in (1, "skill"))
    assert by_place.scores == pytest.approx(by_name.scores)


def test_a_dropped_column_is_hidden_from_a_pipeline_that_names_it(table):
    leaky = audit(
        table.assign(refund=table["y"]), "y", model=picking("skill", "refund"), drop="refund"
    )
    assert leaky.scores == pytest.approx(audit(table, "y", model=picking("skill")).scores, abs=1e-3)


def test_a_pipeline_gets_the_group_if_it_names_it_and_complains_once(table):
    encode = compose.make_column_transformer(
        (preprocessing.OneHotEncoder(), ["group"]), remainder="passthrough"
    )
    model = pipeline.make_pipeline(encode, Logistic(max_iter=1))
    report = audit(table, "y", "group", model=model)
    assert "group" not in report.data.left_out
    assert repr(report).count("ConvergenceWarning") == 1
    with pytest.raises(ValueError, match=r"LogisticRegression failed.*prepare=False"):
        audit(table, "y", model=model, prepare=True)


@pytest.mark.parametrize("unit", [None, "who"])
def test_no_row_is_scored_or_prepared_by_a_fit_that_saw_it_or_its_person(unit):
    means = []

    class Spy:
        def fit(self, X, y):
            means.append((len(X), X[:, 0].mean()))
            self.seen = set(X[:, 0])

        def predict(self, X):
            return np.array([value in self.seen for value in X[:, 0]], dtype=float)

    table = simulate(classes=False, rows=200).assign(who=np.arange(200) % 50)
    table["skill"] = table["skill"].to_numpy()[table["who"]] if unit else table["skill"]
    report = audit(table, "y", features=["skill", "age"], model=Spy(), unit=unit)
    assert not report.scores.any()
    assert [mean for rows, mean in means if rows == 160] == pytest.approx([0] * 5, abs=1e-12)


@pytest.mark.parametrize(
    ("model", "verdict"),
    [
        (tree.DecisionTreeRegressor(), "overfits"),
        (tree.DecisionTreeRegressor(max_depth=1), "underfits"),
        (linear_model.Ridge(1e5), "underfits"),
        (linear_model.Ridge(), "neither"),
    ],
    ids=str,
)
def test_scikit_learn_regressors(model, verdict):
    report = audit(simulate(classes=False, rows=600), "y", model=model)
    assert report.verdicts["fit"] == verdict
    assert not hasattr(model, "n_features_in_")


def test_a_column_that_a_fitted_model_never_saw_plays_no_part(table):
    model = Logistic().fit(table[["skill"]], table["y"])
    report = audit(table.assign(refund=table["y"]), "y", model=model)
    assert (report.verdicts["giveaways"], "refund" in report.data.left_out) == ([], True)


def test_a_threshold_is_on_the_scale_of_the_models_own_margins(table):
    model = svm.LinearSVC().fit(X := table[["skill", "age"]], table["y"])
    report = audit(table, "y", "group", model=model, threshold=-0.3)
    assert (report.decisions == (model.decision_function(X) > -0.3)).all()
