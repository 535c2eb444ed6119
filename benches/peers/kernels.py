"""Inputs and peers for the real-valued classes: `PATH make ROWS FEATURES`, or `PATH JOB FEATURES`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import SVC
from stopwatch import report

Array: TypeAlias = NDArray[np.float64]
Job = Callable[[], object]
DRAWS = 256
RNG = np.random.default_rng(1)


def make(path: str, rows: int, features: int) -> None:
    """Points in a cube, each with a noisy real label and a class that has a margin."""
    x = RNG.uniform(-1, 1, (2 * rows, features))
    score = np.sin(3 * x[:, 0]) + x[:, -1] * x[:, features // 2]
    table = np.column_stack([x, score + 0.3 * RNG.normal(size=len(x)), score > 0])
    table[(np.abs(score) > 0.1) | (features == 1)][:rows].astype("<f8").tofile(path)


def gamma(x: Array) -> float:
    return 4 / float(x.shape[1])


def gaussian(x: Array) -> Array:
    """One matrix product, then everything in place."""
    scaled = x * np.sqrt(2 * gamma(x))
    half = 0.5 * np.einsum("ij,ij->i", scaled, scaled)
    ones = np.ones(len(x))
    gram: Array = np.column_stack([scaled, -half, ones]) @ np.column_stack([scaled, ones, -half]).T
    np.exp(gram, out=gram)
    return gram


def signs(rows: int) -> Array:
    """The draws are made beforehand, which favours the peer."""
    return RNG.choice([-1.0, 1.0], (DRAWS, rows))


def programme(x: Array, job: str) -> Job:
    """One draw of the Lipschitz or the total-variation class, as a sparse linear programme."""
    rows, weights = len(x), signs(len(x))[0]
    steps = sparse.eye(rows - 1, rows, k=1) - sparse.eye(rows - 1, rows)
    if job == "lipschitz":
        matrix, limits = sparse.vstack([steps, -steps]), np.tile(4 * np.diff(np.sort(x[:, 0])), 2)
    else:
        sizes = -sparse.eye(rows - 1)
        matrix = sparse.bmat([[steps, sizes], [-steps, sizes], [None, np.ones((1, rows - 1))]])
        limits, weights = np.append(np.zeros(2 * rows - 2), 10.5), np.append(weights, np.zeros(rows - 1))
    return partial(optimize.linprog, weights, matrix, limits, bounds=(0, 1))


def perceptron(x: Array, classes: Array) -> None:
    gram, y = gaussian(x) + 1, 2 * classes - 1
    scores, row = np.zeros(len(x)), 0
    while (wrong := y * scores <= 0).any():
        later = wrong[row:]
        row = row + int(later.argmax()) if later.any() else int(wrong.argmax())
        scores += y[row] * gram[row]
        row += 1


def cut(gram: Array, weights: Array) -> object:
    """The unit ball with values of length at most 1/2: the best ellipsoid around it in the eigenbasis."""
    values, vectors = np.linalg.eigh(gram)
    terms = (weights @ vectors) ** 2 * values
    low, high = np.zeros((len(terms), 1)), np.ones((len(terms), 1))
    for _ in range(20):
        middle = (low + high) / 2
        mix = middle * (4 * values - 1) + 1
        rises = (terms / (mix * mix) @ (4 * values - 1) < 0)[:, None]
        low, high = np.where(rises, low, middle), np.where(rises, middle, high)
    return np.sqrt((terms / mix).sum(axis=1))


def hull(x: Array, labels: Array) -> object:
    """A heavy extra row makes the shares add up to 1."""
    return optimize.nnls(np.vstack([x, np.full(x.shape[1], 1e5)]), np.append(labels, 1e5))


def prepare(job: str, x: Array, labels: Array, classes: Array) -> Job:
    if job in ("lipschitz", "variation"):
        return programme(x, job)
    if job == "kernel":
        gram, draws = gaussian(x), signs(len(x))
        return lambda: np.sqrt(np.einsum("ij,ij->i", draws @ gram, draws))
    if job == "linear":
        draws = signs(len(x))
        return lambda: np.linalg.norm(draws @ x, axis=1)
    if job == "monotone":
        draws, order = signs(len(x)), np.argsort(-x[:, 0])
        return lambda: draws[:, order].cumsum(axis=1).max(axis=1)
    if job == "eigenvalues":
        return partial(np.linalg.eigvalsh, gaussian(x))
    if job == "cut":
        return partial(cut, gaussian(x), signs(len(x)))
    jobs: dict[str, Job] = {
        "gaussian": lambda: gaussian(x),
        "laplacian": lambda: laplacian_kernel(x),
        "ridge": lambda: KernelRidge(kernel="rbf", gamma=gamma(x)).fit(x, labels),
        "svm": lambda: SVC(C=1e9, gamma=gamma(x), cache_size=1000).fit(x, classes),
        "perceptron": lambda: perceptron(x, classes),
        "hull": lambda: hull(x, labels),
    }
    return jobs[job]


def main() -> None:
    path, job, *sizes = sys.argv[1:]
    if job == "make":
        make(path, int(sizes[0]), int(sizes[1]))
    else:
        table = np.fromfile(path, "<f8").reshape(-1, int(sizes[0]) + 2)
        report(prepare(job, table[:, :-2].copy(), table[:, -2].copy(), table[:, -1].copy()))


if __name__ == "__main__":
    main()
