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


def test_dropped_connections_are_resumed_while_they_make_progress(server, fetch):
    server.faults = [{"cut": 201}] * 4
    assert fetch() == BODY
    assert ranges(server) == [None, "bytes=200-", "bytes=400-", "bytes=600-", "bytes=800-"]


def test_a_later_run_resumes(server, fetch, tmp_path):
    interrupt(server, fetch, tmp_path)
    assert fetch() == BODY
    assert ranges(server) == ["bytes=399-"]


@pytest.mark.parametrize("changed", [b"shorter", b"longer" * 500], ids=len)
def test_a_file_that_changed_on_the_server_starts_again(server, fetch, tmp_path, changed):
    interrupt(server, fetch, tmp_path)
    server.files[NAME] = changed
    assert fetch() == changed


def test_a_server_without_ranges_starts_again(server, fetch, tmp_path):
    interrupt(server, fetch, tmp_path)
    server.ranges = False
    assert fetch() == BODY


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


def test_a_list_of_checksums_with_dates_for_latest(server, fetch):
    other = f"{'0' * 40}  zhwiki-20260301-标题.gz-rss.xml\n"
    server.files["/sums"] = other.encode()
    with pytest.raises(DuanwenError, match="lists no checksum for zhwiki-latest-标题"):
        fetch(checksum_url=f"{server.url}/sums")
    server.files["/sums"] = f"{other}{hashlib.sha1(BODY).hexdigest()}  zhwiki-20260301-标题.gz\n".encode()
    assert fetch(checksum_url=f"{server.url}/sums") == BODY
    server.files[NAME] = b"damaged"
    with pytest.raises(DuanwenError, match="has the checksum"):
        fetch(checksum_url=f"{server.url}/sums")
