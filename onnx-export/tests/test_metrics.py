"""Figures of merit and thresholds, against values worked out on paper."""

import math

import numpy as np
import pytest

from voxcue_train import metrics


def test_uar_weighs_each_class_alike():
    truth, predicted = [0, 0, 0, 0, 1, 1, 2], [0, 0, 0, 1, 1, 0, 2]
    assert metrics.confusion(truth, predicted, 3).tolist() == [[3, 1, 0], [1, 1, 0], [0, 0, 1]]
    assert metrics.uar(truth, predicted) == pytest.approx((3 / 4 + 1 / 2 + 1) / 3)


def test_precision_recall_and_f1():
    assert metrics.precision_recall_f1([1, 1, 1, 1, 0], [1, 0, 0, 0, 1]) == pytest.approx((1 / 2, 1 / 4, 1 / 3))
    assert metrics.precision_recall_f1([0, 0], [0, 0]) == (0, 0, 0)


def test_auc_is_the_share_of_pairs_in_order_and_needs_both_classes():
    assert metrics.auc([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]) == 3 / 4
    assert math.isnan(metrics.auc([1, 1], [0.1, 0.6]))


@pytest.mark.parametrize("percent", [0, 1, 5, 29, 99])
def test_the_false_alarm_threshold_lets_just_that_share_through(percent):
    scores = np.random.default_rng(0).random(100, np.float32)
    assert np.sum(scores >= np.float32(metrics.threshold_for_false_alarms(scores, percent / 100))) == percent


def test_tied_scores_never_push_false_alarms_over_the_rate():
    assert 0.5 < metrics.threshold_for_false_alarms([0.1, 0.5, 0.5, 0.5], 0.5) < 0.501


def test_the_best_thresholds_lie_between_the_classes():
    positive, scores = [0, 0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.5, 0.6, 0.8, 0.9]
    assert metrics.threshold_for_uar(positive, scores) == pytest.approx(0.4)
    assert metrics.threshold_for_f1(positive, scores) == pytest.approx(0.4)
