from duanwen.corpus.labels import types_of
from duanwen.corpus.sentences import read_sentences
from duanwen.jobs import job
from duanwen.templates.mine import mine_sentences
from duanwen.templates.settings import TemplateSettings
from duanwen.templates.table import write_templates

with job(snakemake):
    sentences = read_sentences(snakemake.input.sentences)
    types = types_of(sentences)
    templates = mine_sentences(sentences, types, TemplateSettings(**snakemake.params.templates))
    write_templates(templates, types, snakemake.output.templates)
