"""Pin what the project needs at the versions installed here: `make lock`."""

import tomllib
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
HEADER = "# Written by `make lock` from pyproject.toml.\n"
CONDA = """name: duanwen
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
"""
# torch pins its own GPU libraries, which differ from one build of it to the next.
GPU_LIBRARIES = ("nvidia-", "cuda-", "triton")


def pins(requirements: Iterable[str]) -> list[str]:
    versions, visited = {}, set()
    waiting = [Requirement(line) for line in requirements]
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        if name.startswith(GPU_LIBRARIES) or (key := (name, frozenset(wanted.extras))) in visited:
            continue
        visited.add(key)
        installed = distribution(name)
        versions[name] = installed.version.partition("+")[0]
        for need in map(Requirement, installed.requires or ()):
            if not need.marker or any(need.marker.evaluate({"extra": e}) for e in {"", *wanted.extras}):
                waiting.append(need)
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


if __name__ == "__main__":
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    everything = pins(project["dependencies"] + project["optional-dependencies"]["dev"])
    (ROOT / "requirements.lock").write_text(HEADER + "".join(f"{pin}\n" for pin in everything))
    packages = "".join(f"      - {pin}\n" for pin in pins(project["dependencies"]))
    (ROOT / "envs/duanwen.yaml").write_text(HEADER + CONDA + packages)
