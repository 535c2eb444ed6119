"""fit.py: the inputs and the pandas, scikit-learn and ConTree peers of the `fit` suite.

fit.py PATH ROWS COLUMNS classes|number   writes a table of features with a column called label
fit.py LEARNER PATH                       times reading the table and fitting, with no bound
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from pycontree import ConTree
from read import write
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier
from stopwatch import report

LEARNERS = {
    "stump": DecisionTreeClassifier(max_depth=1),
    "tree": DecisionTreeClassifier(max_depth=2),
    "optimal": ConTree(max_depth=2),
    "boosting": HistGradientBoostingClassifier(max_depth=1),
    "svc": SVC(),
    "svr": SVR(),
    "neighbour": KNeighborsClassifier(1),
}


def table(rows: int, columns: int, target: str) -> pd.DataFrame:
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, columns))
    score = x[:, 0] + x[:, 1] * x[:, 2] / 2 + np.sin(2 * x[:, 3]) / 2 + random.normal(size=rows) / 2
    label = (score > 0).astype(int) if target == "classes" else np.tanh(score).round(4)
    return pd.DataFrame(x.round(6), columns=[f"x{column}" for column in range(columns)]).assign(label=label)


def fit(learner: str, path: str) -> None:
    features = pd.read_csv(path)
    labels = features.pop("label")
    model = LEARNERS[learner].fit(features, labels)
    # Fitting only stores the rows: the work is in the training error, which our command reports too.
    if learner == "neighbour":
        model.score(features, labels)


def main() -> None:
    match sys.argv[1:]:
        case [learner, path]:
            report(lambda: fit(learner, path))
        case [path, rows, columns, target]:
            write(Path(path), table(int(rows), int(columns), target))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
