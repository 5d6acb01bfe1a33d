"""Put fragments together.

Training sentences are long, always hold an entity, favour some types and leave well-known names
unlabelled. A fragment is short and unpunctuated, may hold no entity, has each type equally often, and
leaves out every word that might be an unlabelled name.
"""

import logging
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from duanwen.files import StrPath
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.knowledge.tables import read_table
from duanwen.recognition.examples.pieces import Piece, Pieces
from duanwen.recognition.examples.pool import PLAIN_NAME, NamePool
from duanwen.recognition.examples.settings import FragmentSettings
from duanwen.recognition.examples.swap import spaced
from duanwen.recognition.labels import types_of
from duanwen.recognition.ranker.candidates import label_matrix
from duanwen.recognition.ranker.name_counts import Occurrences
from duanwen.text.folds import training_folds
from duanwen.text.normalising import normalise, simplify
from duanwen.text.sentences import Sentence, read_sentences, write_sentences
from duanwen.text.spans import Span
from duanwen.text.words import is_common_word, is_personal_name

logger = logging.getLogger(__name__)

_CONTEXT_WORDS = 4
# The share of examples that are whole sentences with other names, and not fragments.
_WHOLE = 0.3
# Shares of fragments: plain words alone, and with names dropped in. The rest are cut around a mention.
_EMPTY, _INSERTED = 0.25, 0.4
_SECOND_NAME, _WITH_PHRASE, _SWAPPED, _FROM_TRAINING, _SHORTENED = 0.15, 0.4, 0.8, 0.2, 0.25
# A type with more than this share of common words among its mentions is not made of names alone.
_COMMON_SHARE = 0.25


def write_examples(
    labelled: StrPath,
    lexicon: StrPath,
    table: StrPath,
    *,
    sentences: StrPath,
    examples: StrPath,
    name_counts: StrPath,
    folds: int,
    fragments: FragmentSettings,
    type_map: Mapping[str, str],
    seed: int,
) -> None:
    """Write the sentences with their folds, the examples that are made of them, and their names' counts."""
    real, opened = training_folds(read_sentences(labelled), folds=folds, seed=seed), Lexicon(lexicon)
    write_sentences(real, sentences)
    write_sentences(make_examples(real, opened, table, fragments, type_map=type_map, seed=seed), examples)
    Occurrences.of(real, opened, types_of(real)).name_counts().save(name_counts)


def make_examples(
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    table: StrPath,
    settings: FragmentSettings,
    *,
    type_map: Mapping[str, str],
    seed: int,
) -> list[Sentence]:
    """The sentences, with likely unlabelled names marked as unknown, and then the fragments.

    A fragment has the fold of the sentence that it was cut from, and takes mentions from that fold only.
    """
    label_matrix(lexicon.info.types, types_of(sentences), type_map)  # refuses a bad map before any training
    if strays := sorted(set(type_map) - set(lexicon.info.types)):
        logger.warning(
            "knowledge.type_map has %s, but no name in the lexicon has that type", ", ".join(strays)
        )
    if not settings.ratio:
        return list(sentences)
    maker = ExampleMaker(sentences, lexicon, table, type_map, random.Random(seed))
    synthetic = [maker.make() for _ in range(round(settings.ratio * len(sentences)))]
    marked = [
        s._replace(unknown=(*s.unknown, *names))
        for s, names in zip(sentences, maker.unlabelled_names, strict=True)
    ]
    return [*marked, *(example for example in synthetic if example.text)]


class ExampleMaker:
    def __init__(
        self,
        sentences: Sequence[Sentence],
        lexicon: Lexicon,
        table: StrPath,
        type_map: Mapping[str, str],
        rng: random.Random,
    ) -> None:
        types = types_of(sentences)
        pairs = label_matrix(lexicon.info.types, types, type_map).nonzero()
        labels = {lexicon.info.types[row]: types[column] for row, column in zip(*pairs, strict=True)}
        pieces = Pieces(sentences, lexicon, types)
        self._rng, self._pieces, self._ordinary = rng, pieces.sentences, pieces.ordinary
        self._folds = [sentence.fold for sentence in sentences]
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        mentions = set()
        for number, sentence in enumerate(self._pieces):
            for position, piece in enumerate(sentence):
                if piece.type:
                    self._places[piece.type].append((number, position))
                    mentions.add((piece.type, self._folds[number], piece.text))
        self._types = sorted(self._places)
        self._common = {
            kind
            for kind, places in self._places.items()
            if sum(is_common_word(self._pieces[n][at].text) for n, at in places) > _COMMON_SHARE * len(places)
        }
        self._mentions: dict[tuple[str, int], list[str]] = defaultdict(list)
        for kind, number, name in sorted(mentions):
            if PLAIN_NAME.fullmatch(name) and not self._is_ordinary(Piece(name, kind)):
                self._mentions[kind, number].append(name)
        known = {(normalise(name), kind) for kind, _, name in mentions}
        self._pool = NamePool(
            read_table(table), lexicon, labels=labels, mentions=known, ordinary=self._ordinary
        )
        self.unlabelled_names = pieces.unlabelled_names(self._pool.class_types)

    def make(self) -> Sentence:
        return self._whole() if self._types and self._rng.random() < _WHOLE else self._fragment()

    def _fragment(self) -> Sentence:
        rng, chance = self._rng, self._rng.random()
        if chance >= _EMPTY + _INSERTED and self._types:
            number, at = rng.choice(self._places[rng.choice(self._types)])
            whole = self._pieces[number]
            before, after = (
                [p for p in side if not p.is_sign and not p.doubtful]
                for side in (whole[:at], whole[at + 1 :])
            )
            before = before[::-1][: rng.randint(0, _CONTEXT_WORDS)][::-1]
            pieces = self._swap([*before, whole[at], *after[: rng.randint(0, _CONTEXT_WORDS)]], number)
        else:
            number = rng.randrange(len(self._pieces))
            pieces = self._plain_words(number)
            if chance >= _EMPTY and self._types:
                pieces = pieces[: rng.randint(0, 2 * _CONTEXT_WORDS)]
                for kind in rng.choices(self._types, k=1 + (rng.random() < _SECOND_NAME)):
                    if name := self._name(kind, number):
                        pieces.insert(rng.randint(0, len(pieces)), Piece(name, kind))
        return _join(
            [piece._replace(text=simplify(piece.text)) for piece in pieces], self._folds[number], "fragment"
        )

    def _whole(self) -> Sentence:
        """A whole sentence, with other names in the place of its mentions."""
        number, _ = self._rng.choice(self._places[self._rng.choice(self._types)])
        return _join(self._swap(self._pieces[number], number), self._folds[number], "sentence")

    def _plain_words(self, number: int) -> list[Piece]:
        rng = self._rng
        words = [
            Piece(piece.text)
            for piece in self._pieces[number]
            if (self._is_ordinary(piece) if piece.type else not piece.is_sign and not piece.doubtful)
        ]
        length = rng.randint(1, 2 * _CONTEXT_WORDS)
        words = words[rng.randint(0, max(0, len(words) - length)) :][:length]
        if self._pool.phrases and rng.random() < _WITH_PHRASE:
            phrase = list(map(Piece, rng.choice(self._pool.phrases)))
            cut, words = rng.randrange(len(phrase) - 1), words[:_CONTEXT_WORDS]
            return phrase[: cut + 2] + words if rng.random() < 0.5 else words + phrase[cut:]
        return words

    def _swap(self, pieces: Sequence[Piece], number: int) -> list[Piece]:
        return [
            piece._replace(text=self._name(piece.type, number) or piece.text)
            if piece.type and (self._rng.random() < _SWAPPED or self._is_ordinary(piece))
            else piece
            for piece in pieces
        ]

    def _name(self, kind: str, number: int) -> str | None:
        rng, mentions = self._rng, self._mentions[kind, self._folds[number]]
        own = max(_FROM_TRAINING, len(mentions) / max(len(mentions) + self._pool.size(kind), 1))
        if mentions and rng.random() < own:
            name = rng.choice(mentions)
        elif self._pool.size(kind):
            name = self._pool.draw(kind, rng)
        else:
            return None
        # People type a name without its dots, or only a part of it.
        if "·" in name:
            parts = name.split("·")
            return rng.choices([name, "".join(parts), rng.choice(parts)], [5, 5, 3])[0]
        if (
            len(name) == 3
            and rng.random() < _SHORTENED
            and is_personal_name(name)
            and name[1:] not in self._ordinary
        ):
            return name[1:]
        return name

    def _is_ordinary(self, mention: Piece) -> bool:
        """Whether a mention is an everyday word, under a type that otherwise has names."""
        return mention.type not in self._common and normalise(mention.text) in self._ordinary


def _join(pieces: Sequence[Piece], fold_number: int, kind: Literal["sentence", "fragment"]) -> Sentence:
    text, spans = "", []
    for piece in pieces:
        text = spaced(text, piece.text)
        if piece.type:
            spans.append(Span(len(text) - len(piece.text), len(text), piece.type))
    return Sentence(text, tuple(spans), fold_number, synthetic=kind)
