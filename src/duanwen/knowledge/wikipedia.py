"""One pass over a Wikipedia `pages-articles` XML dump, in constant memory, into a table of links."""

import html
import logging
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.streams import read_blocks
from duanwen.knowledge import tables

logger = logging.getLogger(__name__)

_BLOCK_BYTES = 1 << 20
_BATCH = 2_000

# Comments and <nowiki> are matched so that the links inside them are passed over. Left open, they run to the
# end of the page, which also keeps the search linear.
_LINK = re.compile(
    r"<!--.*?(?:-->|\Z)|<nowiki>.*?(?:</nowiki>|\Z)|\[\[([^\[\]{}<>|\n]++)(?:\|([^\[\]]*+))?\]\]", re.DOTALL
)
_STYLE = re.compile(r"'{2,}|-\{|\}-")  # bold, italics, and the marks that stop script conversion
_MARKUP = re.compile(r"[{}<>|\n]|zh-\w+:")


class Article(NamedTuple):
    """A row of `tables.ARTICLES`."""

    title: str
    redirect: str | None
    links: list[str]
    anchors: list[str | None]


def read_articles(source: StrPath, output: StrPath) -> None:
    """Write a dump's articles and redirects to `output`, as `tables.ARTICLES`."""
    articles = (_article(page) for page in _pages(source) if page.findtext("{*}ns") == "0")
    parts = tables.row_groups(tables.batches(articles, tables.ARTICLES, _BATCH))
    count = tables.write_table(output, tables.ARTICLES, parts)
    logger.info("%s: %s articles and redirects", source, f"{count:,}")


def _pages(source: StrPath) -> Iterator[ElementTree.Element]:
    # The dump becomes the child of an element of ours, from which finished pages can be taken.
    builder = ElementTree.TreeBuilder()
    holder = builder.start("holder", {})
    parser = ElementTree.XMLParser(target=builder)
    try:
        for block in read_blocks(source, _BLOCK_BYTES):
            parser.feed(block)
            for dump in holder:
                if dump.tag.rpartition("}")[2] != "mediawiki":
                    raise ElementTree.ParseError(f"it begins with <{dump.tag}>")
                yield from dump[:-1]
                del dump[:-1]
        parser.close()
    except ElementTree.ParseError as error:
        raise DuanwenError(
            f"{source} is not a whole MediaWiki XML dump ({error}). Give a `pages-articles` file; "
            "if it is cut short, copy or download it again."
        ) from None
    yield from holder[0]


def _article(page: ElementTree.Element) -> Article:
    title = page.findtext("{*}title", "")
    if (redirect := page.find("{*}redirect")) is not None:
        return Article(title, redirect.get("title", ""), [], [])
    article = Article(title, None, [], [])
    for target, anchor in _LINK.findall(page.findtext("{*}revision[last()]/{*}text", "")):
        name, _, section = html.unescape(target).partition("#")
        if name := " ".join(name.replace("_", " ").lstrip(" :").split()):
            article.links.append(name[0].upper() + name[1:])
            # The text of a link to a section names that section, not the article.
            article.anchors.append(None if section else _plain(anchor or name))
    return article


def _plain(anchor: str) -> str | None:
    text = _STYLE.sub("", anchor)
    return None if _MARKUP.search(text) else html.unescape(text).strip() or None
