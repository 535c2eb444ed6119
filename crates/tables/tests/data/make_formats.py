"""Write one small table into formats/, in every way that pandas, NumPy and pyarrow save it.

The logs beside that folder were written by the tools themselves: see README.md.
"""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

folder = Path(__file__).with_name("formats")
rows = np.arange(12)
wide = pd.DataFrame({"a": rows % 3 == 0, "b": rows % 2, "c": rows % 5 / 4})
named = wide.set_index(pd.Index([f"q{row}" for row in rows]))
long = wide.astype(float).rename_axis("question_id").reset_index().melt("question_id", var_name="model")

wide.to_csv(folder / "wide.csv")
named.to_csv(folder / "wide.tsv", sep="\t")
wide.to_csv(folder / "european.csv", sep=";", decimal=",", encoding="utf-16", lineterminator="\r\n", index=False)
wide.to_json(folder / "wide.jsonl", orient="records", lines=True)
wide.to_json(folder / "wide.json", orient="records", indent=1)
named.to_parquet(folder / "wide.parquet")
wide.astype({"c": "float16"}).to_parquet(folder / "gzip.parquet", compression="gzip", row_group_size=5)
wide.assign(c=[Decimal(value) for value in wide.c]).to_parquet(folder / "decimal.parquet", compression="lz4")
long.to_csv(folder / "long.csv", index=False)
long.to_json(folder / "long.jsonl", orient="records", lines=True)
long.astype({"model": "category"}).to_parquet(folder / "long.parquet", compression="zstd", row_group_size=16)
np.savetxt(folder / "savetxt.txt", wide.astype(float))
np.save(folder / "c-order.npy", np.ascontiguousarray(wide, dtype=float))
np.save(folder / "fortran-order.npy", np.asfortranarray(wide, dtype=">f4"))

two_metrics = pd.concat([long.assign(metric="brier"), long.assign(metric="seconds", value=30.0)])
two_metrics.to_parquet(folder.with_name("metrics.parquet"), index=False)
holes = {"a": [1.0, None, 0.0], "b": [0.0, 1.0, float("nan")], "tokens": [[1], [], [2, 3]]}
pq.write_table(pa.table(holes), folder.with_name("holes.parquet"))
