"""NumPy and SciPy on the jobs of the measures suite: `measures.py JOB KIND ROWS MEMBERS DRAWS`."""

import sys
from collections.abc import Callable
from typing import TypeAlias

import make_table
import numpy as np
import stopwatch
from numpy.typing import NDArray
from scipy.spatial import distance

Matrix: TypeAlias = NDArray[np.float32]


def greedy(distances: Matrix) -> list[float]:
    """The radii of a farthest-point traversal."""
    nearest, radii = distances[0].copy(), []
    for _ in range(len(distances) - 1):
        farthest = nearest.argmax()
        radii.append(nearest[farthest])
        np.minimum(nearest, distances[farthest], out=nearest)
    return radii


def squared_distances(members: Matrix) -> Matrix:
    gram = members @ members.T
    squares = gram.diagonal().copy()
    gram *= -2
    gram += squares
    gram += squares[:, None]
    return gram


def main() -> None:
    job, kind = sys.argv[1:3]
    rows, count, draws = map(int, sys.argv[3:6])
    random = np.random.default_rng(1)
    members = random.random((count, rows), dtype=np.float32)
    if kind == "0/1":
        members = (members < 0.3).astype(np.float32)
    if kind == "correlated":
        members = np.vstack(list(make_table.chunks(rows, count, binary=False))).T.astype(np.float32, order="C")
    jobs: dict[str, Callable[[], object]] = {
        "L2": lambda: greedy(squared_distances(members)),
        "L1": lambda: greedy(distance.squareform(distance.pdist(members, "cityblock"))),
        "Infinity": lambda: greedy(distance.squareform(distance.pdist(members, "chebyshev"))),
        "gaussian": lambda: (random.standard_normal((draws, rows), dtype=np.float32) @ members.T).max(1).mean(),
        "patterns": lambda: len(np.unique(np.packbits(members > 0, axis=1), axis=0)),
        "variance": lambda: members.var(1).max(),
    }
    stopwatch.report(jobs[job])


if __name__ == "__main__":
    main()
