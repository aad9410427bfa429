"""The user's own folders, outside any repo. `GRAPHY_HOME` moves both.

Hooks import this and must start quickly, so the paths are strings: `pathlib` is slow to load.
"""

import os


def data_folder() -> str:
    """For what cannot be made again: notes, the key of seals, and the register of hooks."""
    if home := os.environ.get("GRAPHY_HOME"):
        return home
    from platformdirs import user_data_dir

    return user_data_dir("graphy", appauthor=False)


def cache_folder() -> str:
    if home := os.environ.get("GRAPHY_HOME"):
        return os.path.join(home, "cache")
    from platformdirs import user_cache_dir

    return user_cache_dir("graphy", appauthor=False)
