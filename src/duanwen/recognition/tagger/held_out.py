"""The cross-validated vote: each example is voted on only by the taggers that held it out."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from duanwen.compute.arrays import map_array, ragged_ranges
from duanwen.compute.batches import chunks
from duanwen.files import StrPath
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.recognition.parts import Parts
from duanwen.recognition.tagger.ensemble import Ensemble
from duanwen.recognition.tagger.inputs import Analysis, WordVectors
from duanwen.recognition.tagger.saved import TaggerInfo
from duanwen.recognition.tagger.stored_inputs import analyse
from duanwen.recognition.tagger.vote import Votes
from duanwen.text.normalising import normalise
from duanwen.text.sentences import Sentence, read_sentences
from duanwen.text.units import Text, unit_offsets


class StoredExamples:
    """Examples whose encoder states, by encoder key, are already known."""

    def __init__(
        self,
        examples: Sequence[Sentence],
        states: Mapping[str, np.ndarray],
        lexicon: Lexicon,
        vectors: WordVectors | None,
    ) -> None:
        self.examples, self._states, self._lexicon, self._vectors = examples, states, lexicon, vectors
        self.folds = np.array([example.fold for example in examples])
        self._offsets = unit_offsets([Text(example.text) for example in examples])

    @classmethod
    def open(cls, examples: StrPath, states: Mapping[str, StrPath], parts: Parts) -> "StoredExamples":
        arrays = {key: map_array(path) for key, path in states.items()}
        return cls(read_sentences(examples), arrays, Lexicon(parts.lexicon), WordVectors.load(parts.vectors))

    def load(self, numbers: np.ndarray) -> tuple[Analysis, dict[str, np.ndarray]]:
        """The analysis and the states of the examples with these numbers."""
        analysis = analyse([self.examples[number] for number in numbers], self._lexicon, self._vectors)
        _, rows = ragged_ranges(self._offsets[numbers], np.diff(analysis.offsets))
        return analysis, {key: array[rows] for key, array in self._states.items()}

    def vote(
        self,
        taggers: Sequence[Path],
        numbers: np.ndarray,
        in_training: Callable[[list[str]], np.ndarray] | None = None,
    ) -> Votes:
        """What some taggers make of the examples with these numbers."""
        ensemble, votes = Ensemble(taggers), []
        for part in chunks([self.examples[number].text for number in numbers], "voting"):
            some = numbers[part]
            analysis, states = self.load(some)
            votes.append(ensemble.vote(analysis, states.__getitem__, in_training).renumbered(some))
        return Votes.join(votes)

    def vote_held_out(self, taggers: Sequence[Path], *, only: int | None = None) -> Votes:
        """On all the examples, or `only` on the first so many."""
        folds = {folder: TaggerInfo.read(folder).fold for folder in taggers}
        return Votes.join(
            [
                self.vote(
                    [folder for folder in taggers if folds[folder] == number],
                    np.flatnonzero(self.folds[:only] == number),
                    self._mentioned_outside(number),
                )
                for number in sorted(set(folds.values()))
            ]
        )

    def _mentioned_outside(self, number: int) -> Callable[[list[str]], np.ndarray]:
        others = (example for example in self.examples if example.fold != number and not example.synthetic)
        mentions = {
            normalise(example.text[span.start : span.end]) for example in others for span in example.spans
        }
        return lambda names: np.array([name in mentions for name in names], bool)
