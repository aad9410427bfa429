"""How a producer refuses a file."""


class Unreadable(Exception):
    """The file gives no facts at all. The message says why."""
