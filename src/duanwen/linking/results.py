"""Link a CCKS file, and write the task's result format."""

from collections.abc import Iterator, Sequence

from tqdm import tqdm

from duanwen.files import StrPath, atomic
from duanwen.linking.ccks import Document, format_result
from duanwen.linking.detection import Detected
from duanwen.linking.linker import Linker
from duanwen.text.units import Text

_BATCH_CHARACTERS = 50_000


def in_batches(documents: Sequence[Document]) -> Iterator[range]:
    """Runs of texts that are linked together, so that memory does not grow with the file."""
    first = size = 0
    for number, document in enumerate(tqdm(documents, desc="linking", delay=30, mininterval=30), 1):
        size += len(document.text)
        if size >= _BATCH_CHARACTERS or number == len(documents):
            yield range(first, number)
            first, size = number, 0


def write_links(documents: Sequence[Document], detected: Detected, linker: Linker, path: StrPath) -> None:
    """Given mentions keep their order, NIL or not. Detected ones are kept only if they have a link."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for batch in in_batches(documents):
            ranges = [documents[number].given or detected.get(number, []) for number in batch]
            links = linker.link([Text(documents[number].text) for number in batch], ranges)
            for number, spans, found in zip(batch, ranges, links, strict=True):
                rows = [(*span, *link) for span, link in zip(spans, found, strict=True)]
                file.write(
                    format_result(documents[number], rows, keep_nil=bool(documents[number].given)) + "\n"
                )
