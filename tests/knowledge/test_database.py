import pytest

from duanwen.errors import DuanwenError
from duanwen.knowledge.database import scratch_database


@pytest.mark.parametrize(("asked", "limit"), [(600, 400), (64_000, 1000)])
def test_the_limit_is_a_share_of_the_rule_s_memory_or_the_machine_s(tmp_path, monkeypatch, asked, limit):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1500")
    with scratch_database(tmp_path, threads=1, memory_mb=asked) as db:
        [(found,)] = db.sql("SELECT parse_formatted_bytes(current_setting('memory_limit'))").fetchall()
    assert found / 10**6 == pytest.approx(limit, rel=0.05)


def test_a_machine_that_is_too_small_is_named_as_the_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "30")
    with (
        pytest.raises(DuanwenError, match=r"in 30 MB .* use a larger one"),
        scratch_database(tmp_path, threads=1, memory_mb=6000) as db,
    ):
        db.sql("SELECT list(range) FROM range(10000000)").fetchall()
