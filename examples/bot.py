"""A bot for any game: it tries each move, plays on at random, and takes the one that wins most."""

import firstmove


def choose(game, position, rng, playouts=5):  # further keys of the config arrive by name
    seat = game.turn(position)

    def wins(move):
        ends = (played_out(game, game.play(position, move), rng) for _ in range(playouts))
        return sum(scores[seat] == max(scores) for scores in ends if scores)

    moves = list(game.moves(position))
    rng.shuffle(moves)
    return max(moves, key=wins)


def played_out(game, position, rng, plies=200):
    while game.scores(position) is None and (plies := plies - 1):
        moves = game.moves(position)
        is_weighted = game.turn(position) == firstmove.CHANCE and isinstance(moves, dict)
        weights = list(moves.values()) if is_weighted else None
        position = game.play(position, rng.choices(list(moves), weights)[0])
    return game.scores(position)
