"""Which words the played ones ban, by number. `OskiRules.banned_by` does the same by name."""

from firstmove.jit.compile import Array, as_index, inline
from firstmove.oski.lexicon import Trie, word_length
from firstmove.oski.rules import BOTH, CONTAINING


@inline
def _contains(trie: Trie, outer: int, inner: int) -> bool:
    begin, length = trie.spelling_from[inner], word_length(trie, inner)
    for offset in range(trie.spelling_from[outer], trie.spelling_from[outer + 1] - length + 1):
        same = 0
        while same < length and trie.spelling[offset + same] == trie.spelling[begin + same]:
            same += 1
        if same == length:
            return True
    return False


@inline
def bans(ban: int, old: int, trie: Trie, word: int) -> bool:
    # One word can be inside another only if its letters are among the other's.
    mine, theirs = trie.letter_sets[as_index(word)], trie.letter_sets[as_index(old)]
    if (mine & theirs != theirs) & (mine & theirs != mine):
        return False
    if word == old or (ban >= CONTAINING and _contains(trie, word, old)):
        return True
    return ban == BOTH and _contains(trie, old, word)


@inline
def is_banned(ban: int, played: Array, trie: Trie, word: int) -> bool:
    for old in played:  # noqa: SIM110 (Numba has no generator expressions)
        if bans(ban, old, trie, word):
            return True
    return False
