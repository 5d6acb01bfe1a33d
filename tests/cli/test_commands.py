"""The commands, as processes, with the model of the finished run."""

import csv
import gzip
import json
import os
import pty
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

import duanwen
from duanwen.cli.highlight import Highlighter
from duanwen.recognition.entity import Entity, Evidence
from duanwen.text.units import MAX_CHARACTERS

DUANWEN = Path(sys.executable).with_name("duanwen")


def command(*arguments, folder=None, stdin="", status=0):
    done = subprocess.run(
        [DUANWEN, *arguments], cwd=folder, input=stdin, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def records(output):
    return [json.loads(line) for line in output.split("\n")[:-1]]


def test_help_imports_no_library():
    code = "import sys, duanwen.cli; duanwen.cli.build_parser().format_help(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "snakemake", "torch", "regex"} & set(modules)


def test_tag_gives_the_entities_of_the_library_in_each_line_s_place(finished_run, tmp_path):
    texts = ["🎉 周杰伦的稻香", "", "  北京明天天气怎么样", "腾讯的股价\u2028"]
    (tmp_path / "texts.gz").write_bytes(gzip.compress("\r\n".join(texts).encode("gb18030")))
    options = ["--encoding", "gb18030", "--threshold", "0.2"]
    lines = records(command("tag", tmp_path / "texts.gz", *options, folder=finished_run.folder).stdout)
    expected = duanwen.load(finished_run.results / "model", threshold=0.2).predict(texts)
    assert any(expected)
    assert [line["text"] for line in lines] == texts
    assert [
        [(e["start"], e["end"], e["type"], e["confidence"]) for e in line["entities"]] for line in lines
    ] == [[(e.start, e.end, e.type, e.confidence) for e in found] for found in expected]


def test_conll_keeps_its_rows_and_is_scored(finished_run):
    folder = finished_run.folder
    tagged = command("tag", "example/test.conll", folder=folder).stdout
    original = (folder / "example/test.conll").read_text("utf-8")
    assert [row.split(" ")[:-1] for row in tagged.split("\n")] == [
        r.split(" ")[:-1] for r in original.split("\n")
    ]
    assert " B-" in tagged

    final = json.loads((finished_run.results / "test_scores.json").read_text("utf-8"))["final"]
    predictions = (finished_run.results / "test_preds.conll").read_text("utf-8")
    table = command("score", "example/test.conll", "-", stdin=predictions, folder=folder).stdout
    assert table.endswith(f"macro {final['macro_f1']:.4f} micro {final['micro']['f1']:.4f}\n")


def test_added_and_blocked_names(finished_run, tmp_path):
    (tmp_path / "add.tsv").write_text("喵喵茶\tBRAND\n", "utf-8")
    (tmp_path / "block.txt").write_text("北京\n", "utf-8")
    options = ["--add-names", tmp_path / "add.tsv", "--block-names", tmp_path / "block.txt", "--highlight"]
    shown = command("tag", *options, stdin="北京有喵喵茶\n", folder=finished_run.folder).stdout
    assert shown.endswith("[喵喵茶 BRAND 1.00]\n")
    assert "[北京 " not in shown

    refused = command("tag", "--add-names", tmp_path / "block.txt", folder=finished_run.folder, status=1)
    assert "'北京' has no type" in refused.stderr


def test_link_reads_texts_and_ccks(finished_run, tmp_path):
    (line,) = records(command("link", stdin="北京明天天气怎么样\n", folder=finished_run.folder).stdout)
    (city,) = line["entities"]
    assert (city["text"], city["kb_id"][0]) == ("北京", "Q")

    given = [{"mention": "喵喵茶", "offset": 3}, {"mention": "北京", "offset": "0"}]
    document = json.dumps({"text_id": "7", "text": "北京有喵喵茶", "mention_data": given})
    output = command("link", stdin=f"\n{document}\n", folder=finished_run.folder).stdout
    (result,) = records(output)
    assert result["text_id"] == "7"
    assert [mention["kb_id"] for mention in result["mention_data"]] == ["NIL", city["kb_id"]]

    (tmp_path / "gold.json").write_text(output, "utf-8")
    score = json.loads(command("score", "--json", tmp_path / "gold.json", "-", stdin=output).stdout)
    assert (score["f1"], score["gold"]) == (1, 1)


def test_a_table_comes_back_with_the_library_s_entities(finished_run, tmp_path):
    rows = [["编号", "query"], ["007", "北京明天,\n天气"], ["008", ""], ["009", "周杰伦的稻香"]]
    with (tmp_path / "in.csv").open("w", encoding="gbk", newline="") as file:
        csv.writer(file).writerows(rows)
    arguments = [tmp_path / "in.csv", "--column", "query", "--output", tmp_path / "out.csv"]
    assert command("link", *arguments, folder=finished_run.folder).stdout == ""
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *written = csv.reader(file)
    assert [header[:-1], *(row[:-1] for row in written)] == rows
    expected = duanwen.load(finished_run.results / "model").link([row[1] for row in rows[1:]])
    assert any(expected)
    assert [[(e["start"], e["text"], e["kb_id"]) for e in json.loads(row[-1])] for row in written] == [
        [(e.start, e.text, e.kb_id) for e in found] for found in expected
    ]


def test_a_failure_leaves_the_earlier_output(finished_run, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    stdin = "id,text\n1,北京\n2,上海,广州\n"
    done = command("tag", "--output", tmp_path / "out.csv", stdin=stdin, folder=finished_run.folder, status=1)
    assert "line 3 has 3 cells" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "earlier")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "in.csv"], "'id', 'query'. Name the column of texts with --column"),
        (["link", "in.csv", "--column", "query", "--output", "same.csv"], "is also an input"),
        (["tag", "in.csv", "--column", "query", "--output", "out.txt"], "names no format"),
        (["tag", "in.csv", "--column", "query", "--sheet", "1"], "not an Excel workbook"),
    ],
)
def test_a_table_s_faults_are_told_before_the_model_loads(tmp_path, arguments, message):
    (tmp_path / "in.csv").write_text("id,query\n1,北京\n", "utf-8")
    (tmp_path / "same.csv").symlink_to("in.csv")
    assert message in command(*arguments, folder=tmp_path, status=1).stderr


def test_plain_lines_import_no_table_library():
    code = "import sys, duanwen.cli.tag, duanwen.cli.link; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"clevercsv", "openpyxl", "xlsxwriter", "pandas"} & set(modules)


def test_an_overlong_text_is_refused_after_the_results_before_it(finished_run):
    done = command(
        "tag", stdin=f"北京\n{'长' * (MAX_CHARACTERS + 1)}\n上海\n", folder=finished_run.folder, status=1
    )
    assert [line["text"] for line in records(done.stdout)] == ["北京"]
    assert "standard input, line 2: the text has 100,001 characters" in done.stderr


def test_each_line_is_answered_at_once_and_a_closed_pipe_is_quiet(finished_run):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([DUANWEN, "tag"], cwd=finished_run.folder, encoding="utf-8", **pipes) as process:
        for text in ("北", "上海"):
            print(text, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["text"] == text
        process.stdout.close()
        print("广州", file=process.stdin, flush=True)
        assert (process.wait(), process.stderr.read()) == (-signal.SIGPIPE, "")


def test_a_terminal_shows_progress(finished_run):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    arguments = [DUANWEN, "tag", "example/queries.txt"]
    subprocess.run(arguments, cwd=finished_run.folder, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"120 texts" in os.read(screen, 65536)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["tag", "--model", "nowhere"], 1, "nowhere"),
        (["tag", "--threshold", "nan"], 2, "not a number from 0 to 1"),
        (["link", "--encoding", "hex"], 2, "no text encoding"),
        (["score", "absent.conll", "-"], 1, "Cannot read absent.conll"),
    ],
)
def test_bad_arguments(tmp_path, arguments, status, message):
    assert message in command(*arguments, folder=tmp_path, status=status).stderr


def test_highlighting_keeps_text_as_text(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    entities = [
        Entity(10, 12, "北京", "LOC", 0.9, Evidence(), "Q956"),
        Entity(10, 14, "北京大学", "GRP", 1, Evidence()),
    ]
    shown = Highlighter(links=True)("\x1b[2J[bold]北京大学！", entities)
    assert shown == "\ufffd[2J[bold][北京 LOC 0.90 → Q956][北京大学 GRP 1.00 → NIL]！\n"
