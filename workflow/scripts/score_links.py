from duanwen.encoder.states import Encoder
from duanwen.jobs import job
from duanwen.linking.ccks import read_documents
from duanwen.linking.detection import read_detected
from duanwen.linking.linker import Linker
from duanwen.linking.scores import score_set, write_scores

with job(snakemake):
    scores = score_set(
        list(read_documents(snakemake.input.gold, snakemake.params.encoding)),
        read_documents(snakemake.input.links),
        read_detected(snakemake.input.entities),
        Linker(snakemake.input.linker, lambda _: Encoder(snakemake.input.encoder)),
    )
    write_scores(scores, snakemake.output.scores)
