"""The compiled executor against the same games written by hand in plain Python.

Both sides of each case have to give the same answer. The executor's times include compiling the rulebook, but not
reading it.
"""

import sys
from collections import Counter
from functools import cache, partial
from hashlib import sha256
from itertools import product
from pprint import pformat
from random import Random

from measuring import print_heading, print_row, serve, timed

from ruleproof.executor.game import Game

PIG = """
format: 1
title: Pig, to 50
state:
  "score[0..1]": 0..60 = 0
  turn: 0..1 = 0
  pot: 0..60 = 0
actions:
  roll:
    roll: {die: d6}
    do: |
      if die == 1:
          pot = 0
          turn = 1 - turn
      else:
          pot += die
  hold:
    when: pot > 0
    do: |
      score[turn] += pot
      pot = 0
      turn = 1 - turn
end: score[turn] + pot >= 50
"""

MARCH = """
format: 1
title: Armies on a grid of 100 spaces
sets: {Space: 0..99}
board: {spaces: Space, borders: BORDERS}
state:
  "men[Space]": {type: 0..40, start: camp}
  day: 0..50 = 0
tables:
  camp[Space]: {rows: {0..9: 2, 90..99: 2}, default: 0}
actions:
  march:
    pick: {here: Space, there: Space}
    when: men[here] > 0 and adjacent(here, there) and men[there] < 3
    do: |
      men[here] -= 1
      men[there] += 1
      day += 1
end: day == 50
"""
BORDERS = [[n, n + 1] for n in range(100) if n % 10 < 9] + [[n, n + 10] for n in range(90)]

BATTLE = """
format: 1
title: Three dice against two, 30 armies a side
state: {attackers: 0..30 = 30, defenders: 0..30 = 30}
actions:
  attack:
    roll: {a1: d6, a2: d6, a3: d6, d1: d6, d2: d6}
    do: |
      n = min(3, attackers)
      m = min(2, defenders)
      b = a2 if n > 1 else 0
      c = a3 if n > 2 else 0
      e = d2 if m > 1 else 0
      best = max(a1, b, c)
      if best > max(d1, e):
          defenders -= 1
      else:
          attackers -= 1
      if n > 1 and m > 1:
          if a1 + b + c - best - min(a1, b, c) > min(d1, e):
              defenders -= 1
          else:
              attackers -= 1
end: attackers == 0 or defenders == 0
"""


def random_games(rulebook, games):
    """How often each final state came up."""
    game, random, finals = Game(rulebook, {}), Random(0), Counter()
    for _ in range(games):
        state = game.start
        while options := game.legal_actions(state):
            state = game.settle(game.unsettled_sample(state, random.choice(options), random)[0])
        finals[state] += 1
    return finals


def pig_by_hand(games):
    random, finals = Random(0), Counter()
    for _ in range(games):
        score, turn, pot = [0, 0], 0, 0
        while score[turn] + pot < 50:
            if random.choice(("roll", "hold") if pot else ("roll",)) == "hold":
                score[turn] += pot
                turn, pot = 1 - turn, 0
            elif (die := random.randrange(6) + 1) == 1:
                turn, pot = 1 - turn, 0
            else:
                pot += die
        finals[*score, turn, pot] += 1
    return finals


def march_by_hand(games):
    around = [sorted(a + b - space for a, b in BORDERS if space in (a, b)) for space in range(100)]
    random, finals = Random(0), Counter()
    for _ in range(games):
        men = [2] * 10 + [0] * 80 + [2] * 10
        for _ in range(50):
            moves = [(here, there) for here in range(100) if men[here] for there in around[here] if men[there] < 3]
            here, there = random.choice(moves)
            men[here] -= 1
            men[there] += 1
        finals[*men, 50] += 1
    return finals


def all_chances(rulebook):
    """For each state that play can reach, the weight of each next state."""
    game = Game(rulebook, {})

    def step(state):
        options = game.legal_actions(state)
        return {after: weight for option in options for after, weight, _ in game.chance_outcomes(state, option)}

    return explored(game.start, step)


def explored(start, step):
    graph, pending = {}, [start]
    while pending:
        if (state := pending.pop()) not in graph:
            graph[state] = step(state)
            pending += graph[state]
    return graph


def battle_by_hand():
    @cache
    def losses(n, m):
        found = Counter()
        for dice in product(range(1, 7), repeat=n + m):
            duels = list(zip(sorted(dice[:n], reverse=True), sorted(dice[n:], reverse=True), strict=False))
            won = sum(mine > theirs for mine, theirs in duels)
            found[len(duels) - won, won] += 6 ** (5 - n - m)
        return found

    def step(state):
        attackers, defenders = state
        if not attackers or not defenders:
            return {}
        results = losses(min(3, attackers), min(2, defenders))
        return {(attackers - mine, defenders - theirs): weight for (mine, theirs), weight in results.items()}

    return explored((30, 30), step)


def fingerprint(answer):
    """Short enough to pass between processes, and the same whatever the order of the entries."""
    return sha256(pformat(dict(answer)).encode()).hexdigest()


CASES = [
    ("Pig, 5,000 random games", PIG, random_games, pig_by_hand, [5000]),
    ("Marching on 100 spaces, 500 random games", MARCH, random_games, march_by_hand, [500]),
    ("Every chance of a 30-against-30 battle", BATTLE, all_chances, battle_by_hand, []),
]


def by_executor(case):
    from ruleproof.formats.load import load_text

    _, text, play, _, arguments = CASES[case]
    return partial(play, load_text(text.replace("BORDERS", str(BORDERS))), *arguments)


def by_hand(case):
    *_, play, arguments = CASES[case]
    return partial(play, *arguments)


def main():
    serve({"executor": by_executor, "hand": by_hand}, brief=fingerprint)
    print_heading("The executor against plain Python", "case", "executor", "by hand", "times slower")
    agreed = True
    for case, (name, *_) in enumerate(CASES):
        ours, theirs = timed("executor", case), timed("hand", case)
        agreed &= (same := ours.answer == theirs.answer)
        print_row(name, ours, theirs, f"{ours.seconds / theirs.seconds:.1f}" if same else "THE ANSWERS DIFFER")
    return not agreed


if __name__ == "__main__":
    sys.exit(main())
