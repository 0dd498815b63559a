"""Random small games with hidden moves, and best responses by trying every pure strategy."""

import itertools
from fractions import Fraction

import numpy as np

from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.hidden.mixed import MixedStrategy
from firstmove.hidden.tree import NO_CHOICE, OVER, GameTree


def random_tree(rng, seats=2, depth=4):
    """A seat sees only a random signal and its own past, so a situation spans several depths."""
    nodes = [(0, (NO_CHOICE,) * seats, 1)]  # each one's depth, the seats' latest choices, weight
    movers, labels, children_from, child_counts, scores = [], [], [], [], []
    situations, situation_nodes, choices_from = {}, [], [0]
    for node, (level, latest, _) in enumerate(nodes):
        is_over = level == depth or (level > 1 and rng.random() < 0.2)
        mover = OVER if is_over else rng.choice([*range(seats), CHANCE_SEAT])
        if mover == OVER:
            label, children = len(scores), []
            scores.append([rng.randint(-9, 9) for _ in range(seats)])
        elif mover == CHANCE_SEAT:
            label = 0
            children = [(level + 1, latest, rng.randint(1, 7)) for _ in range(rng.randint(1, 3))]
        else:
            known = (mover, latest[mover], rng.random() < 0.2)
            if known not in situations:
                situations[known] = len(situations)
                situation_nodes.append(node)
                choices_from.append(choices_from[-1] + rng.choice([1, 2, 2, 2, 3]))
            label = situations[known]
            children = [
                (level + 1, (*latest[:mover], choice, *latest[mover + 1 :]), 1)
                for choice in range(choices_from[label], choices_from[label + 1])
            ]
        movers.append(mover)
        labels.append(label)
        children_from.append(len(nodes) if children else 0)
        child_counts.append(len(children))
        nodes += children
    return GameTree(
        seats,
        movers=np.array(movers, np.int8),
        children_from=np.array(children_from, np.int32),
        child_counts=np.array(child_counts, np.int32),
        weights=np.array([weight for *_, weight in nodes], np.uint32),
        labels=np.array(labels, np.int32),
        scores=np.array(scores, np.int64),
        situation_seats=np.array([seat for seat, *_ in situations], np.int8),
        situation_after=np.array([after for _, after, _ in situations], np.int32),
        situation_nodes=np.array(situation_nodes, np.int32),
        choices_from=np.array(choices_from, np.int32),
    )


def choices_in(tree, situation):
    return range(tree.choices_from[situation], tree.choices_from[situation + 1])


def random_strategy(rng, tree, largest=5):
    """Some moves are never made."""
    weights = [rng.choice([0, rng.randint(1, largest)]) for _ in range(tree.choices)]
    for situation in range(tree.situations):
        weights[rng.choice(choices_in(tree, situation))] = rng.randint(1, largest)
    return MixedStrategy(np.array(weights, np.int64 if largest < 2**63 else object))


def branches(tree, strategy, node):
    """Each child of a node, with its chance."""
    first = int(tree.children_from[node])
    children = range(first, first + int(tree.child_counts[node]))
    if tree.movers[node] == CHANCE_SEAT:
        weights = [int(tree.weights[child]) for child in children]
    else:
        weights = [int(strategy.weights[choice]) for choice in choices_in(tree, tree.labels[node])]
    return [
        (child, Fraction(weight, sum(weights)))
        for child, weight in zip(children, weights, strict=True)
    ]


def plain_mean(tree, payoffs, strategy, node=0):
    """First's mean payoff from a node on."""
    if tree.movers[node] == OVER:
        return Fraction(int(payoffs.by_ending[tree.labels[node]]), payoffs.out_of)
    return sum(
        chance * plain_mean(tree, payoffs, strategy, child)
        for child, chance in branches(tree, strategy, node)
        if chance
    )


def keeping_to(tree, strategy, choices):
    """The strategy, with each of these choices made for certain in its situation."""
    weights = strategy.weights.copy()
    for situation in range(tree.situations):
        own = choices_in(tree, situation)
        if set(own) & set(choices):
            weights[own] = [int(choice in choices) for choice in own]
    return MixedStrategy(weights)


def pure_strategies(tree, seat):
    own = np.flatnonzero(tree.situation_seats == seat)
    return itertools.product(*(choices_in(tree, situation) for situation in own))


def plain_response(tree, payoffs, strategy, seat):
    """What first gets when a seat plays the best of all its pure strategies."""
    values = [
        plain_mean(tree, payoffs, keeping_to(tree, strategy, choices))
        for choices in pure_strategies(tree, seat)
    ]
    return max(values) if seat == 0 else min(values)
