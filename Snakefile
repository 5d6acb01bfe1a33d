from snakemake.utils import min_version

min_version("9.0")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/knowledge.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/tagger.smk"
include: "workflow/rules/ranker.smk"
include: "workflow/rules/adapt.smk"
include: "workflow/rules/predict.smk"
include: "workflow/rules/linking.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    localrule: True
    input:
        marked_targets,
