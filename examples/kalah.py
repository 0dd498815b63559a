import firstmove


class Kalah(firstmove.Game):
    """Sow a pit's seeds. End in your store to go again, or in an empty pit of yours to capture."""

    pits: int = 6
    seeds: int = 4

    def start(self):
        side = (self.seeds,) * self.pits + (0,)  # the pits, and then the store
        return side, side, 0  # the mover's side, the other side, and the seat

    def turn(self, position):
        return position[2]

    def moves(self, position):
        return [pit for pit in range(self.pits) if position[0][pit]]

    def play(self, position, pit):
        mine, theirs, seat = position
        ring, store = [*mine, *theirs[:-1]], self.pits  # sowing skips the other side's store
        hand, ring[pit] = ring[pit], 0
        for _ in range(hand):
            pit = (pit + 1) % len(ring)
            ring[pit] += 1
        opposite = 2 * store - pit
        if pit < store and ring[pit] == 1 and ring[opposite]:
            ring[store] += 1 + ring[opposite]
            ring[pit] = ring[opposite] = 0
        mine, theirs = tuple(ring[: store + 1]), (*ring[store + 1 :], theirs[-1])
        return (mine, theirs, seat) if pit == store else (theirs, mine, 1 - seat)

    def scores(self, position):
        mine, theirs, seat = position
        if any(mine[:-1]) and any(theirs[:-1]):
            return None  # once a side is bare, each keeps the seeds on its own
        return (sum(theirs), sum(mine)) if seat else (sum(mine), sum(theirs))
