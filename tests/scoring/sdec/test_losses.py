"""Each term of SDEC-AD against a case worked out by hand."""

from math import log

import pytest
import torch

from fnexpand.scoring.sdec import losses

POINTS = torch.tensor([[0.0, 0.0], [1.0, 1.0]])
CENTROIDS = torch.tensor([[0.0, 1.0], [2.0, 0.0]])
# The squared distances are 1 and 4, then 1 and 2. The kernels are 1/2 and 1/5, then 1/2 and 1/3.
Q = torch.tensor([[5 / 7, 2 / 7], [3 / 5, 2 / 5]])


def test_soft_assignment_is_equation_2():
    torch.testing.assert_close(losses.soft_assignment(POINTS, CENTROIDS), Q)


def test_target_distribution_is_equation_4():
    # The columns sum to 46/35 and 24/35, so the rows go as 25/46 : 4/24 and 9/46 : 4/24.
    expected = torch.tensor([[75 / 98, 23 / 98], [27 / 50, 23 / 50]])
    torch.testing.assert_close(losses.target_distribution(Q), expected)
    torch.testing.assert_close(losses.target_distribution(Q[:1], Q.sum(0)), expected[:1])


def test_clustering_loss_is_equation_3_per_point():
    p = torch.tensor([[1.0, 0.0], [0.5, 0.5]])
    expected = (log(7 / 5) + 0.5 * log(5 / 6) + 0.5 * log(5 / 4)) / 2
    assert losses.clustering_loss(p, Q).item() == pytest.approx(expected)


def test_unlabelled_points_have_no_constraints():
    matrix = losses.constraint_matrix(torch.tensor([7, 7, 3, -1, -1]))
    assert matrix.tolist() == [
        [1, 1, -1, 0, 0],
        [1, 1, -1, 0, 0],
        [-1, -1, 1, 0, 0],
        [0] * 5,
        [0] * 5,
    ]


@pytest.mark.parametrize(
    ("margin", "expected"), [(100, 2 * (1 - 9 - 4) / 3), (5, 2 * (1 - 5 - 4) / 3)]
)
def test_constraint_loss_is_equation_6_up_to_the_margin(margin, expected):
    line = torch.tensor([[0.0], [1.0], [3.0]])
    constraints = losses.constraint_matrix(torch.tensor([0, 0, 1]))
    assert losses.constraint_loss(line, constraints, margin).item() == pytest.approx(expected)


def test_reconstruction_errors_are_the_terms_of_equation_7():
    assert losses.reconstruction_errors(POINTS, CENTROIDS).tolist() == [1, 2]
