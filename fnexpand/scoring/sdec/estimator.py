"""Semi-supervised deep embedded clustering with anomaly detection (Yong and Torrent, 2020)."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import Tensor

from fnexpand.encoders.runtime import own_randomness
from fnexpand.errors import InputError
from fnexpand.files import progress
from fnexpand.scoring.sdec import losses
from fnexpand.scoring.sdec.autoencoder import Autoencoder

_NOISE = 0.2
# A small data set still gets this many steps in an epoch.
_FEWEST_STEPS = 20


class SDECAD(ClassifierMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Clusters vectors around the classes of the labelled ones, and scores how odd each is.

    `fit` pretrains an autoencoder with layers of `hidden_sizes`, the last being the latent one.
    It starts a centroid at the mean of each class, and clusters labelled and unlabelled points
    together by equation 1, whose λ is `supervision`. Then it retrains the decoder. Each of the
    three stages takes `epochs`, which may also be three numbers. `margin` bounds the squared
    distance of a cannot-link pair.
    """

    def __init__(
        self,
        hidden_sizes: Sequence[int] = (256, 128),
        *,
        epochs: int | Sequence[int] = 20,
        supervision: float = 1.0,
        margin: float = 4.0,
        learning_rate: float = 1e-3,
        batch_size: int = 256,
        random_state: int = 0,
        device: str = "cpu",
    ) -> None:
        self.hidden_sizes = hidden_sizes
        self.epochs = epochs
        self.supervision = supervision
        self.margin = margin
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.random_state = random_state
        self.device = device

    def fit(self, X: ArrayLike, y: ArrayLike) -> "SDECAD":
        """`X` is (points, width). `y` has each point's class, or -1 where it is unlabelled."""
        vectors, classes = validate_data(self, X, y, dtype=np.float32)
        # Among names, NumPy turns the number -1 into text.
        labelled = ~np.isin(classes.astype(str), ["-1", "-1.0"])
        if not labelled.any():
            raise InputError("Every label is -1. Label at least one point of each class.")
        labels = np.full(len(classes), -1)
        self.classes_, labels[labelled] = np.unique(classes[labelled], return_inverse=True)
        pretraining, clustering, retraining = np.broadcast_to(self.epochs, 3)
        with own_randomness(self.device):
            torch.manual_seed(self.random_state)
            points = torch.tensor(vectors, device=self.device)
            self.network_ = Autoencoder(points.shape[1], self.hidden_sizes)
            self.network_.to(self.device).standardise(points)
            self._pretrain(points, pretraining)
            self._cluster(points, torch.tensor(labels, device=self.device), clustering)
            self._retrain_decoder(points, retraining)
        self.network_.cpu().requires_grad_(False)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float32]:
        """The points in the latent space."""
        points = self._points(X)
        return self.network_.encode(points).numpy()

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float32]:
        """(points, classes): the soft assignment of equation 2, which is not calibrated."""
        latent = torch.from_numpy(self.transform(X))
        return losses.soft_assignment(latent, torch.from_numpy(self.cluster_centers_)).numpy()

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        nearest = self.predict_proba(X).argmax(1)
        return np.asarray(self.classes_[nearest])

    def reconstruction_error(self, X: ArrayLike) -> NDArray[np.float32]:
        """Equation 7 for each point, as a share of the training points' variance."""
        points = self._points(X)
        return self.network_.errors(points, self.network_.encode(points)).numpy()

    def _points(self, X: ArrayLike) -> Tensor:
        check_is_fitted(self)
        return torch.tensor(validate_data(self, X, dtype=np.float32, reset=False))

    def _pretrain(self, points: Tensor, epochs: int) -> None:
        network = self.network_
        optimiser = self._optimiser([*network.encoder.parameters(), *network.decoder.parameters()])
        for _ in progress(range(epochs), "Pretraining the autoencoder"):
            for rows in self._batches(len(points)):
                latent = network.encode(points[rows], noise=_NOISE)
                _step(optimiser, network.errors(points[rows], latent).mean())

    def _cluster(self, points: Tensor, labels: Tensor, epochs: int) -> None:
        network = self.network_
        centroids = points.new_zeros(len(self.classes_), self.hidden_sizes[-1], requires_grad=True)
        optimiser = self._optimiser([*network.encoder.parameters(), centroids])
        for _ in progress(range(epochs), "Clustering"):
            with torch.no_grad():
                latent = network.encode(points)
                # The constraints move the points faster than the centroids can follow.
                centroids.copy_(_class_means(latent, labels))
                frequencies = losses.soft_assignment(latent, centroids).sum(0)
            for rows in self._batches(len(points), _in_small_groups(labels)):
                latent = network.encode(points[rows], noise=_NOISE)
                q = losses.soft_assignment(latent, centroids)
                p = losses.target_distribution(q.detach(), frequencies)
                constraints = losses.constraint_matrix(labels[rows])
                supervised = losses.constraint_loss(latent, constraints, self.margin)
                _step(optimiser, losses.clustering_loss(p, q) + self.supervision * supervised)
        with torch.no_grad():
            self.cluster_centers_ = _class_means(network.encode(points), labels).cpu().numpy()

    def _retrain_decoder(self, points: Tensor, epochs: int) -> None:
        network = self.network_
        with torch.no_grad():
            latent = network.encode(points)
        optimiser = self._optimiser(list(network.decoder.parameters()))
        for _ in progress(range(epochs), "Retraining the decoder"):
            for rows in self._batches(len(points)):
                _step(optimiser, network.errors(points[rows], latent[rows]).mean())

    def _optimiser(self, parameters: list[Any]) -> torch.optim.Optimizer:
        return torch.optim.Adam(parameters, self.learning_rate, fused=True)

    def _batches(self, count: int, order: Tensor | None = None) -> Iterator[Tensor]:
        batches = (torch.randperm(count) if order is None else order).split(self.batch_size)
        for step in range(max(len(batches), _FEWEST_STEPS)):
            yield batches[step % len(batches)]


def _step(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


def _class_means(latent: Tensor, labels: Tensor) -> Tensor:
    latent, labels = latent[labels >= 0], labels[labels >= 0]
    sizes = labels.bincount()
    sums = latent.new_zeros(len(sizes), latent.shape[1]).index_add(0, labels, latent)
    return sums / sizes[:, None]


def _in_small_groups(labels: Tensor, size: int = 4) -> Tensor:
    """A random order in runs of one class. A plain shuffle leaves few must-links in a batch."""
    shuffled = torch.randperm(len(labels))
    by_class = shuffled[labels.cpu()[shuffled].argsort(stable=True)]
    runs = torch.arange(len(labels)) // size
    return by_class[torch.randperm(len(labels))[runs].argsort(stable=True)]
