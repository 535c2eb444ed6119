"""Write tumours.csv: ten measurements of the cell nuclei in each of 569 breast masses, and the diagnosis.

The data are the Breast Cancer Wisconsin (Diagnostic) set that scikit-learn ships. They were collected and
labelled by Wolberg, Street and Mangasarian, and are in the UCI Machine Learning Repository (CC BY 4.0).
"""

import csv
from pathlib import Path

from sklearn.datasets import load_breast_cancer


def main() -> None:
    data = load_breast_cancer()
    worst = [column for column, name in enumerate(data.feature_names) if name.startswith("worst ")]
    with Path(__file__).with_name("tumours.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*(data.feature_names[column].removeprefix("worst ") for column in worst), "diagnosis"])
        for point, label in zip(data.data, data.target, strict=True):
            writer.writerow([*(f"{point[column]:g}" for column in worst), data.target_names[label]])


if __name__ == "__main__":
    main()
