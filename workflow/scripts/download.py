from duanwen.jobs import job
from duanwen.knowledge.download import download
from duanwen.knowledge.settings import Download

with job(snakemake):
    download(Download(**snakemake.params.source), snakemake.output.file)
