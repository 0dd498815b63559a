"""A word list compiled to a trie. Letters and words are numbered in sorted order."""

import bisect
import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from firstmove.basics.arrays import read_arrays, write_arrays
from firstmove.basics.files import checksum, digest
from firstmove.basics.locations import cache_folder
from firstmove.basics.sources import source_digest
from firstmove.jit.bits import bit
from firstmove.jit.compile import Array, as_index, as_int, inline, kernel
from firstmove.oski.gaps import MATCH, NO_WORD, with_gaps
from firstmove.oski.rules import is_opener
from firstmove.oski.wordlists import read_word_list

# A node's children are consecutive: in the order of their letters, then a gap. Node 0 is the root.
NODE = np.dtype([("letters", np.uint64), ("children", np.uint32), ("word", np.int32)])


class Trie(NamedTuple):
    nodes: Array
    spelling: Array  # the letters of all words, end to end
    spelling_from: Array  # where each word begins
    letter_sets: Array  # the set of letters in each word
    openers: Array
    opener_keys: Array  # a hash of each opener's text: the same in any word list
    matches: Array = np.zeros(0, MATCH)


@dataclass(frozen=True)
class Lexicon:
    alphabet: str
    trie: Trie

    @classmethod
    def from_words(cls, words: Sequence[str], max_word_length: int | None = None) -> Self:
        """Compile words that are sorted and distinct."""
        alphabet = "".join(sorted(set("".join(words))))
        if max_word_length is not None:
            words = [word for word in words if len(word) <= max_word_length]
        spelling = np.searchsorted(_code_points(alphabet), _code_points("".join(words)))
        spelling = spelling.astype(np.uint8)
        spelling_from = np.cumsum([0, *map(len, words)], dtype=np.int64)
        nodes = np.zeros(2 * len(spelling) + 1, NODE)
        used = _grow(spelling, spelling_from, np.empty((len(nodes), 3), np.int32), nodes)
        nodes, matches = with_gaps(nodes[:used], len(words))
        openers = [number for number, word in enumerate(words) if is_opener(word)]
        trie = Trie(
            nodes,
            spelling,
            spelling_from,
            np.bitwise_or.reduceat(np.uint64(1) << spelling, spelling_from[:-1]),
            np.array(openers, np.int64),
            np.array([_text_hash(words[number]) for number in openers], np.uint64),
            matches,
        )
        return cls(alphabet, trie)

    @classmethod
    def load(
        cls,
        path: Path,
        max_word_length: int | None = None,
        also: Sequence[Path] = (),
        *,
        skip_names: bool = False,
    ) -> Self:
        """The lexicon of a file, and of any others, compiled once and kept in the user's cache."""
        files = {checksum(file): file for file in (path, *also)}
        key = digest(sorted(files), max_word_length, skip_names, source_digest(__name__))
        cached = cache_folder("lexicons") / f"{key}.npy"
        if arrays := read_arrays(cached):
            alphabet = "".join(map(chr, arrays.pop("alphabet")))
            return cls(alphabet, Trie(**arrays))
        lists = (read_word_list(file, skip_names=skip_names) for file in files.values())
        words = {word for each in lists for word in each.words}
        lexicon = cls.from_words(sorted(words), max_word_length)
        write_arrays(cached, {"alphabet": _code_points(lexicon.alphabet), **lexicon.trie._asdict()})
        return lexicon

    @property
    def word_lengths(self) -> Array:
        return np.diff(self.trie.spelling_from)

    def word(self, number: int) -> str:
        begin, end = self.trie.spelling_from[number : number + 2]
        return "".join(self.alphabet[letter] for letter in self.trie.spelling[begin:end])

    def words(self) -> list[str]:
        text = _code_points(self.alphabet)[self.trie.spelling].tobytes().decode("utf-32-le")
        return [text[a:b] for a, b in itertools.pairwise(self.trie.spelling_from.tolist())]

    def number(self, word: str) -> int | None:
        number = bisect.bisect_left(range(len(self)), word, key=self.word)
        return number if number < len(self) and self.word(number) == word else None

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.number(word) is not None

    def __len__(self) -> int:
        return len(self.trie.letter_sets)

    def letter_frequencies(self, min_word_length: int, known: Array | bool = True) -> Array:
        """How often each letter occurs in the known words that can be played."""
        playable = np.repeat((self.word_lengths >= min_word_length) & known, self.word_lengths)
        return np.bincount(self.trie.spelling[playable], minlength=len(self.alphabet))


@inline
def word_length(trie: Trie, word: int) -> int:
    length: int = trie.spelling_from[word + 1] - trie.spelling_from[word]
    return length


@inline
def spelt(trie: Trie, entry: int, letter: int) -> tuple[int, int, int]:
    """The first word that a node's `word` stands for, its letter for the gap, and the entry that
    stands for the rest, or 0. `letter` is the trail's, which is right if there is just one word."""
    if entry < len(trie.letter_sets):
        return as_int(entry), as_int(letter), 0
    match = trie.matches[as_index(entry - len(trie.letter_sets))]
    return as_int(match["word"]), as_int(match["letter"]), 0 if match["is_last"] else entry + 1


def _code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _text_hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])


@kernel
def _grow(spelling: Array, spelling_from: Array, spans: Array, nodes: Array) -> int:
    """Build the trie breadth first. A node's span is its range of words, and its depth."""
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, len(spelling_from) - 1, 0
    node, used = 0, 1
    while node < used:
        word, end, depth = spans[node, 0], spans[node, 1], spans[node, 2]
        nodes[node]["word"], nodes[node]["children"] = NO_WORD, used
        if word < end and spelling_from[word + 1] - spelling_from[word] == depth:
            nodes[node]["word"] = word
            word += 1
        while word < end:
            first, letter = word, spelling[spelling_from[word] + depth]
            while word < end and spelling[spelling_from[word] + depth] == letter:
                word += 1
            nodes[node]["letters"] |= bit(letter)
            spans[used, 0], spans[used, 1], spans[used, 2] = first, word, depth + 1
            used += 1
        if nodes[node]["letters"]:
            spans[used, 0] = spans[used, 1] = 0  # for the gap
            used += 1
        node += 1
    return used
