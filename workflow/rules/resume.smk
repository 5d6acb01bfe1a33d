"""The same command resumes a killed run. `profiles/default` has the other half of this."""

from duanwen.pipeline.resume import hold_folder, record_start

if workflow.is_main_process:
    hold_folder(clear_stale_lock=True)


onstart:
    record_start(local=workflow.local_exec)
