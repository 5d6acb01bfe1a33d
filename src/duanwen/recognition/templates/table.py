"""Templates as a Parquet table."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.files import StrPath, atomic
from duanwen.recognition.templates.template import Template

SCHEMA = pa.schema(
    {
        "pattern": pa.string(),
        "literals": pa.list_(pa.string()),
        "types": pa.list_(pa.int16()),
        "support": pa.int32(),
        "precision": pa.float64(),
    }
)


def write_templates(templates: Iterable[Template], types: Sequence[str], path: StrPath) -> None:
    rows = [{"pattern": template.pattern(types), **template._asdict()} for template in templates]
    with atomic(path) as scratch:
        pq.write_table(pa.Table.from_pylist(rows, SCHEMA), scratch)


def read_templates(path: StrPath) -> list[Template]:
    return [
        Template(tuple(row["literals"]), tuple(row["types"]), row["support"], row["precision"])
        for row in pq.read_table(path).to_pylist()
    ]
