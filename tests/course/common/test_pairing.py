import numpy as np

from mllib.course.common.pairing import best_pairing, contingency_table, share_placed


def test_clusters_are_paired_with_groups_and_outliers_are_left_out():
    labels, groups = np.array([0, 0, 0, 1, 2, 2, 1]), np.array([1, 1, 2, 2, 0, 0, -1])
    assert contingency_table(labels, groups).tolist() == [[0, 2, 1], [0, 0, 1], [2, 0, 0]]
    assert best_pairing(labels, groups).tolist() == [1, 2, 0]
    assert best_pairing(groups, labels).tolist() == [2, 0, 1]
    assert share_placed(labels, groups) == 5 / 6
