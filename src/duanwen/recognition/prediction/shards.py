"""The first pass over a file, a shard a job: the taggers' votes."""

from collections.abc import Sequence

import numpy as np

from duanwen.compute.batches import chunks
from duanwen.recognition.recogniser import Recogniser
from duanwen.recognition.tagger.vote import Votes


def vote_shard(strings: Sequence[str], recogniser: Recogniser, *, shard: int = 0, shards: int = 1) -> Votes:
    numbers = np.array_split(np.arange(len(strings)), shards)[shard]
    mine = [strings[number] for number in numbers]
    return Votes.join(
        [recogniser.read(mine[part]).votes.renumbered(numbers[part]) for part in chunks(mine, "tagging")]
    )
