"""The Python interface: `duanwen.load(folder).predict(texts)`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from duanwen.compute.batches import chunks
from duanwen.encoder.states import open_encoders
from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.model.folder import read_manifest
from duanwen.recognition.entity import Entity, Evidence
from duanwen.recognition.overrides import Overrides
from duanwen.recognition.recogniser import Reading, Recogniser
from duanwen.text.units import check_length

if TYPE_CHECKING:
    import pandas as pd

    from duanwen.linking.linker import Linker
    from duanwen.linking.wikidata import WikidataLinker

__all__ = ["Entity", "Model", "load"]

Mentions = Sequence[tuple[int, int]]


def load(
    folder: StrPath,
    *,
    threshold: float | None = None,
    add_names: Mapping[str, str] | None = None,
    block_names: Iterable[str] = (),
) -> "Model":
    """Open a model folder.

    `threshold` replaces the confidence that an entity must exceed. `add_names` maps names to types, and
    each is an entity wherever it occurs; `block_names` never are. Both ignore case, width and script.

    >>> model = load("results/model", add_names={"稻香": "CW"})
    >>> [(entity.text, entity.type) for entity in model.predict(["周杰伦的稻香"])[0]]
    [('周杰伦', 'PER'), ('稻香', 'CW')]
    """
    return Model(Path(folder).absolute(), threshold, add_names or {}, block_names)


class Model:
    def __init__(
        self, folder: Path, threshold: float | None, added: Mapping[str, str], blocked: Iterable[str]
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise DuanwenError(f"The threshold is {threshold}, but confidences lie between 0 and 1.")
        self._folder, self._threshold = folder, threshold
        manifest = read_manifest(folder)
        self._root, self._contents = folder / manifest.root, manifest.contents
        self._encoders = open_encoders(
            {key: self._root / path for key, path in self._contents.encoders.items()}
        )
        self._recogniser: Callable[[str], Recogniser] = cache(self._open)
        self._task = next(iter(self._contents.recognisers))
        self._normaliser = self._contents.normaliser(self._root)
        with self._running():
            self._overrides = Overrides(added, blocked)
            self.types: list[str] = self._recogniser(self._task).types
            """The types that `predict` was trained to give."""

    @property
    def threshold(self) -> float:
        """The confidence that an entity of `predict` must exceed."""
        return self._threshold_of(self._task)

    def predict(self, texts: Iterable[str]) -> list[list[Entity]]:
        """Each text's entities, left to right. No text's result depends on the others."""
        strings = _checked(texts)
        with self._running():
            return [found for part in chunks(strings) for found in self._find(self._task, strings[part])[0]]

    def link(
        self, texts: Iterable[str], mentions: Sequence[Mentions | None] | None = None
    ) -> list[list[Entity]]:
        """Like `predict`, with `kb_id` and `link_confidence` set.

        Where `mentions` has a list of (start, end) for a text, those are linked as given, in order.
        """
        if not self._contents.linker and not self._contents.wikidata:
            raise DuanwenError(
                f"{self._folder} has nothing to link to. "
                "Train with `linking` or `knowledge.wikidata` in the config. "
                "A fast model links to Wikidata only."
            )
        strings = _checked(texts)
        given = _checked_mentions(strings, mentions)
        with self._running():
            return [found for part in chunks(strings) for found in self._link(strings[part], given[part])]

    def predict_frame(self, column: "pd.Series") -> "pd.DataFrame":
        """A row for each entity in a pandas column, under its text's index label. Missing values have none.

        >>> queries.join(model.predict_frame(queries["query"]))
        """
        from duanwen.formats.frames import entity_frame

        return entity_frame(column, self.predict, links=False)

    def link_frame(self, column: "pd.Series") -> "pd.DataFrame":
        """Like `predict_frame`, with `kb_id` and `link_confidence`."""
        from duanwen.formats.frames import entity_frame

        return entity_frame(column, self.link, links=True)

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with self._normaliser.in_force():
                yield
        except FileNotFoundError as error:  # the linker and fine-tuned encoders are opened late
            raise DuanwenError(
                f"{self._folder} has been replaced or moved since it was loaded. Load it again."
            ) from error

    def _find(self, task: str, strings: Sequence[str]) -> tuple[list[list[Entity]], Reading]:
        recogniser = self._recogniser(task)
        reading = recogniser.read(strings)
        return recogniser.find(reading, self._threshold_of(task), self._overrides), reading

    def _link(self, strings: Sequence[str], given: Sequence[Mentions | None]) -> list[list[Entity]]:
        entities, reading = self._find("mentions" if self._contents.linker else self._task, strings)
        for number, mentions in enumerate(given):
            if mentions is not None:
                types = {(entity.start, entity.end): entity.type for entity in entities[number]}
                entities[number] = [
                    Entity(
                        start,
                        end,
                        strings[number][start:end],
                        types.get((start, end), ""),
                        1.0,
                        Evidence(sources=["user"]),
                    )
                    for start, end in mentions
                ]
        flat = [entity for found in entities for entity in found]
        if self._contents.linker:
            spans = [[(entity.start, entity.end) for entity in found] for found in entities]
            links = [
                link
                for found in self._linker.link(reading.analysis.texts, spans, reading.states)
                for link in found
            ]
        else:
            links = self._wikidata.link(
                [entity.text for entity in flat], [entity.type or None for entity in flat]
            )
        for entity, (kb_id, confidence) in zip(flat, links, strict=True):
            entity.kb_id, entity.link_confidence = kb_id, round(confidence, 4)
        return entities

    def _threshold_of(self, task: str) -> float:
        choices = self._threshold, self._contents.thresholds[task], self._recogniser(task).ranker.threshold
        return next(choice for choice in choices if choice is not None)

    def _open(self, task: str) -> Recogniser:
        recogniser = Recogniser.load(self._contents.parts(task, self._root), self._encoders)
        recogniser.predict([])  # opens every part
        return recogniser

    @cached_property
    def _linker(self) -> "Linker":
        from duanwen.linking.linker import Linker

        return Linker(self._root / str(self._contents.linker), self._encoders)

    @cached_property
    def _wikidata(self) -> "WikidataLinker":
        from duanwen.linking.wikidata import WikidataLinker

        return WikidataLinker(self._root / str(self._contents.wikidata))


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise DuanwenError(f"Give a list of texts, even for one: [{texts[:20]!r}].")
    # Going through a table of pandas, Polars or Arrow gives its columns, and not its texts.
    if hasattr(texts, "columns") or isinstance(texts, Mapping):
        raise DuanwenError(
            f"Give the texts, and not a whole {type(texts).__name__}. For a column of a pandas frame, "
            "use model.predict_frame(frame['query'])."
        )
    strings = list(texts)
    for number, text in enumerate(strings):
        if not isinstance(text, str):
            raise DuanwenError(
                f"Text {number} is {text!r:.40}, and not a string. For a pandas column with missing values, "
                "use `predict_frame`."
            )
        check_length(text)
    return strings


def _checked_mentions(
    strings: Sequence[str], mentions: Sequence[Mentions | None] | None
) -> Sequence[Mentions | None]:
    if mentions is None:
        return [None] * len(strings)
    if len(mentions) != len(strings):
        raise DuanwenError(
            f"There are {len(strings)} texts and {len(mentions)} lists of mentions. Give one for each."
        )
    for number, (text, spans) in enumerate(zip(strings, mentions, strict=True)):
        for start, end in spans or ():
            if not 0 <= start < end <= len(text):
                raise DuanwenError(
                    f"The mention ({start}, {end}) is not inside text {number}, of {len(text)} characters."
                )
    return mentions
