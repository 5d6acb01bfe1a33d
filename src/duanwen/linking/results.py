"""Link a CCKS file, and write the task's result format."""

from collections.abc import Iterator, Sequence

from duanwen.compute.batches import chunks
from duanwen.files import StrPath, atomic
from duanwen.formats.ccks import Document, format_result
from duanwen.linking.detection import Detected
from duanwen.linking.linker import Linker
from duanwen.text.units import Text


def in_batches(documents: Sequence[Document]) -> Iterator[range]:
    """Runs of texts that are linked together, so that memory does not grow with the file."""
    parts = chunks([document.text for document in documents], "linking")
    return (range(part.start, part.stop) for part in parts)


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
