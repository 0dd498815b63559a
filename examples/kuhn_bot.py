"""A bot for Kuhn poker. It gets its view in place of the position."""


def choose(game, view, rng, bluffs=0.25):
    card, _ = view
    if "call" in game.moves(view):
        return "fold" if card == "jack" else "call"
    if card == "jack":
        return "bet" if rng.random() < bluffs else "check"
    return "bet" if card == "king" else "check"
