"""From labelled files to what the taggers and the ranker are trained on."""

from collections.abc import Sequence

from duanwen.formats.conll import read_labelled
from duanwen.formats.source import Source
from duanwen.recognition.labels import types_of
from duanwen.text.sentences import Sentence


def read_training(files: Sequence[Source]) -> list[Sentence]:
    sentences = [sentence for file in files for sentence in read_labelled(file, file.encoding)]
    types_of(sentences)  # refuses a corpus with no entities
    return sentences
