from duanwen.jobs import job
from duanwen.knowledge.tables import page_count, read_table
from duanwen.lexicon.compile import compile_lexicon

with job(snakemake):
    lexicon, link_counts = snakemake.input
    compile_lexicon(
        read_table(lexicon), read_table(link_counts), snakemake.output.matcher, pages=page_count(lexicon)
    )
