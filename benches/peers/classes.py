"""Stumps in vectorised NumPy, scikit-learn's trees and boosting, and ConTree's optimal trees: JOB ROWS FEATURES.

NumPy is given data with no ties and does not look for any, which favours it.
"""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pycontree import ConTree
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier
from stopwatch import report


def sort(points: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.argsort(np.ascontiguousarray(points.T), axis=1)


def supremum(order: NDArray[np.intp], weights: NDArray[np.float64] | NDArray[np.int32]) -> float:
    prefixes = weights.take(order)
    np.cumsum(prefixes, axis=1, out=prefixes)
    return max(float(prefixes.max()), float(prefixes[0, -1] - prefixes.min()), 0.0)


def main() -> None:
    job, rows, features = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    random = np.random.default_rng(1)
    points = random.standard_normal((rows, features))
    weights = random.standard_normal(rows)
    signs = np.sign(weights).astype(np.int32)
    labels = points[:, 0] + points[:, -1] + weights > 0
    order = sort(points)
    jobs: dict[str, Callable[[], object]] = {
        "sort": lambda: sort(points),
        "weights": lambda: supremum(order, weights),
        "signs": lambda: supremum(order, signs),
        "stump": lambda: DecisionTreeClassifier(max_depth=1).fit(points, labels),
        "tree": lambda: DecisionTreeClassifier(max_depth=2).fit(points, labels),
        "optimal": lambda: ConTree(max_depth=2).fit(points, labels),
        "boosting": lambda: AdaBoostClassifier(n_estimators=50).fit(points, labels),
    }
    report(jobs[job])


if __name__ == "__main__":
    main()
