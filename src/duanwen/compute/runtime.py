"""The cores that this process may use, and ONNX Runtime sessions that keep to them."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import onnxruntime


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """`OMP_NUM_THREADS` if set, as it is in every workflow job, and never more than there are cores."""
    setting = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(setting), available_cores()) if setting.isdigit() and int(setting) else available_cores()


def open_session(path: Path, *, threads: int) -> "onnxruntime.InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle workers would otherwise spin while the next session or LightGBM needs their cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False  # it keeps a plan for every input shape ever seen
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def releasing_memory() -> "onnxruntime.RunOptions":
    """A session otherwise holds on to all that its largest input took."""
    import onnxruntime

    options = onnxruntime.RunOptions()
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return options
