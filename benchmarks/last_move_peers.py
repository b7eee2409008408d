"""The last move as hand-written CP-SAT and clingo models. Prints the best score, and whether it is proved.

Usage: last_move_peers.py cpsat|clingo SEED ARMIES SECONDS
"""

import json
import os
import sys

from last_move_positions import ME, RIVALS, Position, position

CORES = os.cpu_count() or 1

PROGRAM = """
border(B, A) :- border(A, B).
take(S) :- home(S).
{ take(B) } :- take(A), border(A, B).
:- #count { S : take(S) } > armies.

mine(S) :- take(S).
mine(S) :- owner(S, me).
present(A) :- area(S, A), mine(S).
matched(A) :- worth(A, _), rival(P),
    #sum { 1, S, mine : area(S, A), mine(S); -1, S, theirs : area(S, A), owner(S, P), not take(S) } <= 0.
control(A) :- worth(A, _), mine(S) : area(S, A).
dominant(A) :- worth(A, _), #count { S : area(S, A), mine(S) } >= 3, not matched(A).
dominant(A) :- control(A).

#maximize {
    W, A, 1 : present(A), worth(A, W); W, A, 2 : dominant(A), worth(A, W); W, A, 3 : control(A), worth(A, W);
    V, S, 0 : mine(S), value(S, V)
}.
"""


def with_clingo(at: Position, armies: int, seconds: float) -> tuple[int | None, bool]:
    """Recursive reachability: a space may be chosen only next to one that is taken."""
    import clingo

    facts = [
        f"home({at.home}).",
        *(f"rival({rival})." for rival in RIVALS),
        *(f"border({a}, {b})." for a, b in at.world.borders),
        *(
            f"{name}({key}, {value})."
            for name, table in {"area": at.world.area, "owner": at.owner, "value": at.value, "worth": at.worth}.items()
            for key, value in table.items()
        ),
    ]
    control = clingo.Control(["--const", f"armies={armies}", f"--parallel-mode={CORES}"])
    control.add(PROGRAM + "\n".join(facts).lower())
    control.ground()
    scores = []
    with control.solve(on_model=lambda model: scores.append(-model.cost[0]), async_=True) as search:
        finished = search.wait(seconds)
        search.cancel()
    return max(scores, default=None), finished


def with_cpsat(at: Position, armies: int, seconds: float) -> tuple[int | None, bool]:
    """Single-commodity flow: the home land sends one unit to each other taken space."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    take = {space: model.new_bool_var(space) for space in at.world.spaces}
    model.add(take[at.home] == 1)
    model.add(sum(take.values()) <= armies)
    kept = dict.fromkeys(take, 0)
    for a, b in at.world.borders:
        for start, end in [(a, b), (b, a)]:
            flow = model.new_int_var(0, armies - 1, "")
            model.add(flow <= (armies - 1) * take[start])
            model.add(flow <= (armies - 1) * take[end])
            kept[start] -= flow
            kept[end] += flow
    for space in take.keys() - {at.home}:
        model.add(kept[space] == take[space])
    mine = {space: 1 if at.owner.get(space) == ME else take[space] for space in take}
    areas = sum(worth * _level(model, at, area, take, mine) for area, worth in at.worth.items())
    model.maximize(areas + sum(value * mine[space] for space, value in at.value.items()))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model)
    found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return round(solver.objective_value) if found else None, status == cp_model.OPTIMAL


def _level(model, at: Position, area: str, take, mine):
    lands = at.lands_of(area)
    held = sum(mine[land] for land in lands)
    present, dominant, control = (model.new_bool_var("") for _ in range(3))
    model.add(held >= present)
    model.add(held >= min(3, len(lands)) * dominant)
    model.add(held >= len(lands) * control)
    for rival in RIVALS:
        model.add(held > sum(1 - take[land] for land in lands if at.owner[land] == rival)).only_enforce_if(dominant)
    return present + dominant + control


PEERS = {"cpsat": with_cpsat, "clingo": with_clingo}

if __name__ == "__main__":
    peer, seed, armies, seconds = sys.argv[1:]
    score, proved = PEERS[peer](position(int(seed)), int(armies), float(seconds))
    print(json.dumps({"score": score, "proved": proved}))
