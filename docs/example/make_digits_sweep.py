"""Write digits-sweep.csv: which of 1,297 held-out digits each of 120 classifiers gets wrong.

The images are the UCI optical digits (Alpaydin and Kaynak) that scikit-learn ships.
"""

import csv
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

images, labels = load_digits(return_X_y=True)
images /= 16
train, test = np.split(np.random.default_rng(0).permutation(len(labels)), [500])

models = {
    **{
        f"svm C={c:g} gamma={g:g}": SVC(C=c, gamma=g)
        for c in (0.1, 0.3, 1, 3, 10, 30)
        for g in (0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.8, 1.5, 3, 6)
    },
    **{
        f"forest trees={t} depth={d}": RandomForestClassifier(t, max_depth=d, random_state=0)
        for t in (5, 20, 50, 200)
        for d in (2, 3, 4, 6, 8, 12)
    },
    **{
        f"knn k={k} {w}": KNeighborsClassifier(k, weights=w)
        for k in (2, 3, 5, 7, 11, 15, 25, 51)
        for w in ("uniform", "distance")
    },
    **{
        f"logistic C={c:g}": LogisticRegression(C=c, max_iter=2000)
        for c in (0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
    },
    **{f"tree depth={d}": DecisionTreeClassifier(max_depth=d, random_state=0) for d in range(2, 12)},
}
errors = [m.fit(images[train], labels[train]).predict(images[test]) != labels[test] for m in models.values()]

with Path(__file__).with_name("digits-sweep.csv").open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(models)
    writer.writerows(np.array(errors, dtype=int).T.tolist())
