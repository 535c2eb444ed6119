"""Times NumPy on one Rademacher average of the losses of thresholds, by prefix sums."""

import sys

import numpy as np
from stopwatch import report


def main() -> None:
    rows, draws = int(sys.argv[1]), int(sys.argv[2])
    rng = np.random.default_rng(1)
    inputs = rng.random(rows)
    labels = (inputs > 0.5) != (rng.random(rows) < 0.1)

    def thresholds() -> float:
        """Only the global average of the losses of thresholds: no shells and no iteration."""
        flips = np.where(labels[np.argsort(inputs)], 1, -1).astype(np.int8)
        total = 0.0
        for _ in range(draws):
            signs = rng.integers(0, 2, rows, dtype=np.int8) * 2 - 1
            total += float(np.cumsum(signs * flips, dtype=np.int32).max())
        return total / draws / rows

    report(thresholds)


if __name__ == "__main__":
    main()
