"""Find, type and link entities in short Chinese text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from duanwen.errors import DuanwenError

if TYPE_CHECKING:
    from duanwen.model.model import Entity, Model, load
    from duanwen.pipeline.train import train

__version__ = "0.1.0"
__all__ = ["DuanwenError", "Entity", "Model", "load", "train"]


def __getattr__(name: str) -> Any:
    """Import the model's libraries on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'duanwen' has no attribute {name!r}")
    return getattr(
        import_module("duanwen.pipeline.train" if name == "train" else "duanwen.model.model"), name
    )
