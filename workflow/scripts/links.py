from duanwen.encoder.states import open_encoders
from duanwen.formats.ccks import read_documents
from duanwen.linking.detection import read_detected
from duanwen.linking.linker import FINAL, Linker
from duanwen.linking.results import write_links
from duanwen.pipeline.jobs import job

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    write_links(
        list(read_documents(params.file, params.file.encoding)),
        read_detected(inputs.entities)[FINAL],
        Linker(inputs.linker, open_encoders(params.encoders)),
        outputs.links,
    )
