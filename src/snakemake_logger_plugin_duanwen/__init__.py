"""Snakemake finds `--logger duanwen` by the name of this package."""

from duanwen.pipeline.logger_plugin import LogHandler

__all__ = ["LogHandler"]
