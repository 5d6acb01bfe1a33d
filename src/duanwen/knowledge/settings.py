"""The `knowledge` and `downloads` sections of the config."""

import codecs
import re
from pathlib import PurePath
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from duanwen.formats.source import Source
from duanwen.settings import Settings, listed

CHINESE = ["zh", "zh-hans", "zh-cn", "zh-hant", "zh-tw", "zh-hk", "zh-mo", "zh-sg", "zh-my"]

PAPER_TYPES = {
    "PER": ["Q5", "Q15632617"],
    "GRP": ["Q32178211", "Q4438121", "Q11032", "Q5341295", "Q3152824"],
    "CORP": ["Q4830453", "Q6881511"],
    "CW": ["Q17537576"],
    "PROD": ["Q2424752"],
    "LOC": ["Q17334923", "Q2221906", "Q27096213"],
}

# Disambiguation, list, category and template pages, and scholarly articles.
NOT_ENTITIES = ["Q4167410", "Q13406463", "Q4167836", "Q11266439", "Q13442814"]


def _like(pattern: str, what: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"{value!r} is not {what}")
        return value

    return AfterValidator(check)


Qid = Annotated[str, _like(r"Q[1-9][0-9]{0,8}", "a Wikidata item id, such as Q5")]
Qids = Annotated[list[Qid], BeforeValidator(listed)]
Language = Annotated[str, _like(r"[a-z]+(-[a-z0-9]+)*", "a Wikidata language code, such as zh-hant or en")]
Url = Annotated[str, _like(r"https?://\S+", "an http or https address")]
Checksum = Annotated[
    str,
    _like(
        r"(?i)md5:[0-9a-f]{32}|sha1:[0-9a-f]{40}|sha256:[0-9a-f]{64}",
        "md5:, sha1: or sha256: followed by the digest in hexadecimal",
    ),
]


def _dump(source: Source) -> Source:
    """Wikimedia writes UTF-8, whatever the config says of the user's own files."""
    if codecs.lookup(source.encoding).name not in ("utf-8", "utf-8-sig"):
        raise ValueError(f"{source} is read as UTF-8, as all dumps are, not as {source.encoding}")
    return source.model_copy(update={"encoding": "utf-8"})


def _name_list(source: Source) -> Source:
    is_dump = re.search(r"wiki.*-all-titles", PurePath(source.path).name)
    return _dump(source) if is_dump and "encoding" not in source.model_fields_set else source


Dump = Annotated[Source, AfterValidator(_dump)]
NameList = Annotated[Source, AfterValidator(_name_list)]


class KnowledgeSettings(Settings):
    """Where names and types come from. Every key is optional."""

    wikidata: Annotated[list[Dump], BeforeValidator(listed)] = Field(default_factory=list)
    """A Wikidata JSON dump (plain, .gz or .bz2), or a list of its parts, which are read as parallel jobs."""

    wikipedia: Dump | None = None
    """A `pages-articles` XML dump. Adds page links to the link counts, and redirects and anchors to names."""

    name_lists: Annotated[list[NameList], BeforeValidator(listed)] = Field(default_factory=list)
    """Files with a name a line, then optionally a tab and a type. Wikipedia's title dump is one."""

    word_vectors: Source | None = None
    """Word vectors as word2vec text."""

    languages: Annotated[list[Language], BeforeValidator(listed), Field(min_length=1)] = CHINESE
    """Wikidata language codes to take names from, the preferred one first."""

    types: dict[str, Qids] = PAPER_TYPES
    """Each lexicon type's root classes. An item takes the types of every root above its classes."""

    exclude: Qids = NOT_ENTITIES
    """Classes whose instances are left out, with those of their subclasses."""

    type_map: dict[str, str] = Field(default_factory=dict)
    """Lexicon type to the label that the corpus uses for it, such as `PER: NAME`."""


class Download(Settings):
    """Where a missing input file is fetched from."""

    url: Url
    """The file's address."""

    checksum: Checksum | None = None
    """What the file must hash to, as `md5:...`, `sha1:...` or `sha256:...`."""

    checksum_url: Url | None = None
    """The address of a list in the format of `md5sum`, `sha1sum` or `sha256sum` that names the file.

    If it has a date where `url` says `latest`, the file of that date is fetched."""

    @model_validator(mode="after")
    def _one_checksum(self) -> Self:
        if self.checksum and self.checksum_url:
            raise ValueError("give either checksum or checksum_url, not both")
        return self
