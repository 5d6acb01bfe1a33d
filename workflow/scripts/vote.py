from duanwen.pipeline.jobs import job
from duanwen.recognition.prediction.shards import vote_shard
from duanwen.recognition.recogniser import Recogniser
from duanwen.text.sentences import read_strings

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake):
    shard, shards = int(wildcards.shard), int(wildcards.shards)
    votes = vote_shard(read_strings(inputs.texts), Recogniser.load(params.parts), shard=shard, shards=shards)
    votes.write(outputs.votes)
