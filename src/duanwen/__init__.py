"""Find, type and link entities in short Chinese text."""

from typing import TYPE_CHECKING, Any

from duanwen.errors import DuanwenError

if TYPE_CHECKING:
    from duanwen.model.model import Entity, Model, load

__version__ = "0.1.0"
__all__ = ["DuanwenError", "Entity", "Model", "load"]


def __getattr__(name: str) -> Any:
    """Import the model's libraries on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'duanwen' has no attribute {name!r}")
    from duanwen.model import model

    return getattr(model, name)
