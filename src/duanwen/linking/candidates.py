"""Candidates: the entities that bear a mention's name in the base, or were linked under it in training."""

from typing import NamedTuple

import numpy as np

from duanwen.compute.arrays import gather, locate
from duanwen.compute.hash_table import hash_keys
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.mentions import Mentions
from duanwen.linking.training_links import NO_ENTITY, TrainingLinks

MAX_CANDIDATES = 500
"""From the base and from training alike, the most popular first."""


class Candidates(NamedTuple):
    """A row for each pair of a mention and an entity, sorted."""

    mention: np.ndarray
    entity: np.ndarray
    in_base: np.ndarray
    """Whether the base lists the name, and not only training."""
    is_subject: np.ndarray
    same_spelling: np.ndarray
    links: np.ndarray
    """Training links from this name to this entity."""
    name_links: np.ndarray
    """Training mentions of this name, NIL or not."""
    name_nils: np.ndarray


def propose(
    mentions: Mentions, rows: np.ndarray, base: KnowledgeBase, training_links: TrainingLinks
) -> Candidates:
    """The candidates of some `rows` of the mentions, given in ascending order."""
    listed, bearers = base.names.find(mentions.keys[rows], limit=MAX_CANDIDATES)
    learned, links = training_links.names.find(mentions.keys[rows], limit=MAX_CANDIDATES)
    nil = links["entity"] == NO_ENTITY
    from_base, from_links = (
        listed * len(base) + bearers["entity"],
        (learned * len(base) + links["entity"])[~nil],
    )
    pairs = np.union1d(from_base, from_links)
    owner, entity = np.divmod(pairs, len(base))

    def aligned(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
        order = np.argsort(keys)
        return gather(values[order], locate(keys[order], pairs))

    spellings = hash_keys(mentions.spellings[row] for row in rows.tolist())
    return Candidates(
        mention=rows[owner],
        entity=entity,
        in_base=np.isin(pairs, from_base),
        is_subject=aligned(from_base, bearers["subject"]),
        same_spelling=aligned(from_base, bearers["spelling"] == spellings[listed]),
        links=aligned(from_links, links["count"][~nil]),
        name_links=np.bincount(learned, links["count"], len(rows))[owner],
        name_nils=np.bincount(learned, links["count"] * nil, len(rows))[owner],
    )
