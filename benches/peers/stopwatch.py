"""Time a peer's function, or, run as a script, the command given as arguments."""

import json
import math
import resource
import subprocess
import sys
import time
from collections.abc import Callable


def best_time(job: Callable[[], object]) -> float:
    """The best of the runs that fit in a second, and of three unless two take over five.

    There are always two, because the first may find its file on disk and not in memory.
    """
    best, runs, start = math.inf, 0, time.perf_counter()
    while runs < 2 or time.perf_counter() - start < (5 if runs < 3 else 1):
        before = time.perf_counter()
        job()
        best = min(best, time.perf_counter() - before)
        runs += 1
    return best


def report(job: Callable[[], object]) -> None:
    """Print the cost of `job` for the harness."""
    print(json.dumps({"seconds": best_time(job)}))


def main() -> None:
    seconds = best_time(lambda: subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    unit = 1 if sys.platform == "darwin" else 1024
    print(json.dumps({"seconds": seconds, "peak_bytes": peak * unit}))


if __name__ == "__main__":
    main()
