"""Adds to a trie the nodes that stand for a letter not yet chosen.

After its lettered children, each node has one more, for a gap: the merger of all the others. So a
walk across an empty cell takes one step where it would take one for each letter. Once only one
letter can fill the gap, the merged node is a copy of a plain one, and shares its children.
"""

import numpy as np

from firstmove.basics.errors import UserError
from firstmove.jit.bits import NONE, Bits, has, lowest, rank, size, without_lowest
from firstmove.jit.compile import Array, as_int, inline, kernel

NO_WORD = -1

# The copy holds that letter in the top bits of its `children`, and a walk passes it on from there.
LETTER_SHIFT = np.uint32(26)
CHILDREN_MASK = np.uint32((1 << 26) - 1)

# A merged node may spell several words. Its `word` is then where they begin in the list of matches,
# plus the number of words, which tells it from a word's number.
MATCH = np.dtype([("word", np.uint32), ("letter", np.uint16), ("is_last", np.uint16)])
MEMBER = np.dtype([("node", np.uint32), ("letter", np.uint32)])


def with_gaps(plain: Array, words: int) -> tuple[Array, Array]:
    """The nodes and the matches, from a trie with an unused node after each set of children."""
    for room in (4 * len(plain), 16 * len(plain), 64 * len(plain)):
        room = min(room + 64 * 64, int(CHILDREN_MASK))
        if len(plain) > room:
            break
        nodes, matches = np.zeros(room, plain.dtype), np.zeros(room, MATCH)
        nodes[: len(plain)] = plain
        spans, members = np.zeros((room, 2), np.int32), np.empty(room, MEMBER)
        used, matched = _merge(nodes, len(plain), words, matches, spans, members)
        if used:
            return nodes[:used].copy(), matches[:matched].copy()
    raise UserError("This word list is too large to compile. Set a lower max_word_length.")


@kernel
def _merge(
    nodes: Array, plain: int, words: int, matches: Array, spans: Array, members: Array
) -> tuple[int, int]:
    """The nodes and matches used, or zeros for want of room. A span is a range of `members`."""
    listed = _list_children(nodes[:plain], spans, members)
    node, used, matched = 0, plain, 0
    while node < used:
        merging, merged = members[spans[node, 0] : spans[node, 1]], nodes[node]
        if len(merging) == 1:
            nodes[node] = nodes[merging[0]["node"]]
            merged["children"] |= merging[0]["letter"] << LETTER_SHIFT
        elif len(merging):
            if max(used, listed) + 64 * len(merging) > len(nodes):
                return 0, 0
            letters, count = _unite(nodes, merging, matches[matched:])
            merged["letters"], merged["children"] = letters, used
            merged["word"] = words + matched if count else NO_WORD
            matched += count
            while letters:
                letter, letters, spans[used, 0] = lowest(letters), without_lowest(letters), listed
                listed += _follow(nodes, merging, letter, members[listed:])
                spans[used, 1] = listed
                used += 1
        node += 1
    return used, matched


@inline
def _list_children(nodes: Array, spans: Array, members: Array) -> int:
    """Make each gap's members the children beside it."""
    listed = 0
    for parent in nodes:
        child, letters = as_int(parent["children"]), parent["letters"]
        if letters:
            gap = child + size(letters)
            spans[gap, 0], spans[gap, 1] = listed, listed + size(letters)
        while letters:
            members[listed]["node"], members[listed]["letter"] = child, lowest(letters)
            child, letters, listed = child + 1, without_lowest(letters), listed + 1
    return listed


@inline
def _unite(nodes: Array, merging: Array, matches: Array) -> tuple[Bits, int]:
    """The letters that follow any of these members, and how many words they add to `matches`."""
    letters, count = NONE, 0
    for member in merging:
        node = nodes[member["node"]]
        letters |= node["letters"]
        if node["word"] != NO_WORD:
            matches[count]["word"], matches[count]["letter"] = node["word"], member["letter"]
            count += 1
    if count:
        matches[count - 1]["is_last"] = True
    return letters, count


@inline
def _follow(nodes: Array, merging: Array, letter: int, followers: Array) -> int:
    """List where a letter leads from each member that it can follow."""
    count = 0
    for member in merging:
        node = nodes[member["node"]]
        if has(node["letters"], letter):
            followers[count]["node"] = node["children"] + rank(node["letters"], letter)
            followers[count]["letter"] = member["letter"]
            count += 1
    return count
