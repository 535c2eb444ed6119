"""certify_peers.py METHOD ARGUMENTS: the tools that people use in place of the certificate."""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from bankai_fast_mcs import ModelConfidenceSet
from stopwatch import report


def load(path: str) -> None:
    report(lambda: pd.read_csv(path))


def means(path: str) -> None:
    report(lambda: np.load(path).mean(axis=0))


def confidence_set(path: str) -> None:
    losses = np.load(path).astype(np.float64)

    def run() -> object:
        candidates = ModelConfidenceSet(losses, seed=1, verbose=False)
        candidates.run(B=1000, b=1, bootstrap="block", algorithm="2-pass")
        return candidates.get_mcs(alpha=0.05)

    report(run)


def bootstrap(rows: str, columns: str) -> None:
    random = np.random.default_rng(1)
    losses = random.random((int(rows), int(columns)), dtype=np.float32)

    def run() -> object:
        centred = losses - losses.mean(axis=0)
        multipliers = random.standard_normal((1000, len(losses)), dtype=np.float32)
        return np.quantile((multipliers @ centred / centred.std(axis=0)).max(axis=1), 0.95)

    report(run)


def dirichlet(rows: str) -> None:
    random = np.random.default_rng(1)
    values = np.append(random.random(int(rows)) ** 3, 1.0)

    def run() -> object:
        weights = random.standard_exponential((1000, len(values)))
        return np.quantile(weights @ values / weights.sum(axis=1), 0.95)

    report(run)


METHODS: dict[str, Callable[..., None]] = {
    "load": load,
    "means": means,
    "confidence-set": confidence_set,
    "bootstrap": bootstrap,
    "dirichlet": dirichlet,
}

if __name__ == "__main__":
    METHODS[sys.argv[1]](*sys.argv[2:])
