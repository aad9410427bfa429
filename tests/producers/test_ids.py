import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from graphy_producers import ids

NAMES = st.text(
    st.sampled_from("aZ_09.~%/:@+#$- é数🙂\n") | st.characters(), min_size=1, max_size=8
)
CORPORA = st.builds(ids.corpus, NAMES, st.just("") | NAMES, st.sampled_from(["", "npm"]))
SYMBOLS = st.builds(
    ids.Symbol,
    CORPORA,
    st.sampled_from(["module", "class", "func"]),
    st.lists(NAMES, min_size=1, max_size=4).map(tuple),
)


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(SYMBOLS)
def test_an_id_parses_back_and_is_one_word(symbol):
    id = ids.format_id(symbol)
    assert ids.parse_id(id) == symbol
    assert id.split() == [id]
    assert id.count("://") == 1


@pytest.mark.parametrize("text", ["", "shop.cart", "shop://", "shop://func", "://func/a"])
def test_other_text_is_not_an_id(text):
    with pytest.raises(ValueError, match="not an id"):
        ids.parse_id(text)
