"""The pre-war chits in plain Python, from the published text. Shares nothing with the rulebook."""

from itertools import combinations

ALLIED = [f"A{number}" for number in range(1, 11)]
CENTRAL = [f"C{number}" for number in range(1, 11)]
NAVAL = {"C2", "C3", "C4"}
BANS = frozenset(
    frozenset(pair.split("+"))
    for pair in ("A5+A6", "A5+A7", "A6+A7", "C2+C3", "C2+C4", "C3+C4", "C2+C7", "C5+C10", "C6+C10", "C7+C10")
)
# The chit that cancels, and its victim.
CANCELS = frozenset(
    {("C7", "A5"), ("C7", "A6"), ("A7", "C7"), ("C10", "A5"), ("C10", "A6"), ("C10", "A7"), ("C10", "A10")}
)


def plays(chits, bans=BANS):
    return [frozenset(some) for size in (1, 2) for some in combinations(chits, size) if frozenset(some) not in bans]


def setups(bans=BANS):
    return [allied | central for allied in plays(ALLIED, bans) for central in plays(CENTRAL, bans)]


def in_effect(played, cancels=CANCELS):
    return played - {victim for chit, victim in cancels if chit in played}


def endings(standing, cancels=CANCELS):
    """What can be left when the chits that still stand cancel one at a time, in every order."""
    victims = [victim for chit, victim in cancels if {chit, victim} <= standing]
    return {end for victim in victims for end in endings(standing - {victim}, cancels)} or {standing}


def hands_with_no_pair(chits, bans=BANS):
    return [hand for hand in combinations(chits, 3) if len(plays(hand, bans)) == 3]


def counts(bans=BANS, cancels=CANCELS):
    """The value of each claim that counts, by its id."""
    every = setups(bans)
    left = [in_effect(played, cancels) for played in every]
    fisher = [played for played, kept in zip(every, left, strict=True) if "A7" in played - kept]
    return {
        "allied-plays": len(plays(ALLIED, bans)),
        "central-plays": len(plays(CENTRAL, bans)),
        "setups": len(every),
        "setups-with-cancellation": sum(played != kept for played, kept in zip(every, left, strict=True)),
        "distinct-results": len(set(left)),
        "setups-with-two-jutlands": sum({"A7", "C2"} <= kept for kept in left),
        "setups-with-a-units-kept-and-removed": sum({"C2", "C5"} <= kept for kept in left),
        "setups-with-two-us-entries": sum("A10" in kept and bool(kept & {"C6", "C10"}) for kept in left),
        "setups-paying-twice": sum({"C3", "C5"} <= kept for kept in left),
        "setups-with-a-useless-jutland-modifier": sum("A7" in kept and bool(kept & {"C3", "C4"}) for kept in left),
        "setups-with-a-cancelled-fisher": len(fisher),
        "setups-with-a-cancelled-fisher-modified": sum(bool(played & NAVAL) for played in fisher),
        "allied-hands-with-no-pair": len(hands_with_no_pair(ALLIED, bans)),
        "central-hands-with-no-pair": len(hands_with_no_pair(CENTRAL, bans)),
    }


def bef_arrivals(kept):
    """The chits in effect that say how the BEF arrives."""
    return kept & {"A5", "A6", "A7", "C7", "C10"}
