"""Kinds of fault that designers have reported in their own games, each as `check` shows it."""

import pytest
from file_helpers import bare, book
from triplea_helpers import TWO_OF_ONE, attachment, canal, game, land, rule, trigger

from ruleproof.queries.check.run import check

WALL = land("Ford", ("isImpassable", "true"))
FILES = {
    "a border listed from one side only": ("Space,Neighbours\nA,B;C\nB,A;C\nC,B\n", "one-way", "C does not list A"),
    "a canal with one end": (game(canal("East Sea")), "canal", "Cut"),
    "starting money that differs from production": (game(money=7), "income", "7"),
    "one flag set both true and false": (
        game(attachment("Unit", "unitAttachment", "foot", ("isAir", "true"), ("isAir", "false"))),
        "conflict",
        "isAir",
    ),
    "a condition that needs 2 of a list of 1": (
        game(rule("held", TWO_OF_ONE), trigger("reward", ("conditions", "held"))),
        "dead-rule",
        "reward can never fire",
    ),
    "a range typed 35-26": ("Roll,Result\n1-24,a\n35-26,b\n27-40,c\n", "dead-row", "35..26"),
    "17 rows rolled with a d10": ("d10,Result\n" + "".join(f"{n},r{n}\n" for n in range(1, 18)), "dead-row", "d10"),
    "a victory space walled off": (game(WALL), "isolated", "Keep"),
}
RULEBOOKS = {
    "a step that forbids what its prerequisite grants": (
        """
        state: {sworn: bool = false, outlaw: bool = true, crowned: bool = false}
        actions:
          swear: {when: not sworn, do: [sworn = true, outlaw = false]}
          crown: {when: sworn and outlaw, do: crowned = true}
          rest: {do: pass}
        """,
        "dead-rule",
        "crown",
    ),
    "a compulsory choice with no target": (
        """
        sets: {Unit: [Foot, Horse]}
        state: {"alive[Unit]": bool = true, owed: 0..3 = 3}
        actions:
          sacrifice: {pick: {u: Unit}, when: "alive[u]", do: ["alive[u] = false", owed -= 1]}
        end: owed == 0
        """,
        "stuck",
        "",
    ),
    "cards that repeat one another for ever": (
        """
        state: {card: {type: [Echo, Mirror, Blank], start: Blank}}
        actions:
          play: {do: card = Echo}
        triggers:
          echo: {when: card == Echo, do: card = Mirror}
          mirror: {when: card == Mirror, do: card = Echo}
        """,
        "endless",
        "mirror",
    ),
}


def shows(rulebook, code, words):
    return any(each.code == code and words in each.message for each in check(rulebook, timeout=300).findings)


@pytest.mark.parametrize("fault", FILES)
def test_a_fault_in_a_file_is_found(tmp_path, fault):
    contents, code, words = FILES[fault]
    assert shows(bare(tmp_path, "file.txt", contents), code, words)


@pytest.mark.parametrize("fault", RULEBOOKS)
def test_a_fault_in_play_is_found(tmp_path, fault):
    text, code, words = RULEBOOKS[fault]
    assert shows(book(tmp_path, text), code, words)


@pytest.mark.parametrize(("more", "verdict"), [("", "fails"), ("C,D\n", "holds"), ("C,D\nA,D\n", "fails")])
def test_a_missing_or_extra_border_fails_a_claim(tmp_path, more, verdict):
    text = "board: {file: a.csv}\nclaims: {march: {always: 'distance(A, D) == 2'}}"
    rulebook = book(tmp_path, text, a_csv="from,to\nA,B\nA,C\nB,E\nE,D\n" + more)
    assert check(rulebook, timeout=300).claims[0].verdict == verdict
