"""read.py: the inputs and the pandas peers of the `read` suite.

read.py PATH LAYOUT ROWS COLUMNS binary|real   writes a table; LAYOUT is long, shuffled, wide or features
read.py pivot|load PATH                        times pandas
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from make_table import chunks
from stopwatch import report


def frame(layout: str, rows: int, columns: int, binary: bool) -> pd.DataFrame:
    values = np.concatenate(list(chunks(rows, columns, binary)))
    values = values.astype(np.int64) if binary else values.round(6)
    names = [f"model-{column}" for column in range(columns)]
    if layout == "features":
        features = pd.DataFrame((20 * values - 3).round(4), columns=[f"x{column}" for column in range(columns)])
        return features.assign(label=np.where(values[:, 0] > 0.1, "spam", "ham"))
    if layout == "wide":
        return pd.DataFrame(values, columns=names)
    ids = pd.Index([f"q{row}" for row in range(rows)], name="question_id")
    long = pd.DataFrame(values, ids, names).reset_index().melt("question_id", var_name="model", value_name="score")
    return long.sample(frac=1, random_state=1) if layout == "shuffled" else long


def write(path: Path, table: pd.DataFrame) -> None:
    if path.suffix == ".csv":
        options = pyarrow.csv.WriteOptions(quoting_style="none")
        pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path, options)
    elif path.suffix == ".jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        table.to_parquet(path, index=False)


def load(path: Path) -> pd.DataFrame:
    """Of pandas' two JSON engines, pyarrow is several times the faster."""
    if path.suffix == ".jsonl":
        return pd.read_json(path, lines=True, engine="pyarrow")
    return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)


def main() -> None:
    match sys.argv[1:]:
        case ["load", path]:
            report(lambda: load(Path(path)))
        case ["pivot", path]:
            report(lambda: load(Path(path)).pivot(index="question_id", columns="model", values="score"))
        case [path, layout, rows, columns, kind]:
            write(Path(path), frame(layout, int(rows), int(columns), kind == "binary"))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
