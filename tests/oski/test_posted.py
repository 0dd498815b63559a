import pytest

from firstmove.basics.errors import UserError
from firstmove.oski.posted import posted_words


@pytest.mark.parametrize(
    "text",
    [
        "saw wasp off",
        "SAW, WASP; OFF.",
        "# Friday\n1. saw\n2. wasp (4)\n3) off +3  # a blunder",
        "- saw\n- wasp\n- off",
        "saw -> wasp → off",
        "Opener: saw\nPlayer 1: wasp\nPlayer 2: off 4-3",
        'ply,player,word\n0,,saw\n1,Ann,"wasp"\n2,Bo,off\n',
        "```\n“saw” “wasp” “off”\n```",
    ],
)
def test_games_as_people_post_them(text):
    assert [word.upper() for word in posted_words(text)] == ["SAW", "WASP", "OFF"]


@pytest.mark.parametrize(("text", "cause"), [("saw w4sp", "'W4SP' is not"), ("# none", "no words")])
def test_what_is_not_a_word_is_never_dropped(text, cause):
    with pytest.raises(UserError, match=cause):
        posted_words(text)
