from duanwen.pipeline.jobs import job
from duanwen.recognition.labels import types_of
from duanwen.recognition.templates.mine import mine_sentences
from duanwen.recognition.templates.table import write_templates
from duanwen.text.sentences import read_sentences

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    sentences = read_sentences(inputs.sentences)
    types = types_of(sentences)
    write_templates(mine_sentences(sentences, types, params.templates), types, outputs.templates)
