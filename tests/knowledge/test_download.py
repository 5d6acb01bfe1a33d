import hashlib
import random

import pytest

from duanwen.errors import DuanwenError
from duanwen.knowledge import download as module
from duanwen.knowledge.settings import Download

BODY = random.Random(0).randbytes(1000)
NAME = "/zhwiki-latest-标题.gz"


@pytest.fixture
def fetch(server, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "WAIT_SECONDS", (0, 0))
    server.files[NAME] = BODY

    def run(name=NAME, **checks):
        module.download(Download(url=server.url + name, **checks), tmp_path / "data" / "file")
        assert [path.name for path in (tmp_path / "data").iterdir()] == ["file"]
        return (tmp_path / "data" / "file").read_bytes()

    return run


def ranges(server):
    return [headers["Range"] for _, headers in server.requests]


def interrupt(server, fetch, tmp_path):
    server.faults = [{"cut": 400}, *[{"status": 503}] * 2]
    with pytest.raises(DuanwenError, match="run again to resume"):
        fetch()
    assert not (tmp_path / "data" / "file").exists()
    server.requests.clear()


def test_the_client_names_itself(server, fetch):
    assert fetch() == BODY
    assert [headers["User-Agent"].split("/")[0] for _, headers in server.requests] == ["duanwen"]


def test_users_give_their_contact(server, fetch, monkeypatch):
    server.faults = [{"status": 403}]
    with pytest.raises(DuanwenError, match="set DUANWEN_CONTACT"):
        fetch()
    monkeypatch.setenv("DUANWEN_CONTACT", "组 nlp@example.org\n")
    fetch()
    assert server.requests[-1][1]["User-Agent"].endswith(" (%E7%BB%84 nlp@example.org)")


def test_dropped_connections_are_resumed_while_they_make_progress(server, fetch):
    server.faults = [{"cut": 201}] * 4
    assert fetch() == BODY
    assert ranges(server) == [None, "bytes=200-", "bytes=400-", "bytes=600-", "bytes=800-"]


def test_a_later_run_resumes(server, fetch, tmp_path):
    interrupt(server, fetch, tmp_path)
    assert fetch() == BODY
    assert ranges(server) == ["bytes=399-"]


@pytest.mark.parametrize("changed", [b"shorter", b"longer" * 500], ids=len)
def test_a_file_that_changed_on_the_server_starts_again(server, fetch, tmp_path, caplog, changed):
    interrupt(server, fetch, tmp_path)
    server.files[NAME] = changed
    assert fetch() == changed
    assert "the file has changed, so the 400 bytes so far are fetched anew" in caplog.text


def test_a_server_without_ranges_starts_again(server, fetch, tmp_path, caplog):
    interrupt(server, fetch, tmp_path)
    server.ranges = False
    assert fetch() == BODY
    assert "the server cannot resume it" in caplog.text


@pytest.mark.parametrize(
    "page",
    [b"<!DOCTYPE html>\n<p>Log in", b'\xef\xbb\xbf\n<!-- proxy --><HTML lang="zh">', b"<?xml ?><html>"],
)
def test_a_web_page_is_refused_and_the_part_is_kept(server, fetch, tmp_path, page):
    interrupt(server, fetch, tmp_path)
    server.files[NAME] = page
    with pytest.raises(DuanwenError, match="a web page, not the file"):
        fetch()
    server.files[NAME] = BODY
    assert fetch() == BODY
    assert ranges(server)[-1] == "bytes=399-"


def test_an_xml_dump_is_no_web_page(server, fetch):
    server.files[NAME] = b'<?xml version="1.0"?><mediawiki><text><html></text></mediawiki>'
    assert fetch() == server.files[NAME]


def test_a_busy_server_is_asked_again_and_a_refusal_is_final(server, fetch):
    with pytest.raises(DuanwenError, match=r"Cannot download .*/missing .*404"):
        fetch("/missing")
    assert len(server.requests) == 1
    server.faults = [{"status": 429}, {"status": 503}]
    assert fetch() == BODY


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha256"])
def test_checksums(server, fetch, tmp_path, algorithm):
    right, wrong = (hashlib.new(algorithm, data).hexdigest() for data in (BODY, b""))
    with pytest.raises(DuanwenError, match=f"has the checksum {right}, not {wrong}"):
        fetch(checksum=f"{algorithm}:{wrong}")
    assert list((tmp_path / "data").iterdir()) == []
    assert fetch(checksum=f"{algorithm}:{right}".upper()) == BODY


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("/zhwiki/latest/zhwiki-latest-标题.gz", "/zhwiki/20260301/zhwiki-20260301-标题.gz"),
        ("/latest/mirror/zhwiki-latest-标题.gz", "/latest/mirror/zhwiki-20260301-标题.gz"),
        ("/latest/zhwiki-latest-标题.gz", "/latest/zhwiki-latest-标题.gz"),
        ("/latest/标题.gz", "/latest/标题.gz"),
    ],
)
def test_the_file_that_a_list_of_checksums_names_is_fetched(server, fetch, asked, meant):
    name, sums = meant.rpartition("/")[2], f"{server.url}/sums"
    server.files |= {asked: b"of a newer run", meant: BODY, "/sums": f"{'0' * 40}  {name}-rss.xml\n".encode()}
    with pytest.raises(DuanwenError, match=r"lists no checksum for \S*标题"):
        fetch(asked, checksum_url=sums)
    server.files["/sums"] += f"{hashlib.sha1(BODY).hexdigest()}  {name}\n".encode()
    server.files["/sums"] += f"{'0' * 40}  zhwiki-20260201-标题.gz\n".encode()
    assert fetch(asked, checksum_url=sums) == BODY
    server.files[meant] = b"damaged"
    with pytest.raises(DuanwenError, match="has the checksum"):
        fetch(asked, checksum_url=sums)
