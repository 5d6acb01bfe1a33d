from duanwen.corpus.sentences import read_strings
from duanwen.encoder.states import encoders_in
from duanwen.jobs import job
from duanwen.prediction.shards import vote_shard
from duanwen.recogniser import Parts, Voter

with job(snakemake):
    voter = Voter(Parts.of(dict(snakemake.input)), encoders_in("results/encoders"))
    shard, shards = int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    vote_shard(read_strings(snakemake.input.texts), voter, shard=shard, shards=shards).write(
        snakemake.output.votes
    )
