"""Peers of the random-subclass bounds: METHOD ROWS SIZE."""

import math
import sys
from collections.abc import Callable

import numpy as np
from scipy import special, stats
from sklearn.ensemble import AdaBoostClassifier
from sklearn.svm import SVC
from stopwatch import report

LN_DELTA = math.log(0.05)


def ln_choose(n: int, k: "int | np.ndarray") -> np.ndarray:
    return np.asarray(special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1))


def inversion(n: int, dimension: int) -> Callable[[], object]:
    """Hypergeometric tail inversion at one ghost size, 4n, for errors on a tenth of the rows."""
    ghost, errors = 4 * n, n // 10
    counts = np.arange(max(0, errors - 2_000), errors + 1)

    def job() -> float:
        level = LN_DELTA - math.log(4) - special.logsumexp(ln_choose(n + ghost, np.arange(dimension + 1)))
        low, high = errors, ghost + errors + 1
        while high - low > 1:
            marked = (low + high) // 2
            tail = special.logsumexp(stats.hypergeom.logpmf(counts, n + ghost, marked, n))
            low, high = (low, marked) if tail <= level else (marked, high)
        return (high - 1 - errors) / ghost

    return job


def compression(n: int, kept: int) -> Callable[[], object]:
    """The binomial tail inversion for a compression scheme, by the beta quantile."""
    errors = n // 10

    def job() -> object:
        level = math.exp(LN_DELTA - math.log((kept + 1) * (kept + 2)) - ln_choose(n, kept))
        return special.betainccinv(errors + 1, n - kept - errors, level)

    return job


def disc(rows: int, features: int) -> tuple[np.ndarray, np.ndarray]:
    points = np.random.default_rng(1).random((rows, features))
    return points, np.hypot(points[:, 0] - 0.5, points[:, 1] - 0.5) < 0.4


def boosting(rows: int, features: int) -> Callable[[], object]:
    points, labels = disc(rows, features)
    return lambda: AdaBoostClassifier(n_estimators=100).fit(points, labels)


def svm(rows: int, features: int) -> Callable[[], object]:
    points, labels = disc(rows, features)
    return lambda: SVC(C=1e9, gamma=2.0).fit(points, labels)


if __name__ == "__main__":
    methods = {method.__name__: method for method in (inversion, compression, boosting, svm)}
    report(methods[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3])))
