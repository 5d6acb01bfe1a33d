"""How many examples to make."""

from pydantic import Field

from duanwen.settings import Settings


class FragmentSettings(Settings):
    ratio: float = Field(default=1.5, ge=0, le=20)
    """Made examples for each training sentence. 0 trains on the labels as they are, as the papers do."""
