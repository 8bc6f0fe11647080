"""The terms of SDEC-AD, numbered as in Yong and Torrent (2020)."""

import torch
from torch import Tensor


def squared_distances(points: Tensor, others: Tensor) -> Tensor:
    """(points, others)"""
    norms = points.square().sum(1, keepdim=True) + others.square().sum(1)
    return torch.addmm(norms, points, others.T, alpha=-2).clamp(min=0)


def soft_assignment(latent: Tensor, centroids: Tensor) -> Tensor:
    """Equation 2: Student's t kernel around each centroid, as (points, centroids) shares."""
    kernel = 1 / (1 + squared_distances(latent, centroids))
    return kernel / kernel.sum(1, keepdim=True)


def target_distribution(q: Tensor, frequencies: Tensor | None = None) -> Tensor:
    """Equation 4. `frequencies` are the column sums over all points, where `q` has only some."""
    sharpened = q.square() / (q.sum(0) if frequencies is None else frequencies)
    return sharpened / sharpened.sum(1, keepdim=True)


def clustering_loss(p: Tensor, q: Tensor) -> Tensor:
    """Equation 3, per point."""
    return torch.nn.functional.kl_div(q.log(), p, reduction="batchmean")


def constraint_matrix(labels: Tensor) -> Tensor:
    """Equation 5: 1 for must-link, -1 for cannot-link, and 0 where either label is -1."""
    labelled = labels >= 0
    return torch.where(labels[:, None] == labels, 1.0, -1.0) * (labelled[:, None] & labelled)


def constraint_loss(latent: Tensor, constraints: Tensor, margin: float) -> Tensor:
    """Equation 6, with a cannot-link pair counting only up to the squared distance `margin`.

    As published, the loss falls without bound as such pairs fly apart.
    """
    distances = squared_distances(latent, latent)
    bounded = torch.where(constraints < 0, distances.clamp(max=margin), distances)
    return (constraints * bounded).sum() / len(latent)


def reconstruction_errors(original: Tensor, reconstructed: Tensor) -> Tensor:
    """The terms of equation 7: each point's squared error."""
    return (reconstructed - original).square().sum(1)
