from duanwen.encoder.states import Encoder
from duanwen.jobs import job
from duanwen.linking.ccks import read_documents
from duanwen.linking.detection import read_detected
from duanwen.linking.linker import FINAL, Linker
from duanwen.linking.results import write_links

with job(snakemake):
    write_links(
        list(read_documents(snakemake.input.file, snakemake.params.encoding)),
        read_detected(snakemake.input.entities)[FINAL],
        Linker(snakemake.input.linker, lambda _: Encoder(snakemake.input.encoder)),
        snakemake.output.links,
    )
