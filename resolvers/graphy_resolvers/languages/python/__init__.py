"""The locator and the rules for Python."""

from graphy_resolvers.plugins.language import (
    BY_PROVISIONING,
    Dialect,
    Language,
    Platform,
    Prelude,
    Reader,
)
from graphy_resolvers.plugins.lazy import Lazy
from graphy_resolvers.plugins.packages import Listings, Packages
from graphy_resolvers.plugins.spelling import Quoting, Spelling

NOTEBOOK = ".ipynb"
_NOTEBOOKS = Reader(
    producer=Lazy("graphy_producers.python.notebook:produce"),
    shapes=Lazy("graphy_producers.python.notebook:shapes"),
    code=Lazy("graphy_producers.python.notebook_cells:code_in_place"),
)

LANGUAGE = Language(
    name="python",
    title="Python",
    suffixes=(".py", ".pyi"),
    interpreters=("python", "pythonw", "pypy", "uv"),
    producer=Lazy("graphy_producers.python.produce:produce"),
    shapes=Lazy("graphy_producers.python.style:shapes"),
    semantics=Lazy(f"{__name__}.semantics:SEMANTICS"),
    conventions=Lazy(f"{__name__}.conventions:CONVENTIONS"),
    arity=Lazy(f"{__name__}.arity:ARITY"),
    compatibility=Lazy(f"{__name__}.compatibility:COMPATIBILITY"),
    spelling=Spelling(
        package_file="__init__",
        builtin_scope="builtins",
        quoting=Quoting(
            comments=(r"#[^\n]*",), quotes=('"""', "'''", '"', "'"), has_docstrings=True
        ),
    ),
    dialects=(Dialect("jupyter", "Jupyter", (NOTEBOOK,), _NOTEBOOKS),),
    prelude=Prelude(__name__, ".pyi"),
    platform=Platform(
        name="python",
        locator=Lazy(f"{__name__}.locator:Locator"),
        project_files=(
            "pyproject.toml",
            "setup.py",
            "setup.cfg",
            "pytest.ini",
            "tox.ini",
            "requirements*.txt",
            "requirements/*.txt",
        ),
        installs_for_each_repo=True,
        packages=Packages(
            folders=("site-packages", "__pypackages__"),
            markers=("pyvenv.cfg", "conda-meta"),
            variables=(
                *("CONDA_ENVS_PATH", "MAMBA_ROOT_PREFIX", "HATCH_DATA_DIR", "PYENV_ROOT"),
                *("POETRY_CACHE_DIR", "POETRY_CONFIG_DIR", "POETRY_VIRTUALENVS_PATH"),
                *("UV_PROJECT_ENVIRONMENT", "WORKON_HOME"),
            ),
            listings=Listings(
                Lazy(f"{__name__}.inventory:INVENTORY"),
                manifests=(
                    *("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "pylock*.toml"),
                    *("*requirements*.txt", "*requirements*.in"),
                    *("requirements/*.txt", "requirements/*.in"),
                ),
                locks=("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"),
            ),
            environments=Lazy(f"{__name__}.environments:ENVIRONMENTS"),
            provision=Lazy(f"{__name__}.provision:provision"),
            releases=Lazy(f"{__name__}.releases:RELEASES"),
        ),
        remedies=BY_PROVISIONING,
    ),
)
