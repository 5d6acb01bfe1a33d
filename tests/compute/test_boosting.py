"""The crash on macOS needs threads of the later OpenMP runtime, so these count the threads that start."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import duanwen
from duanwen.compute.runtime import available_cores

SCRIPT = """
import sys, pathlib, numpy, psutil
import {first}, {second}
from duanwen.compute import boosting, devices
sys.platform = {platform!r}
before = psutil.Process().num_threads()
data = numpy.random.default_rng(0).random((3000, 8))
rows, path = boosting.Rows(data, data[:, 0]), pathlib.Path("trees.txt")
path.write_text(boosting.boost({{}}, rows, 5, seed=0, held=rows).model_to_string())
boosting.raw_scores(boosting.read_booster(path), data)
print(psutil.Process().num_threads() - before)
devices.best_device(for_encoder=True)
print(torch.get_num_threads())
"""


@pytest.mark.skipif(available_cores() < 2 or sys.platform == "darwin", reason="needs threads that are safe")
@pytest.mark.parametrize(
    ("platform", "first", "second", "expected"),
    [
        ("linux", "lightgbm", "torch", ["1", "2"]),
        ("darwin", "torch", "lightgbm", ["0", "2"]),
        ("darwin", "lightgbm", "torch", ["0", "1"]),
    ],
)
def test_on_macos_the_later_library_starts_no_threads(tmp_path, platform, first, second, expected):
    script = SCRIPT.format(platform=platform, first=first, second=second)
    environment = os.environ | {"OMP_NUM_THREADS": "2", "CUDA_VISIBLE_DEVICES": ""}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert printed.split() == expected


def test_no_other_module_calls_lightgbm():
    calls = re.compile(r"(?<!TYPE_CHECKING:\n    )(?:import|from) lightgbm|[^\w]predict\(.*raw_score")
    files = Path(duanwen.__file__).parent.rglob("*.py")
    assert [file.name for file in files if calls.search(file.read_text("utf-8"))] == ["boosting.py"]
