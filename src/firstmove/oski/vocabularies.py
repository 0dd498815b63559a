"""One lexicon for the whole game, and for each player the part of it that it knows."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from firstmove.jit.compile import Array
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.lineup import OskiPlayer
from firstmove.oski.wordlists import read_word_list


class Seat(NamedTuple):
    player: OskiPlayer
    known: Array  # for each word of the lexicon


def seat_players(
    players: Sequence[OskiPlayer],
    word_list: Path,
    max_word_length: int | None = None,
    own_lists: Mapping[int, Path] | None = None,
    *,
    skip_names: bool = False,
) -> tuple[Lexicon, list[Seat]]:
    """`own_lists` are by the player's index. The openers come from `word_list` alone."""
    own_lists = own_lists or {}
    lexicon = Lexicon.load(
        word_list, max_word_length, list(own_lists.values()), skip_names=skip_names
    )
    listed = {word_list: np.ones(len(lexicon), bool)}
    if own_lists:
        listed = {
            path: _listed(lexicon, path, skip_names) for path in {word_list, *own_lists.values()}
        }
        trie = lexicon.trie
        kept = listed[word_list][trie.openers]
        trie = trie._replace(openers=trie.openers[kept], opener_keys=trie.opener_keys[kept])
        lexicon = replace(lexicon, trie=trie)
    seeds = {player.share_seed for player in players if player.share < 1}
    ranks = {seed: _ranks(lexicon, seed) for seed in seeds}
    seats = []
    for index, player in enumerate(players):
        known = listed[own_lists.get(index, word_list)]
        if player.max_word_length:
            known = known & (lexicon.word_lengths <= player.max_word_length)
        if player.share < 1:
            known = known & (ranks[player.share_seed] < player.share)
        seats.append(Seat(player, known))
    return lexicon, seats


def _listed(lexicon: Lexicon, path: Path, skip_names: bool) -> Array:
    words = set(read_word_list(path, skip_names=skip_names).words)
    return np.array([word in words for word in lexicon.words()])


def _ranks(lexicon: Lexicon, seed: int) -> Array:
    """For each word, a number from 0 to 1 that depends on its text and the seed alone.

    So a larger share includes a smaller one, and a word is known or not whatever the list.
    """
    digests = (hashlib.sha256(f"{seed} {word}".encode()).digest()[:4] for word in lexicon.words())
    ranks: Array = np.frombuffer(b"".join(digests), ">u4") / 2**32
    return ranks
