"""tightness.py COMMAND FOLDER: the certificate's width and coverage beside other methods', as Markdown.

Each table in FOLDER is a population: its column means are the true losses, and a sample is rows drawn
with replacement. Tables of scores are named in SCORES.
"""

import io
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from bankai_fast_mcs import ModelConfidenceSet
from mapie.risk_control.methods import compute_hoeffding_bentkus_p_value
from numpy.typing import NDArray
from scipy.optimize import brentq

Matrix: TypeAlias = NDArray[np.float64]

SCORES = ("swebench", "openllm")
DELTA = 0.05
RUNS = 200
# The model confidence set is slow, so it and our contenders are compared on the first runs only.
SET_RUNS = 30
MOST_ROWS = 2_000
SECTIONS = {
    "margin": ["certificate", "exact Bonferroni", "MAPIE"],
    "regret": ["certificate", "separate intervals"],
    "contenders": ["certificate", "bankai-fast-mcs"],
}


def populations(folder: Path) -> Iterator[tuple[str, Matrix]]:
    for path in sorted([*folder.glob("*.csv"), *folder.glob("*.npy")]):
        if path.suffix == ".npy":
            values = np.load(path).astype(np.float64)
        else:
            values = pd.read_csv(path).filter(regex="^(?!Unnamed)").to_numpy(np.float64)
        yield path.stem, 1 - values if path.stem.startswith(SCORES) else values


def certify(command: str, losses: Matrix, *flags: str) -> Any:  # noqa: ANN401 (parsed JSON)
    array = io.BytesIO()
    np.save(array, losses)
    arguments = [command, "certify", "--losses", "-", "--json", "--confidence", str(1 - DELTA), *flags]
    return json.loads(subprocess.run(arguments, input=array.getvalue(), capture_output=True, check=True).stdout)


def mapie_bound(observed: float, rows: int, candidates: int, binary: bool) -> float:
    """The least risk level at which Learn-Then-Test, with Holm's or Bonferroni's correction, accepts the winner."""

    def excess(level: float) -> float:
        # Just below the count, so that MAPIE's ceiling does not round a float up by a whole error.
        p_value = compute_hoeffding_bentkus_p_value(np.array([max(observed - 1e-12, 0)]), rows, level, binary)
        return float(p_value[0, 0]) - DELTA / candidates

    return float(brentq(excess, observed + 1e-9, 1 - 1e-9))


def trial(command: str, population: Matrix, run: int) -> dict[tuple[str, str], tuple[float, bool]]:
    """For each section and method, its size and whether it held."""
    truth, (rows, candidates) = population.mean(axis=0), population.shape
    losses = population[np.random.default_rng(run).integers(rows, size=min(rows, MOST_ROWS))]
    found = certify(command, losses, "--all")
    winner, observed = int(found["winner"]["name"]), found["winner"]["observed"]
    bounds = [
        found["winner"]["bound"],
        certify(command, losses[:, [winner]], "--search-space", str(candidates))["winner"]["bound"],
        mapie_bound(observed, len(losses), candidates, bool(np.isin(losses, (0, 1)).all())),
    ]
    rivals = [interval["lower"] for column, interval in enumerate(found["intervals"]) if column != winner]
    regrets = [found["winner"]["regret"], max(0, found["intervals"][winner]["upper"] - min(rivals))]
    outcomes = {
        "margin": [(bound - observed, truth[winner] <= bound) for bound in bounds],
        "regret": [(regret, truth[winner] - truth.min() <= regret) for regret in regrets],
    }
    if run < SET_RUNS:
        theirs = ModelConfidenceSet(np.ascontiguousarray(losses), seed=run, verbose=False)
        theirs.run(B=1000, b=1, bootstrap="block", algorithm="2-pass")
        sets = [[int(name) for name in found["contenders"]], list(theirs.get_mcs(alpha=DELTA)[0])]
        outcomes["contenders"] = [(len(kept), len(kept) > 0 and truth[kept].min() == truth.min()) for kept in sets]
    return {
        (section, method): outcome
        for section, results in outcomes.items()
        for method, outcome in zip(SECTIONS[section], results, strict=True)
    }


def main() -> None:
    lines: dict[str, list[str]] = defaultdict(list)
    for name, population in populations(Path(sys.argv[2])):
        trials = [trial(sys.argv[1], population, run) for run in range(RUNS)]
        for section, methods in SECTIONS.items():
            cells = [name, f"{min(len(population), MOST_ROWS):,} x {population.shape[1]}"]
            for method in methods:
                size, held = np.mean([each[section, method] for each in trials if (section, method) in each], axis=0)
                cells.append(f"{size:.{1 if section == 'contenders' else 4}f} ({held:.1%})")
            lines[section].append(f"| {' | '.join(cells)} |")
    for section, methods in SECTIONS.items():
        print(f"\n| {section} (coverage) | sample | {' | '.join(methods)} |\n|---|--:|{'--:|' * len(methods)}")
        print("\n".join(lines[section]))


if __name__ == "__main__":
    main()
