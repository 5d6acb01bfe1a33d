"""`duanwen.train`."""

import asyncio
import json
import os
import signal
from pathlib import Path

import pytest

import duanwen
from duanwen.pipeline import train as module


def written(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("results/recognition/**/*")}


def test_it_returns_the_model_from_an_event_loop_and_leaves_the_caller_as_it_was(
    finished_run, tmp_path, monkeypatch, capsys
):
    run = finished_run.copy(tmp_path / "run")
    monkeypatch.chdir(run.folder)
    run.config["data"]["train"] = Path("example/train.conll")

    def state():
        return Path.cwd(), dict(os.environ), signal.getsignal(signal.SIGINT), written(run.folder)

    async def cell():
        before = state()
        model = duanwen.train(run.config, ".")
        assert state() == before
        return model

    assert [entity.text for entity in asyncio.run(cell()).predict(["北京明天天气怎么样"])[0]] == ["北京"]
    printed = capsys.readouterr()
    assert "Nothing to do" in printed.err and "Macro F1" in printed.err and not printed.out


def test_a_project_s_own_config_starts_from_the_project(finished_run, tmp_path, monkeypatch, capsys):
    run = finished_run.copy(tmp_path / "run")
    monkeypatch.chdir(tmp_path)
    before = written(run.folder)
    assert isinstance(duanwen.train("run/config.json", "run", quiet=True), duanwen.Model)
    assert written(run.folder) == before and capsys.readouterr() == ("", "")


def test_a_job_s_message_is_raised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bad.conll").write_text("北 B-LOC\n京 I-LOC\n\n上 LOC\n", "utf-8")
    with pytest.raises(duanwen.DuanwenError, match=rf"^{tmp_path}/bad.conll, line 4"):
        duanwen.train({"data": {"train": "bad.conll"}}, "elsewhere/run", cores=1)
    with pytest.raises(duanwen.DuanwenError, match=r"there is no file 'absent\.conll'"):
        duanwen.train({"data": {"train": "absent.conll"}}, "elsewhere/run")


@pytest.mark.parametrize("as_file", [False, True])
def test_other_relative_paths_start_from_the_current_folder(tmp_path, monkeypatch, as_file):
    monkeypatch.chdir(tmp_path)
    for name in ("train.conll", "names.csv", "name", "LOC"):
        Path(name).touch()
    Path("bert").mkdir()
    names = {"path": "names.csv", "columns": {"name": "name"}, "type": "LOC"}
    config = {
        "data": {"train": "train.conll"},
        "knowledge": {"name_lists": [names, "titles.gz"]},
        "downloads": {"titles.gz": {"url": "https://example.org/titles.gz"}},
        "encoder": {"name": "bert"},
        "linking": {"kb": "name", "train": "name", "detection": {"encoder": {"name": "hfl/rbt3"}}},
    }
    Path("mine.json").write_text(json.dumps(config))

    def drive(values, *_, **__):
        raise InterruptedError(values)

    monkeypatch.setattr(module, "drive", drive)
    with pytest.raises(InterruptedError) as stopped:
        duanwen.train("mine.json" if as_file else config, "run")
    (given,) = stopped.value.args
    assert given["data"] == {"train": [{"path": f"{tmp_path}/train.conll"}]}
    assert given["knowledge"]["name_lists"][0] == names | {"path": f"{tmp_path}/names.csv"}
    assert list(given["downloads"]) == [given["knowledge"]["name_lists"][1]["path"]]
    assert given["encoder"] == {"name": f"{tmp_path}/bert"}
    assert given["linking"]["detection"] == config["linking"]["detection"]
