"""Downloads from one Debian release with apt-get.

The lists are private, so this needs no root and installs nothing.
"""

RELEASE = "trixie"
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def apt_get(state):
    """The start of an apt-get command that keeps its sources and lists in the folder `state`."""
    settings = {
        "Dir::Etc::sourcelist": state / "sources.list",
        "Dir::Etc::sourceparts": state / "parts",
        "Dir::State::lists": state / "lists",
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
    }
    return ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]


def prepare(state):
    (state / "lists/partial").mkdir(parents=True)
    (state / "parts").mkdir()
    (state / "status").touch()
    archive = f"[signed-by={_KEYRING}] http://deb.debian.org/debian {RELEASE} main"
    (state / "sources.list").write_text(f"deb {archive}\ndeb-src {archive}\n")
