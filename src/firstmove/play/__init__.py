"""Games for a person to play on a page, a move at a time.

A `position.Position` is any game as far as it has gone. An `opponents.Opponent` answers the
person's moves: either the `computer`, or a proof from `challenges`. `drawing` and `sentences` show
the position, `move_values` tells what each move is worth and costs in the terms of the game's
`aims`, and `notation` keeps it in an address.

A game with a `view` must keep its secrets, so it has no address and no move values. `deals` holds
it on the server, `hidden_opponent` answers the person, and `deal_text` tells what they may know.
"""
