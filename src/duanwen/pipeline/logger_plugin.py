"""Snakemake's log records as events. Its own output goes on beside them."""

import logging
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from duanwen.pipeline import events


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def emit(self, record: logging.LogRecord) -> None:
        if not self.common_settings.dryrun and (event := _event(record)):
            events.send(event)


def _event(record: Any) -> events.Event | None:
    match getattr(record, "event", None):
        case LogEvent.WORKFLOW_STARTED:
            return events.Started()
        case LogEvent.RUN_INFO:
            return events.Counted({rule: count for rule, count in record.stats.items() if rule != "total"})
        case LogEvent.JOB_INFO:
            name = events.job_name(record.rule_name, record.wildcards)
            files = [str(path) for path in (*record.log, *record.output)]
            return events.Submitted(record.jobid, record.rule_name, name, files)
        case LogEvent.JOB_FINISHED:
            return events.Ended(record.job_id, succeeded=True)
        case LogEvent.JOB_ERROR:
            return events.Ended(record.jobid, succeeded=False)
        case LogEvent.ERROR:
            return events.Failed(record.getMessage().strip())
        case None if record.levelno == logging.WARNING:
            return events.Warned(record.getMessage().strip())
    return None
