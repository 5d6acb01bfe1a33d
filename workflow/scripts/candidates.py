from duanwen.corpus.sentences import read_sentences
from duanwen.jobs import job
from duanwen.lexicon.index import Lexicon
from duanwen.ranker.table import write_candidates
from duanwen.tagger.vote import Votes
from duanwen.templates.settings import TemplateSettings

with job(snakemake):
    write_candidates(
        read_sentences(snakemake.input.examples),
        Votes.read(snakemake.input.votes),
        Lexicon(snakemake.input.matcher),
        snakemake.output.candidates,
        type_map=snakemake.params.type_map,
        templates=TemplateSettings(**snakemake.params.templates),
    )
