from duanwen.encoder.states import open_encoders
from duanwen.formats.ccks import read_documents
from duanwen.linking.detection import read_detected
from duanwen.linking.linker import Linker
from duanwen.linking.scores import score_set, write_scores
from duanwen.pipeline.jobs import job

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    scores = score_set(
        list(read_documents(params.file, params.file.encoding)),
        read_documents(inputs.links),
        read_detected(inputs.entities),
        Linker(inputs.linker, open_encoders(params.encoders)),
    )
    write_scores(scores, outputs.scores)
