"""Mention detection is recognition with one type. These are its inputs, and the reading of its results."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable

import pyarrow.parquet as pq

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.catalogues import read_entries
from duanwen.formats.ccks import Document, read_documents
from duanwen.formats.source import Source
from duanwen.knowledge import tables
from duanwen.text.normalising import name_key
from duanwen.text.sentences import Sentence, write_sentences
from duanwen.text.spans import Span, best_set

logger = logging.getLogger(__name__)

MENTION = "MENTION"

Detected = dict[int, list[tuple[int, int]]]
"""Each text's number, and its mentions from left to right."""


def read_training(path: StrPath, encoding: str = "utf-8") -> list[Document]:
    documents = list(read_documents(path, encoding))
    labelled = [document for document in documents if document.labelled]
    if not any(document.gold for document in labelled):
        raise DuanwenError(
            f"{path} has no mention with a kb_id, so there is nothing to learn from. "
            "Point `linking.train` at a file with `mention_data`."
        )
    if len(labelled) < len(documents):
        logger.warning(f"{len(documents) - len(labelled):,} texts of {path} have no labels, and are left out")
    return labelled


def write_labelled(documents: Iterable[Document], path: StrPath) -> None:
    """NIL mentions count. Of those that overlap, a tagger learns the set that covers most."""
    sentences, dropped = [], 0
    for document in documents:
        spans = sorted({Span(mention.start, mention.end, MENTION) for mention in document.gold})
        kept = best_set([s.start for s in spans], [s.end for s in spans], [s.end - s.start for s in spans])
        sentences.append(Sentence(document.text, tuple(spans[position] for position in kept)))
        dropped += len(spans) - len(kept)
    if dropped:
        logger.info(
            f"{dropped:,} mentions overlap others: disambiguation learns from them, and detection not"
        )
    write_sentences(sentences, path)


def write_texts(documents: Iterable[Document], path: StrPath) -> None:
    write_sentences((Sentence(document.text) for document in documents), path)


def write_lexicon(kb: Source | None, lexicon: StrPath, link_counts: StrPath) -> None:
    """The base's subjects and aliases as the knowledge tables, which are empty without a base."""
    spellings: dict[str, str] = {}
    bearers: Counter[str] = Counter()
    subjects, entities = set(), 0
    for entry in read_entries(kb) if kb else ():
        keys = {name_key(name): name for name in reversed(entry.names)}
        spellings.update(keys)
        bearers.update(keys.keys())
        subjects.add(name_key(entry.names[0]))
        entities += 1
    rows: Iterable[tuple] = (
        (name, spelling, [MENTION], [], [], ["subject" if name in subjects else "alias"], bearers[name], 0, 0)
        for name, spelling in sorted(spellings.items())
        if name
    )
    tables.write_table(
        lexicon, tables.LEXICON, tables.batches(rows, tables.LEXICON), metadata={"pages": str(entities)}
    )
    tables.write_table(link_counts, tables.LINK_COUNTS, [])


def read_detected(entities: StrPath) -> dict[str, Detected]:
    """What each system chose, from the recogniser's `entities.parquet`. The last is `final`."""
    names = json.loads(pq.read_schema(entities).metadata[b"duanwen"])["systems"]
    systems: dict[str, Detected] = {name: defaultdict(list) for name in names}
    table = pq.read_table(
        entities, columns=["system", "sentence", "start", "end"], filters=[("chosen", "=", True)]
    )
    for system, sentence, start, end in sorted(zip(*table.to_pydict().values(), strict=True)):
        systems[system][sentence].append((start, end))
    return systems
