"""Fetching an input file: resumed after any interruption, and checked before it gets its name."""

import hashlib
import logging
import os
import re
import string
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
# By its content, since servers that hand out files through a script often call them all text/html.
_WEB_PAGE = re.compile(
    rb"(?is)(?:\s|\xef\xbb\xbf|<\?xml.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|script)[\s>]"
)

_Result = TypeVar("_Result")


def download(source: Download, output: StrPath) -> None:
    """Fetch `source.url`. Until it is whole and checked it lies in `output`.part, where a rerun finds it."""
    target = Path(output)
    target.parent.mkdir(parents=True, exist_ok=True)
    part, stamp = Path(f"{target}.part"), Path(f"{target}.part.version")
    part.touch()
    url, digest = _resolve(source)
    _persist(url, lambda: _fetch(url, part, stamp), progress=lambda: part.stat().st_size)
    if digest:
        with part.open("rb") as stream:
            found = hashlib.file_digest(stream, _ALGORITHMS[len(digest)]).hexdigest()
        if found != digest:
            part.unlink()
            stamp.unlink()
            raise DuanwenError(
                f"{url} has the checksum {found}, not {digest}, and was discarded. Run again to "
                "fetch it anew; if the file was replaced on the server, correct the checksum."
            )
    part.replace(target)
    stamp.unlink()
    logger.info(
        "%s: %s bytes, %s", target, f"{target.stat().st_size:,}", "checked" if digest else "no checksum"
    )


def _resolve(source: Download) -> tuple[str, str | None]:
    """The address to fetch, and the digest that the file must have."""
    if not (url := source.checksum_url):
        return source.url, source.checksum and source.checksum.partition(":")[2].lower()
    address = urlsplit(source.url)
    name = unquote(address.path).rpartition("/")[2]
    pattern = re.escape(name).replace("latest", r"(?:latest|(?P<date>\d{8}))", 1)
    line = re.compile(rf"^([0-9a-fA-F]+)[ \t]+\*?(?:\S*/)?{pattern}\r?$", re.MULTILINE)
    digests = {
        found.groupdict().get("date") or "latest": found[1].lower()
        for found in line.finditer(_persist(url, lambda: _read_text(url)))
        if len(found[1]) in _ALGORITHMS
    }
    if not digests:
        raise DuanwenError(f"{url} lists no checksum for {name}. Correct `checksum_url`, or give `checksum`.")
    # Wikimedia's `latest` files come from several runs while one is under way. Each run has a folder, and
    # its list names the files with their date.
    date = max(digests)
    path = re.sub(r"(?<=/)latest(?=/[^/]*$)|latest(?=[^/]*$)", date, address.path)
    return address._replace(path=path).geturl(), digests[date]


def _read_text(url: str) -> str:
    with _open(url, {}) as response:
        return _no_web_page(response.read(_MAX_LIST_BYTES), url).decode("utf-8-sig", "replace")


def _no_web_page(start: bytes, url: str) -> bytes:
    if _WEB_PAGE.match(start):
        raise DuanwenError(
            f"{url} answered with a web page, not the file. Open it in a browser: the network or the site "
            "may want a login, or the address may be that of a page about the file. Then run again; what "
            "was fetched before is kept."
        )
    return start


def _open(url: str, headers: dict[str, str]) -> HTTPResponse:
    contact = quote(os.environ.get("DUANWEN_CONTACT", "").strip(), safe=f" {string.punctuation}")
    agent = f"duanwen/{version('duanwen')} ({contact or 'entity recognition workflow'})"
    request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": agent, **headers})
    return urlopen(request, timeout=_TIMEOUT_SECONDS)


def _fetch(url: str, part: Path, stamp: Path) -> None:
    """One attempt. `stamp` holds the address and version of the file that `part` is the start of."""
    saved_url, _, edition = stamp.read_text("utf-8").partition("\n") if stamp.exists() else ("", "", "")
    size = part.stat().st_size
    # Asking again for the last byte keeps the range valid when the part is already whole.
    start = max(size - 1, 0) if saved_url == url and edition else 0
    with _resumed(url, start, edition) or _open(url, {}) as response, part.open("r+b") as stream:
        block = response.read(_BLOCK_BYTES)
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            _no_web_page(block, url)
            start = 0
            if size:
                is_same = (saved_url, edition) == (url, _edition(response))
                reason = "the server cannot resume it" if is_same else "the file has changed"
                logger.warning("%s: %s, so the %s bytes so far are fetched anew.", url, reason, f"{size:,}")
        stream.truncate(stream.seek(start))
        stamp.write_text(f"{url}\n{_edition(response)}", "utf-8")
        reported = time.monotonic()
        while block:
            stream.write(block)
            if time.monotonic() - reported > _PROGRESS_SECONDS:
                logger.info("%s: %s MB", url, f"{stream.tell() // 10**6:,}")
                reported = time.monotonic()
            block = response.read(_BLOCK_BYTES)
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
                is_unwelcome = isinstance(error, HTTPError) and error.code in (403, 429)
                raise DuanwenError(
                    f"Cannot download {url} ({error}). Check the address, the network and the free disk "
                    "space, and run again to resume; or put the file in its place yourself."
                    + (" The site may want your email address: set DUANWEN_CONTACT." if is_unwelcome else "")
                ) from None
            logger.warning("%s: %s. Trying again in %s s.", url, error, WAIT_SECONDS[failures])
            time.sleep(WAIT_SECONDS[failures])
            failures += 1
