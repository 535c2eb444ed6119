"""signs_numpy.py TABLE DRAWS: a Rademacher average in float32, with the table already in memory."""

import sys

import numpy as np
from stopwatch import report


def main() -> None:
    table = np.load(sys.argv[1]).astype(np.float32)
    draws, rows = int(sys.argv[2]), len(table)
    batch = max(64, min(1024, 2**26 // max(table.shape)))

    def average() -> float:
        random = np.random.default_rng(1)
        total = 0.0
        for first in range(0, draws, batch):
            # Unpacking random bytes is NumPy's quickest way to signs.
            octets = random.integers(0, 256, (min(batch, draws - first), -(-rows // 8)), dtype=np.uint8)
            signs = (np.unpackbits(octets, axis=1, count=rows).view(np.int8) * 2 - 1).astype(np.float32)
            total += float((signs @ table).max(1).sum())
        return total / draws / rows

    report(average)


if __name__ == "__main__":
    main()
