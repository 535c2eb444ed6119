"""SciPy and NumPy on the jobs of the concentration suite: `tails.py JOB N COUNT LN_DELTA`."""

import math
import sys
from collections.abc import Callable

import numpy as np
import stopwatch
from scipy import optimize, special, stats


def main() -> None:
    job, n, count, ln_delta = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4])
    counts = np.arange(1, count + 1) * n // (2 * count)
    shares = counts / n
    delta, level = math.exp(ln_delta), -ln_delta / n

    def kl_inverse() -> object:
        low, high = shares, np.ones(count)
        for _ in range(53):
            middle = (low + high) / 2
            above = special.rel_entr(shares, middle) + special.rel_entr(1 - shares, 1 - middle) >= level
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        return high

    def least_marked() -> object:
        low, high = counts, counts + 4 * n + 1
        while (high - low > 1).any():
            middle = (low + high) // 2
            # The plain tail is far faster, where it does not underflow.
            if delta > 0:
                enough = stats.hypergeom.cdf(counts, 5 * n, middle, n) <= delta
            else:
                enough = stats.hypergeom.logcdf(counts, 5 * n, middle, n) <= ln_delta
            low, high = np.where(enough, low, middle), np.where(enough, middle, high)
        return high

    def bennett(variance: float) -> object:
        return optimize.brentq(lambda t: (variance + t) * math.log1p(t / variance) - t - level, 0, 1, xtol=1e-16)

    jobs: dict[str, Callable[[], object]] = {
        "clopper-pearson": lambda: special.betainccinv(counts + 1, n - counts, delta),
        "binomial-tail": lambda: special.betaincc(counts + 1, n - counts, shares + 1 / math.sqrt(n)),
        "kl-inverse": kl_inverse,
        "hypergeometric": least_marked,
        "bennett": lambda: [bennett(variance) for variance in shares.tolist()],
    }
    stopwatch.report(jobs[job])


if __name__ == "__main__":
    main()
