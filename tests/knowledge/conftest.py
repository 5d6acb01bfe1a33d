import json
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from duanwen.formats.source import Source
from duanwen.knowledge import tables
from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.settings import CHINESE, NOT_ENTITIES, PAPER_TYPES
from duanwen.knowledge.wikidata import read_dump
from duanwen.knowledge.wikipedia import read_articles


def _statement(key, target, rank="normal"):
    value = {"entity-type": "item", "numeric-id": target, "id": f"Q{target}"}
    snak = {
        "snaktype": "value",
        "property": key,
        "datatype": "wikibase-item",
        "datavalue": {"value": value, "type": "wikibase-entityid"},
    }
    return {"id": f"{key}${target}", "type": "statement", "rank": rank, "mainsnak": snak}


def _item(number, *names, language="zh", title=None, **claims):
    terms = [{"language": language, "value": name} for name in names]
    return {
        "type": "item",
        "id": f"Q{number}",
        "labels": {language: terms[0]} if terms else {},
        "descriptions": {},
        "aliases": {language: terms[1:]} if terms[1:] else {},
        "claims": {key: [_statement(key, target) for target in targets] for key, targets in claims.items()},
        "sitelinks": {"zhwiki": {"site": "zhwiki", "title": title, "badges": []}} if title else {},
    }


def _dump(entities):
    return "[\n" + ",\n".join(json.dumps(entity, ensure_ascii=False) for entity in entities) + "\n]\n"


def _wiki(pages):
    """Pages are title -> wikitext, in which ">Title" stands for a redirect."""
    parts = ['<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo></siteinfo>']
    for title, text in pages.items():
        redirect = f'<redirect title="{text[1:]}" />' if text.startswith(">") else ""
        parts.append(
            f"<page><title>{title}</title><ns>{4 * title.startswith('Wikipedia:')}</ns>{redirect}"
            f"<revision><text><![CDATA[{text}]]></text></revision></page>"
        )
    return "\n".join([*parts, "</mediawiki>\n"])


@pytest.fixture
def make():
    """Makers of the parts of a dump."""
    return SimpleNamespace(statement=_statement, item=_item, dump=_dump, wiki=_wiki)


@pytest.fixture
def build(tmp_path):
    """Build the tables from dumps (lists of entities), a name list and Wikipedia pages."""

    def run(*dumps, names=None, pages=None, types=PAPER_TYPES, exclude=NOT_ENTITIES, **options):
        entities = [tmp_path / f"part[{number}].parquet" for number in range(len(dumps))]
        for dump, table in zip(dumps, entities, strict=True):
            (tmp_path / "dump.json").write_text(_dump(dump), "utf-8")
            read_dump(tmp_path / "dump.json", table, languages=CHINESE)
        if names is not None:
            options["name_lists"] = [tmp_path / "names.tsv"]
            options["name_lists"][0].write_text(names, "utf-8")
        if pages is not None:
            options["articles"] = [tmp_path / "articles.parquet"]
            (tmp_path / "wiki.xml").write_text(_wiki(pages), "utf-8")
            read_articles(tmp_path / "wiki.xml", *options["articles"])
        outputs = Outputs.under(tmp_path / "知识's tables")
        options["name_lists"] = [Source(path=str(path)) for path in options.get("name_lists", ())]
        build_lexicon(outputs, types=types, exclude=exclude, entities=entities, **options)
        lexicon, links, items, roots = (tables.read_table(path).to_pylist() for path in outputs)
        return SimpleNamespace(
            lexicon={row["name"]: row for row in lexicon},
            types={row["name"]: row["types"] for row in lexicon},
            links={(row["name"], row["type"]): row["links"] for row in links},
            items=items,
            roots=roots,
            pages=tables.page_count(outputs.lexicon),
        )

    return run


class _Files(BaseHTTPRequestHandler):
    """Serves `server.files` with ranges. Each request first takes one of `server.faults`, if any is left."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        fault = self.server.faults.pop(0) if self.server.faults else {}
        body = self.server.files.get(unquote(self.path))
        if body is None or "status" in fault:
            self.send_error(fault.get("status", 404))
            return
        tag, start = f'"{zlib.crc32(body)}"', 0
        if self.server.ranges and "Range" in self.headers:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        self.send_response(416 if start >= len(body) else 206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start:][: fault.get("cut")])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """A file server on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), _Files) as running:
        running.files, running.faults, running.requests, running.ranges = {}, [], [], True
        running.url = f"http://127.0.0.1:{running.server_port}"
        Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()
