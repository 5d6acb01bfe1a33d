"""The 6 lexical and 16 statistical features of OPDAI's section 4.2: 10, and 2 for each lexicon type."""

import numpy as np

from duanwen.knowledge.lexicon.index import LexiconInfo
from duanwen.recognition.ranker.candidates import Candidates
from duanwen.recognition.tagger.inputs import Analysis


def paper_features(candidates: Candidates, analysis: Analysis, lexicon: LexiconInfo) -> dict[str, np.ndarray]:
    spans, links = candidates.spans, candidates.entries["links"]
    first = analysis.offsets[spans.sentence]
    length, sentence_length = spans.end - spans.start, analysis.offsets[spans.sentence + 1] - first
    normalised = links / np.maximum(links.sum(axis=1, keepdims=True), 1)
    return {
        "length": length,
        "position": spans.start,
        "sentence_length": sentence_length,
        "length_ratio": length / sentence_length,
        "punctuation_first": analysis.is_sign[first + spans.start],
        "punctuation_last": analysis.is_sign[first + spans.end - 1],
        "idf": np.log(max(lexicon.pages, 1) / (1 + candidates.entries["documents"])),
        **{f"links.{name}": column for name, column in zip(lexicon.types, links.T, strict=True)},
        **{f"link_share.{name}": column for name, column in zip(lexicon.types, normalised.T, strict=True)},
        "max_links": links.max(axis=1, initial=0),
        "min_links": links.min(axis=1) if lexicon.types else np.zeros(len(links)),
        "link_types": (links > 0).sum(axis=1),
    }
