"""The first pass over a file, a shard a job: the taggers' votes."""

from collections.abc import Sequence

import numpy as np

from duanwen.recogniser import Voter
from duanwen.tagger.vote import Votes
from duanwen.text.chunks import chunks


def vote_shard(strings: Sequence[str], voter: Voter, *, shard: int = 0, shards: int = 1) -> Votes:
    numbers = np.array_split(np.arange(len(strings)), shards)[shard]
    mine = [strings[number] for number in numbers]
    return Votes.join(
        [voter.vote(mine[part])[1].renumbered(numbers[part]) for part in chunks(mine, "tagging")]
    )
