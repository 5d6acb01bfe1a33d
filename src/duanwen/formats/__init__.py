"""Every file that users bring or take away, read and written in this one place."""
