import csv
import gzip
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from duanwen.formats.source import Source


@pytest.fixture
def saved(tmp_path):
    """Saves bytes, a text, or rows in the format of the name, and gives the `Source`."""

    def save(name, content, saved_in="utf-8", **settings):
        path = tmp_path / name
        if isinstance(content, str | bytes):
            data = content.encode(saved_in) if isinstance(content, str) else content
            path.write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
        elif path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        elif path.suffix in (".csv", ".tsv"):
            with path.open("w", encoding=saved_in, newline="") as file:
                csv.writer(file, "excel" if path.suffix == ".csv" else "excel-tab").writerows(content)
        else:
            records = [dict(zip(content[0], row, strict=True)) for row in content[1:]]
            if path.suffix == ".parquet":
                pq.write_table(pa.Table.from_pylist(records), path)
            else:
                path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return Source(path=str(path), **settings)

    return save


@pytest.fixture(params=["csv", "tsv", "xlsx", "parquet", "jsonl"])
def suffix(request):
    return request.param
