"""A reply is never over its budget, by tiktoken's own count."""

import base64
import gzip
import hashlib
import json
import re
from functools import cache

import pytest
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st
from tiktoken_ext import openai_public

import graphy
import samples
from graphy.features.explore.tokens import VOCABULARIES
from support import Repo

SCRIPTS = {
    "intl/税.py": 'def 计算税率(金额):\n    """计算税率。🧾 <|endoftext|>"""\n    1  # налог \x1b[31m \x85\n',
    "intl/web.ts": "/** ضريبة القيمة */\nexport function täxRate(a: number) {\n\treturn `${a}\u2028`;   \n}\n",
    "intl/big.py": "def big():\n"
    + "    rate = 1\n" * 400
    + f"def wide():\n    return '{'a' * 200_000}'\n",
}
WORDS = [
    "rate",
    "Cart.total",
    "charge",
    "tests",
    "postal",
    "big",
    "wide",
    "计算税率",
    "налог",
    "täxRate",
    "the",
    "🧾",
]
ENCODABLE = st.characters(
    exclude_categories=["Cs"]
)  # the default, which Hypothesis takes seconds to work out


@cache
def official(name):
    """The encoding as tiktoken itself defines it, given the vocabulary that graphy ships."""

    def load(url, expected_hash):
        data = gzip.decompress((VOCABULARIES / f"{name}.tiktoken.gz").read_bytes())
        assert hashlib.sha256(data).hexdigest() == expected_hash
        return {
            base64.b64decode(token): int(rank)
            for token, rank in map(bytes.split, data.splitlines())
        }

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(openai_public, "load_tiktoken_bpe", load)
        return tiktoken.Encoding(**getattr(openai_public, name)())


def size(text, tokenizer="o200k_base"):
    return len(official(tokenizer).encode_ordinary(text))


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("scripts"), samples.SHOP | SCRIPTS)
    repo.eat()
    return repo


@pytest.fixture(scope="module")
def estate(repo):
    return repo.open()


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    query=st.lists(st.sampled_from(WORDS) | st.text(st.characters(), max_size=8), max_size=4).map(" ".join),
    tokens=st.integers(-1, 300) | st.integers(900, 1100) | st.integers(0, 10**6),
    options=st.fixed_dictionaries({
        "level": st.sampled_from([None, None, "map", "structure", "source"]),
        "tokenizer": st.sampled_from(["o200k_base", "cl100k_base"]),
        "format": st.sampled_from(["text", "json"]),
        "focus": st.sampled_from([None, None, None, "Cart", "src/shop/", "wide", "intl/big.py"]),
        "pin": st.lists(st.sampled_from(["big.big", "计算税率", "täxRate", "Card", "shop.tax"]), max_size=2),
        "have": st.lists(st.text(ENCODABLE, max_size=9), max_size=1),
        "why": st.booleans(),
    }),
)  # fmt: skip
def test_a_reply_fits_and_states_its_size_or_the_true_minimum_is_given(
    estate, query, tokens, options
):
    try:
        result = estate.explore(query, tokens=tokens, **options)
    except graphy.GraphyError as error:
        assert error.code == "budget-too-small"
        least = int(re.search(r"needs (\d+)", error.message)[1])
        assert least > tokens
        with pytest.raises(graphy.GraphyError):
            estate.explore(query, tokens=least - 1, **options)
        result, tokens = estate.explore(query, tokens=least, **options), least
    assert size(result.text, options["tokenizer"]) == result.tokens <= tokens
    if options["format"] == "json":
        assert json.loads(result.text) == result.to_dict()
    else:
        assert result.text.endswith(f"Used {result.tokens} of {tokens} tokens.\n")
        assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", result.text)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_the_command_prints_exactly_what_was_counted(repo, flags):
    done = repo.run("explore", "计算税率", "rate", "--tokens", "400", *flags, encoding=None)
    stated = re.search(r'(?:Used |"tokens":)(\d+)', text := done.stdout.decode())
    assert "🧾" in text and size(text) == int(stated[1]) <= 400


def test_a_budget_too_small_exits_2_with_the_minimum(repo):
    done = repo.run("explore", "rate", "--tokens", "3")
    assert (done.returncode, done.stdout) == (2, "")
    assert (
        repo.run("explore", "rate", *re.search(r"--tokens \d+", done.stderr)[0].split()).returncode
        == 0
    )
