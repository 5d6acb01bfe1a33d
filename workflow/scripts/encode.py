from duanwen.corpus.sentences import read_strings
from duanwen.encoder.states import Encoder
from duanwen.jobs import job
from duanwen.text.units import Text

with job(snakemake):
    texts = list(map(Text, read_strings(snakemake.input.examples)))
    Encoder(snakemake.input.encoder).store(texts, snakemake.output.states)
