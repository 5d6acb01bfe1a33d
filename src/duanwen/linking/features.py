"""The features of a mention and a candidate. Each name begins with its group."""

from bisect import bisect_left
from pathlib import Path

import numpy as np

from duanwen.compute.arrays import map_array
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.candidates import Candidates
from duanwen.linking.mentions import Mentions
from duanwen.linking.training_links import TrainingLinks
from duanwen.linking.vectors import ENTITY_PARTS, MENTION_PARTS, Space
from duanwen.text.normalising import normalise
from duanwen.text.words import segment

Columns = dict[str, np.ndarray]

_PAIRS_AT_ONCE = 2048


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


def popularity_features(
    candidates: Candidates, base: KnowledgeBase, training_links: TrainingLinks
) -> Columns:
    """The paper's f6, from training links and the user's counts in place of a search engine's."""
    return {
        "popularity.entity_links": np.log1p(training_links.links_to(candidates.entity)),
        "popularity.links": np.log1p(candidates.links),
        "popularity.share": candidates.links / (candidates.name_links + 0.5),
        "popularity.count": np.log1p(base.popularity[candidates.entity]),
    }


def overlap_features(mentions: Mentions, candidates: Candidates, base: KnowledgeBase) -> Columns:
    """`overlap.words` is the paper's f4: the share of the context's content words in the description."""
    entities, which = np.unique(candidates.entity, return_inverse=True)
    facts = [normalise(description.text[description.end :]) for description in base.descriptions(entities)]
    contexts = _content_words(mentions, np.unique(candidates.mention))
    shares = [
        sum(word in facts[entity] for word in contexts[mention]) / max(len(contexts[mention]), 1)
        for mention, entity in zip(candidates.mention.tolist(), which.tolist(), strict=True)
    ]
    return {"overlap.words": np.array(shares), "entity.length": np.log1p(list(map(len, facts)))[which]}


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

    def features(self, vectors: np.ndarray, candidates: Candidates, training_links: TrainingLinks) -> Columns:
        """`vectors` come from `mention_vectors`. A candidate that training never saw has NaN for memory."""
        described = np.zeros((len(candidates.entity), len(MENTION_PARTS), len(ENTITY_PARTS)), np.float32)
        remembered = np.zeros(described.shape[:2], np.float32)
        for first in range(0, len(described), _PAIRS_AT_ONCE):
            some = slice(first, first + _PAIRS_AT_ONCE)
            mentions, of_mention = np.unique(candidates.mention[some], return_inverse=True)
            entities, of_entity = np.unique(candidates.entity[some], return_inverse=True)
            own = self._space.place(vectors[mentions], MENTION_PARTS)[of_mention]
            descriptions = self._space.place(self._entities[entities], ENTITY_PARTS)[of_entity]
            examples = self._space.place(training_links.vectors_of(entities), MENTION_PARTS)[of_entity]
            described[some] = np.einsum("pmd,ped->pme", own, descriptions)
            remembered[some] = np.einsum("pmd,pmd->pm", own, examples)
        remembered[training_links.links_to(candidates.entity) == 0] = np.nan
        return {
            f"similarity.{ours}.{theirs}": described[:, row, column]
            for row, ours in enumerate(MENTION_PARTS)
            for column, theirs in enumerate(ENTITY_PARTS)
        } | {f"memory.{part}": remembered[:, row] for row, part in enumerate(MENTION_PARTS)}
