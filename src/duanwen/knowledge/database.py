"""The scratch DuckDB database in which the tables are joined."""

import glob
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa
from duckdb.func import PythonUDFType

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.knowledge import tables
from duanwen.text.normalising import normalise

Database = duckdb.DuckDBPyConnection

# The rest is for Python, and for the tables on their way to the files.
_SHARE = 2 / 3
_DUCKDB_DEFAULT_SHARE = 0.8


@contextmanager
def scratch_database(folder: Path, *, threads: int, memory_mb: int) -> Iterator[Database]:
    """A database with a `normalise` function.

    What does not fit in `memory_mb`, or in the machine if that has less, spills into `folder`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    machine = machine_memory_mb()
    limit = _SHARE * min(memory_mb, machine)
    config: dict[str, Any] = {"threads": threads, "memory_limit": f"{limit:.0f}MB"}
    with (
        TemporaryDirectory(prefix=".partial.", dir=folder) as spill,
        duckdb.connect(config=config | {"temp_directory": spill}) as db,
    ):
        db.execute("SET enable_progress_bar = false")
        db.create_function("normalise", _normalise_column, ["VARCHAR"], "VARCHAR", type=PythonUDFType.ARROW)
        try:
            yield db
        except duckdb.OutOfMemoryException:
            remedy = (
                "Give the rule more, as in `--set-resources lexicon:mem_mb=32000`."
                if memory_mb <= machine
                else "That is all the memory that this machine, container or job allows: use a larger one."
            )
            raise DuanwenError(
                f"The knowledge tables cannot be joined in {min(memory_mb, machine)} MB of memory and the "
                f"free space of {folder}. {remedy}"
            ) from None


def machine_memory_mb() -> int:
    """DuckDB's own default is a share of this, and heeds the limits of cgroups and SLURM."""
    with duckdb.connect() as db:
        [(default,)] = db.sql("SELECT parse_formatted_bytes(current_setting('memory_limit'))").fetchall()
    return round(default / _DUCKDB_DEFAULT_SHARE / 10**6)


def load(db: Database, name: str, schema: pa.Schema, rows: Iterable[Sequence[Any]]) -> None:
    """Make a table from a stream of Python rows."""
    db.from_arrow(schema.empty_table()).create(name)
    for batch in tables.batches(rows, schema):
        db.from_arrow(batch).insert_into(name)


def scan(db: Database, name: str, schema: pa.Schema, paths: Sequence[StrPath]) -> None:
    """Make a view of any number of Parquet tables, with each row's `position` among them all."""
    for path in paths:
        tables.open_table(path).close()
    if paths:
        files = duckdb.ConstantExpression([glob.escape(str(Path(path).absolute())) for path in paths])
        rows = db.sql(f"""
            SELECT *, (file_index::BIGINT << 40) + file_row_number AS position
            FROM read_parquet({files}, hive_partitioning = false)
        """)
    else:
        rows = db.from_arrow(schema.empty_table()).select("*, 0 AS position")
    rows.create_view(name)


def _normalise_column(column: pa.ChunkedArray) -> pa.Array:
    return pa.array([normalise(text) for text in column.to_pylist()], pa.string())
