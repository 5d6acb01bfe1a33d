import numpy as np
import pyarrow as pa
import pytest

from duanwen.knowledge import tables
from duanwen.pipeline.resources import memory, recogniser_mb, vectors_mb
from duanwen.recognition.parts import Parts


@pytest.fixture
def sized(tmp_path):
    def make(name, megabytes):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with (tmp_path / name).open("wb") as file:
            file.truncate(megabytes << 20)
        return tmp_path / name

    return make


def test_each_input_counts_by_its_own_factor(sized):
    inputs = {"one": str(sized("a", 2)), "many": [sized("b", 1), sized("c", 3)], "unread": sized("d", 50)}
    assert memory(100, lambda wildcards: 7, one=10, many=2)(None, inputs, 2) == 2 * (100 + 7 + 20 + 8)


def test_vectors_count_as_they_are_loaded_not_as_they_are_stored(tmp_path):
    path, schema = tmp_path / "vectors.parquet", tables.vectors_schema(256)
    column = pa.FixedSizeListArray.from_arrays(np.zeros(10 << 18, np.float32), 256)
    tables.write_table(path, schema, [pa.record_batch([["词"] * len(column), column], schema=schema)])
    assert path.stat().st_size < 1 << 20
    assert 10 < vectors_mb(path) < 13
    path.write_text("damaged")
    assert vectors_mb(path) == 0


def test_one_fine_tuned_encoder_is_counted_of_many(sized, tmp_path):
    for fold in range(3):
        sized(f"{fold}/encoder/weights", 20)
        sized(f"{fold}/tagger.onnx", 1)
    taggers = [tmp_path / str(fold) for fold in range(3)]
    parts = Parts(taggers, sized("index", 4), sized("counts", 1), {"key": sized("shared", 10)})
    assert recogniser_mb(parts, encodes=False) == 3 + 2 * 20 + 4 + 1
    assert recogniser_mb(parts) == recogniser_mb(parts, encodes=False) + 2 * 10
