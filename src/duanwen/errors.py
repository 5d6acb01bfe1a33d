"""The one exception that users are meant to see."""


class DuanwenError(ValueError):
    """Bad input or settings. The message gives the value, the reason and the next step."""
