from duanwen.corpus.sentences import read_strings
from duanwen.jobs import job
from duanwen.prediction.entities import mine_predicted, overlaps, write_entities
from duanwen.recogniser import Judge, Parts
from duanwen.tagger.vote import Votes
from duanwen.templates.settings import TemplateSettings

with job(snakemake):
    strings = read_strings(snakemake.input.texts)
    votes = Votes.join([Votes.read(path) for path in snakemake.input.votes])
    templates = mine_predicted(strings, votes, TemplateSettings(**snakemake.params.templates))
    write_entities(
        strings,
        votes,
        Judge(Parts.of(dict(snakemake.input)), templates),
        snakemake.output.entities,
        variants=snakemake.params.variants,
        threshold=snakemake.params.threshold,
        facts={"also_in": overlaps(strings, snakemake.input.seen)},
    )
