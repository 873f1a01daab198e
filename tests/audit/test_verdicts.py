"""A quick slice of the accuracy table."""

import numpy as np
import pytest

from biaslab.audit import audit
from tests.audit import planted


@pytest.mark.parametrize("design", planted.GAP_DESIGNS)
def test_a_large_gap_is_found_unless_no_test_could_and_none_is_invented(design):
    for classes in (False, True):
        for count in planted.gap_counts(design, 0, classes, [int(classes)]).values():
            assert not count["wrong"]
        large = planted.gap_counts(design, planted.LARGE, classes, [2 + classes])
        assert large["outcome"]["right"] >= large["outcome"]["standard"]
        assert not large["outcome"]["wrong"] + large["errors"]["wrong"]


@pytest.mark.parametrize(("design", "key", "right"), planted.OTHER_TRUTHS, ids=str)
def test_other_verdicts(design, key, right):
    counts = [planted.other_counts(design, key, right, kind, [int(kind)]) for kind in (False, True)]
    assert not any(count["wrong"] for count in counts)
    assert any(count["right"] for count in counts) or design in ("random walk", "time order")


def test_groups_that_are_side_by_side_in_time_are_compared_within_its_blocks():
    table = planted.simulate("walk, mixed groups", classes=False, shift=planted.LARGE)
    report = audit(table, "y", "group")
    assert report.data.units.wanders
    assert "higher for group “a” than for group “b” among neighbouring rows" in report.skew.answer


def test_a_step_amid_wandering_features_is_judged_as_time_but_one_in_a_sorted_table_is_a_gap():
    table = planted.simulate("plain", classes=False, shift=planted.LARGE)
    table = table.sort_values("group", kind="stable")
    assert audit(table, "y", "group").verdicts["outcome"] == "gap"
    table["weather"] = np.random.default_rng(0).normal(size=len(table)).cumsum()
    assert audit(table, "y", "group").data.units.wanders
