"""Write a seeded table of correlated losses: make_table.py PATH ROWS COLUMNS binary|real [DTYPE].

The extension of PATH picks the format: .csv, .tsv or .npy. Examples differ in difficulty and
candidates in skill, and candidates of one family make similar mistakes, as in a real search.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FAMILIES = 8
CHUNK_CELLS = 4_000_000


def chunks(rows: int, columns: int, binary: bool) -> Iterator[NDArray[Any]]:
    """The table, a few rows at a time."""
    random = np.random.default_rng(2005)
    skill = (1.5 - random.exponential(0.4, columns)).astype(np.float32)
    family = random.integers(FAMILIES, size=columns)
    step = max(1, CHUNK_CELLS // columns)
    for first in range(0, rows, step):
        count = min(step, rows - first)
        shared = random.standard_normal((count, 1), dtype=np.float32)
        shared = shared + 0.5 * random.standard_normal((count, FAMILIES), dtype=np.float32)
        own = random.standard_normal((count, columns), dtype=np.float32)
        margin = shared[:, family] + 0.4 * own - skill
        yield margin > 0 if binary else (1 / (1 + np.exp(-2 * margin.astype(np.float64)))) ** 2


def text(chunk: NDArray[Any], delimiter: str) -> bytes:
    """Rows of 0 and 1, or of six decimals. Built as bytes, since formatting each cell takes minutes."""
    if chunk.dtype == np.bool_:
        cells = np.empty((*chunk.shape, 2), dtype=np.uint8)
        cells[..., 0] = chunk + ord("0")
    else:
        millionths = np.rint(chunk * 1e6).astype(np.int32)
        cells = np.full((*chunk.shape, 9), ord("."), dtype=np.uint8)
        for place, power in zip((0, 2, 3, 4, 5, 6, 7), range(6, -1, -1), strict=True):
            cells[..., place] = millionths // 10**power % 10 + ord("0")
    cells[..., -1] = ord(delimiter)
    cells[:, -1, -1] = ord("\n")
    return cells.tobytes()


def main() -> None:
    path, rows, columns = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    binary = {"binary": True, "real": False}[sys.argv[4]]
    dtype = np.dtype(sys.argv[5] if len(sys.argv) > 5 else "uint8" if binary else "float64")
    with path.open("wb") as file:
        if path.suffix == ".npy":
            header = {"descr": dtype.str, "fortran_order": False, "shape": (rows, columns)}
            np.lib.format.write_array_header_1_0(file, header)
            file.writelines(chunk.astype(dtype).tobytes() for chunk in chunks(rows, columns, binary))
        else:
            delimiter = {".csv": ",", ".tsv": "\t"}[path.suffix]
            file.write((delimiter.join(f"model-{column}" for column in range(columns)) + "\n").encode())
            file.writelines(text(chunk, delimiter) for chunk in chunks(rows, columns, binary))


if __name__ == "__main__":
    main()
