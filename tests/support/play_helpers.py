"""Play by the plain referee alone, for the compiled executor and the searches to be checked against."""

from collections import defaultdict
from fractions import Fraction
from itertools import product

from ruleproof.executor.game import Game
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.referee import Referee
from ruleproof.model.rules import each_binding
from ruleproof.model.undefined import Fault, Halted
from ruleproof.model.witness import Move


def state_of(rulebook, situation):
    return tuple(situation[cell] for state in rulebook.state.values() for cell in state.variable.cells())


def or_fault(step, *arguments):
    try:
        return step(*arguments)
    except Halted as halted:
        return halted.fault


def plain_setups(rulebook):
    """Each set-up that breaks no rule, with the faults of its `require` rules."""
    referee, cells = Referee(rulebook), dict(rulebook.setup_cells())
    for values in product(*(variable.domain for variable in cells.values())):
        setup = dict(zip(cells, values, strict=True))
        drawn = all(
            dice.draw in (None, sum(map(bool, map(setup.get, dice.cells())))) for dice in rulebook.dice.values()
        )
        broken, faults = referee.judge(setup)
        if drawn and not broken:
            yield setup, [halted.fault for halted in faults]


def plain_options(rulebook, situation):
    """Each action and pick that is legal or faults, with who decides and the fault."""
    referee = Referee(rulebook)
    for action in () if referee.ended(situation) else rulebook.actions.values():
        for pick in each_binding(action.pick):
            allowed = or_fault(referee.allows, situation, action, pick)
            if isinstance(allowed, Fault):
                yield action.id, tuple(pick.values()), None, allowed
            elif allowed:
                by = action.by and Interpreter(rulebook, situation).value(action.by, pick)
                yield action.id, tuple(pick.values()), by, None


def plain_moves(rulebook, situation, option):
    """Each roll of an option as a move, with its chance. A roll stops short where its weights are a fault."""
    referee, action = Referee(rulebook), rulebook.actions[option[0]]
    pick = dict(zip(action.pick, option[1], strict=True))

    def extend(rolled, chance):
        rest = () if option[3] else action.rolls[len(rolled) :]
        faces = rest and or_fault(referee.faces, situation, action, rest[0], pick | rolled)
        if not isinstance(faces, dict):
            yield Move(action.id, pick, rolled), chance
            return
        for face, part in faces.items():
            yield from extend(rolled | {rest[0].name: face}, chance * part)

    return extend({}, Fraction(1))


def plain_result(rulebook, situation, move):
    played = or_fault(Referee(rulebook).play, situation, move)
    return played if isinstance(played, Fault) else played[0]


def plain_graph(rulebook):
    """By brute force: {situation: (fewest moves, next situations, whether a step faults)}, {fault: fewest moves}."""
    referee, graph, faults, level = Referee(rulebook), {}, {}, {}
    for setup, undefined in plain_setups(rulebook):
        for result in undefined or [or_fault(referee.start, setup)]:
            if isinstance(result, Fault):
                faults[result] = 0
            else:
                level[frozen(result)] = result
    depth = 0
    while level:
        following = {}
        for key, situation in level.items():
            options = plain_options(rulebook, situation)
            moves = [move for option in options for move, _ in plain_moves(rulebook, situation, option)]
            results = [plain_result(rulebook, situation, move) for move in moves]
            halts = [result for result in results if isinstance(result, Fault)]
            after = {frozen(result): result for result in results if not isinstance(result, Fault)}
            faults = dict.fromkeys(halts, depth + 1) | faults
            graph[key] = depth, set(after), bool(halts)
            following |= after
        level, depth = {key: each for key, each in following.items() if key not in graph}, depth + 1
    return graph, faults


def frozen(situation):
    return frozenset(situation.items())


def spelt(result):
    """So that true differs from 1."""
    return result if isinstance(result, Fault) else tuple((type(value), value) for value in result)


def assert_same_step(rulebook, game, state, situation, move):
    """Gives what the referee says that the move leads to."""
    expected = plain_result(rulebook, situation, move)
    wanted = expected if isinstance(expected, Fault) else state_of(rulebook, expected)
    assert spelt(game.apply(state, move)) == spelt(wanted), move
    return expected


def assert_same_chances(rulebook, game, state, situation, option):
    expected = defaultdict(Fraction)
    for move, chance in plain_moves(rulebook, situation, option):
        result = plain_result(rulebook, situation, move)
        expected[spelt(result if isinstance(result, Fault) else state_of(rulebook, result))] += chance
    outcomes = game.chance_outcomes(state, option)
    total = sum(weight for _, weight, _ in outcomes)
    assert [(spelt(result), Fraction(weight, total)) for result, weight, _ in outcomes] == list(expected.items())
    for result, _, faces in outcomes:
        assert game.apply(state, game.move(option, faces)) == result


def assert_same_random_play(rulebook, setup, random, most_moves, every_roll=True):
    """Plays one game at random on the executor and the referee side by side. Gives the number of moves."""
    game, situation = Game(rulebook, setup), or_fault(Referee(rulebook).start, setup)
    state = game.start
    assert spelt(state) == spelt(situation if isinstance(situation, Fault) else state_of(rulebook, situation))
    for count in range(most_moves):
        if isinstance(state, Fault):
            return count
        options = game.legal_actions(state)
        assert options == list(plain_options(rulebook, situation))
        assert game.ended(state) == Referee(rulebook).ended(situation)
        if not options:
            return count
        option = random.choice(options)
        if every_roll:
            assert_same_chances(rulebook, game, state, situation, option)
        result, faces = game.unsettled_sample(state, option, random)
        situation = assert_same_step(rulebook, game, state, situation, game.move(option, faces))
        assert game.settle(result) == game.apply(state, game.move(option, faces))
        state = game.settle(result)
    return most_moves
