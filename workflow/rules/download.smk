"""Input files that are missing and have an address under `downloads` are fetched."""

# A file that is there gets no rule. Snakemake deletes a rule's output before it reruns the rule, and no
# changed setting or --forceall should cost the user a download of 140 GB.
for number, (path, source) in enumerate(settings.downloads.items(), 1):
    if not Path(path).exists():

        rule:
            name:
                f"download_{number}"
            output:
                file=path,
            log:
                layout.log(f"download/{number}"),
            # Compute nodes often have no network.
            localrule: True
            conda:
                ENVIRONMENT
            threads: 1
            resources:
                mem_mb=scaled(500),
                runtime=scaled(24 * 60),
            params:
                source=source,
            script:
                "../scripts/download.py"
