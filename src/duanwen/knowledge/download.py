"""Fetching an input file: resumed after any interruption, and checked before it gets its name."""

import hashlib
import logging
import re
import time
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.knowledge.settings import Download

logger = logging.getLogger(__name__)

WAIT_SECONDS = (1, 5, 20, 60)
"""The pauses between attempts. They start again after an attempt that brought new bytes."""

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 1 << 20
_PROGRESS_SECONDS = 60
_MAX_LIST_BYTES = 16 << 20
_ALGORITHMS = {32: "md5", 40: "sha1", 64: "sha256"}  # by the length of the digest

_Result = TypeVar("_Result")


def download(source: Download, output: StrPath) -> None:
    """Fetch `source.url`. Until it is whole and checked it lies in `output`.part, where a rerun finds it."""
    target = Path(output)
    target.parent.mkdir(parents=True, exist_ok=True)
    part, stamp = Path(f"{target}.part"), Path(f"{target}.part.version")
    part.touch()
    digest = _expected_digest(source)
    _persist(source.url, lambda: _fetch(source.url, part, stamp), progress=lambda: part.stat().st_size)
    if digest:
        with part.open("rb") as stream:
            found = hashlib.file_digest(stream, _ALGORITHMS[len(digest)]).hexdigest()
        if found != digest:
            part.unlink()
            stamp.unlink()
            raise DuanwenError(
                f"{source.url} has the checksum {found}, not {digest}, and was discarded. Run again to "
                "fetch it anew; if the file was replaced on the server, correct the checksum."
            )
    part.replace(target)
    stamp.unlink()
    logger.info(
        "%s: %s bytes, %s", target, f"{target.stat().st_size:,}", "checked" if digest else "no checksum"
    )


def _expected_digest(source: Download) -> str | None:
    if source.checksum:
        return source.checksum.partition(":")[2].lower()
    if not (url := source.checksum_url):
        return None
    name = unquote(urlsplit(source.url).path).rpartition("/")[2]
    # Wikimedia's lists give the date of the dump where its address says "latest".
    pattern = re.escape(name).replace("latest", r"(?:latest|\d{8})")
    line = re.compile(rf"^([0-9a-fA-F]+)[ \t]+\*?(?:\S*/)?{pattern}\r?$", re.MULTILINE)
    for digest in line.findall(_persist(url, lambda: _read_text(url))):
        if len(digest) in _ALGORITHMS:
            return digest.lower()
    raise DuanwenError(f"{url} lists no checksum for {name}. Correct `checksum_url`, or give `checksum`.")


def _read_text(url: str) -> str:
    with _open(url, {}) as response:
        return response.read(_MAX_LIST_BYTES).decode("utf-8-sig", "replace")


def _open(url: str, headers: dict[str, str]) -> HTTPResponse:
    agent = f"duanwen/{version('duanwen')} (entity recognition workflow)"
    request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": agent, **headers})
    return urlopen(request, timeout=_TIMEOUT_SECONDS)


def _fetch(url: str, part: Path, stamp: Path) -> None:
    """One attempt. `stamp` holds the address and version of the file that `part` is the start of."""
    saved_url, _, edition = stamp.read_text("utf-8").partition("\n") if stamp.exists() else ("", "", "")
    # Asking again for the last byte keeps the range valid when the part is already whole.
    start = max(part.stat().st_size - 1, 0) if saved_url == url and edition else 0
    with _resumed(url, start, edition) or _open(url, {}) as response, part.open("r+b") as stream:
        stream.truncate(stream.seek(start if response.status == HTTPStatus.PARTIAL_CONTENT else 0))
        stamp.write_text(f"{url}\n{_edition(response)}", "utf-8")
        reported = time.monotonic()
        while block := response.read(_BLOCK_BYTES):
            stream.write(block)
            if time.monotonic() - reported > _PROGRESS_SECONDS:
                logger.info("%s: %s MB", url, f"{stream.tell() // 10**6:,}")
                reported = time.monotonic()
        if response.length:
            raise IncompleteRead(b"", response.length)


def _resumed(url: str, start: int, edition: str) -> HTTPResponse | None:
    """The answer to a request for the rest of a file, unless the file is no longer the same."""
    if not start:
        return None
    try:
        response = _open(url, {"Range": f"bytes={start}-"})
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return None
        raise
    if _edition(response) == edition:
        return response
    response.close()
    return None


def _edition(response: HTTPResponse) -> str:
    return response.headers.get("ETag") or response.headers.get("Last-Modified", "")


def _persist(url: str, attempt: Callable[[], _Result], *, progress: Callable[[], int] = int) -> _Result:
    """Repeat `attempt` through failures that may pass, for as long as `progress` keeps rising."""
    failures, furthest = 0, progress()
    while True:
        try:
            return attempt()
        except (OSError, HTTPException) as error:
            if progress() > furthest:
                failures, furthest = 0, progress()
            refused = isinstance(error, HTTPError) and error.code < 500 and error.code not in (408, 429)
            if refused or failures == len(WAIT_SECONDS):
                raise DuanwenError(
                    f"Cannot download {url} ({error}). Check the address, the network and the free disk "
                    "space, and run again to resume; or put the file in its place yourself."
                ) from None
            logger.warning("%s: %s. Trying again in %s s.", url, error, WAIT_SECONDS[failures])
            time.sleep(WAIT_SECONDS[failures])
            failures += 1
