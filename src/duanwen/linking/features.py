"""The features of a mention and a candidate. Each name begins with its group."""

from bisect import bisect_left
from pathlib import Path

import numpy as np

from duanwen.linking.base import Base
from duanwen.linking.candidates import Candidates
from duanwen.linking.history import History
from duanwen.linking.lookup import map_array
from duanwen.linking.mentions import Mentions
from duanwen.linking.vectors import ENTITY_PARTS, MENTION_PARTS, Space
from duanwen.text.folding import fold
from duanwen.text.words import segment

Columns = dict[str, np.ndarray]

REMEMBERED_PARTS = MENTION_PARTS[:2]
_PAIRS_AT_ONCE = 2048
_VIEWS = ("centred", "whitened")


def name_features(mentions: Mentions, candidates: Candidates) -> Columns:
    spans = mentions.spans
    quoted = [
        start > 0 and mentions.texts[sentence].keys[start - 1] == "《"
        for sentence, start, _, _ in spans.rows()
    ]
    return {
        "name.in_base": candidates.in_base,
        "name.is_subject": candidates.is_subject,
        "name.same_spelling": candidates.same_spelling,
        "mention.length": np.log1p(spans.end - spans.start)[candidates.mention],
        "mention.is_title": np.array(quoted, bool)[candidates.mention],
        "mention.candidates": np.log(np.bincount(candidates.mention)[candidates.mention]),
        "mention.links": np.log1p(candidates.name_links),
        "mention.nil_share": candidates.name_nils / (candidates.name_links + 0.5),
    }


def popularity_features(candidates: Candidates, base: Base, history: History) -> Columns:
    """The paper's f6, from training links and the user's counts in place of a search engine's."""
    return {
        "popularity.entity_links": np.log1p(history.count(candidates.entity)),
        "popularity.links": np.log1p(candidates.links),
        "popularity.share": candidates.links / (candidates.name_links + 0.5),
        "popularity.count": np.log1p(base.popularity[candidates.entity]),
    }


def overlap_features(mentions: Mentions, candidates: Candidates, base: Base) -> Columns:
    """`overlap.words` is the paper's f4: the share of the context's content words in the description."""
    entities, which = np.unique(candidates.entity, return_inverse=True)
    facts = [fold(description.text[description.end :]) for description in base.descriptions(entities)]
    contexts = _content_words(mentions, np.unique(candidates.mention))
    rows = []
    for mention, entity in zip(candidates.mention.tolist(), which.tolist(), strict=True):
        words, text, name = contexts[mention], facts[entity], set(mentions.names[mention])
        shared = set(text).intersection("".join(words)) - name
        rows.append(
            (
                sum(word in text for word in words) / max(len(words), 1),
                len(shared) / np.sqrt(len(text) + 1),
                len(name.intersection(text)) / max(len(name), 1),
                np.log1p(len(text)),
            )
        )
    names = ("overlap.words", "overlap.characters", "entity.repeats_name", "entity.length")
    return dict(zip(names, np.array(rows).reshape(-1, len(names)).T, strict=True))


def _content_words(mentions: Mentions, rows: np.ndarray) -> dict[int, set[str]]:
    """The words around each mention, less the stop words: all but nouns, verbs, numbers and Latin words."""
    sentences, which = np.unique(mentions.spans.sentence[rows], return_inverse=True)
    words = segment([mentions.texts[sentence] for sentence in sentences])
    kept = [(*span[:3], name) for span, name in zip(words.spans.rows(), words.names, strict=True) if span[3]]
    spans, contexts = mentions.spans, mentions.contexts
    result = {}
    for row, sentence in zip(rows.tolist(), which.tolist(), strict=True):
        first, last = (bisect_left(kept, (sentence, edge[row])) for edge in (contexts.start, contexts.end))
        result[row] = {
            name
            for _, start, end, name in kept[first:last]
            if end <= spans.start[row] or start >= spans.end[row]
        }
    return result


class Similarities:
    """Cosines of a mention with each candidate's description, and with its mentions in training."""

    def __init__(self, entities: np.ndarray, space: Space) -> None:
        self._entities, self._space = entities, space

    @classmethod
    def load(cls, folder: Path) -> "Similarities":
        return cls(map_array(folder / "vectors.npy"), Space.load(folder))

    def features(self, vectors: np.ndarray, candidates: Candidates, history: History) -> Columns:
        """`vectors` come from `mention_vectors`. A candidate that training never saw has NaN for memory."""
        slices = range(0, max(len(candidates.entity), 1), _PAIRS_AT_ONCE)
        pairs = ((column[at : at + _PAIRS_AT_ONCE] for column in candidates[:2]) for at in slices)
        parts = [self._cosines(vectors, mention, entity, history) for mention, entity in pairs]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _cosines(
        self, vectors: np.ndarray, mention: np.ndarray, entity: np.ndarray, history: History
    ) -> Columns:
        def views(rows: np.ndarray, parts: tuple[str, ...], which: np.ndarray) -> Columns:
            return {part: self._space.views(rows[:, n], part)[:, which] for n, part in enumerate(parts)}

        (mentions, of_mention), (entities, of_entity) = (
            np.unique(column, return_inverse=True) for column in (mention, entity)
        )
        ours = views(vectors[mentions], MENTION_PARTS, of_mention)
        described = views(self._entities[entities], ENTITY_PARTS, of_entity)
        remembered = views(history.vectors_of(entities), REMEMBERED_PARTS, of_entity)
        unseen = np.where(history.count(entity), 0, np.nan)
        cosines = {f"similarity.{a}.{b}": _dot(ours[a], described[b]) for a in ours for b in described}
        cosines |= {f"memory.{part}": _dot(ours[part], remembered[part]) + unseen for part in remembered}
        return {f"{name}.{view}": both[n] for name, both in cosines.items() for n, view in enumerate(_VIEWS)}


def _dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("vpd,vpd->vp", left, right)
