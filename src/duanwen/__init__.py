"""Find, type and link entities in short Chinese text."""

from duanwen.errors import DuanwenError

__version__ = "0.1.0"
__all__ = ["DuanwenError"]
