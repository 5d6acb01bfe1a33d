"""How much query-like text to make."""

from pydantic import Field

from duanwen.settings import Settings


class FragmentSettings(Settings):
    ratio: float = Field(default=1.3, ge=0, le=20)
    """Fragments for each training sentence. 0 trains on the sentences alone, as the papers do."""
    swaps: float = Field(default=0.0, ge=0, le=20)
