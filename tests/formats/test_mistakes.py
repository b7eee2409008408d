"""A mistake gets its line, the words at fault, the cause and the likely mend."""

from textwrap import dedent

import pytest

import ruleproof

BASE = """\
format: 1
sets:
  Card: [Spy, Fleet, Levy]
  Backwards: [Levy, Fleet]
choices:
  played[Card]: bool
  best: Card
dice:
  wind: d6
"""
FIRST = BASE.count("\n") + 1
PLAY = "state: {gold: 0..9 = 0}\nactions:\n  go:\n    do: |\n"

# What follows BASE; which of its lines is at fault; the words under the caret; what the message has to say.
MISTAKES = [
    ("rules:\n  1: {require: 'played[Flet]'}", 1, "Flet", "Did you mean Fleet?"),
    ("rules:\n  1:\n    require: played[Spy] and playd[Levy]", 2, "playd", "Did you mean played?"),
    ("rules:\n  1:\n    requir: true", 2, "requir", "Did you mean require?"),
    ("rule:\n  1: {require: true}", 0, "rule", "Did you mean rules?"),
    ("rules:\n  1: {require: true}\n  1: {require: false}", 2, "1", f"line {FIRST + 1}"),
    ("rules:\n  1: {require: played[Spy]}", 1, "", "quote"),
    ("claims:\n  c: {max: max(wind, 3)}", 1, "", "quote"),
    ("claims:\n  c:\n    always: best == 3", 2, "best == 3", "number"),
    ("claims:\n  c:\n    always: best = Spy", 2, "", "=="),
    ("claims:\n  c:\n    always: Fleet < Levy", 2, "Fleet < Levy", "order"),
    ("claims:\n  c:\n    always: played[Spy, Levy]", 2, "played", "key"),
    ("claims:\n  c:\n    always: played[3]", 2, "3", "Card"),
    ("claims:\n  c:\n    always: played", 2, "played", "played["),
    ("claims:\n  c:\n    always: best", 2, "best", ""),
    ("claims:\n  c:\n    always: >\n      played[Spy] or\n      played[Levi]", 4, "Levi", "Levy"),
    ("claims:\n  c:\n    always: any(played[wind] for wind in Card)", 2, "wind", "wind"),
    ("claims:\n  c:\n    always: __import__('os').system('true')", 2, "", ""),
    ("claims:\n  c:\n    always: (lambda: 1)()", 2, "", ""),
    ("claims:\n  c:\n    always: true\n    max: wind", 1, "c", "one question"),
    ("claims:\n  c:\n    max: wind\n    expect: six", 3, "six", "number"),
    ("claims:\n  c:\n    max: wind\n    in: battle", 3, "battle", "scene"),
    ("claims:\n  c:\n    odds: wind > 3\n    given: wind > played[Spy]", 3, "wind", "not both"),
    ("state: {gold: 0..9 = 0}\nclaims:\n  c:\n    odds: wind > 3\n    given: gold == 0", 4, "gold", "state"),
    ("rules:\n  1:\n    require: wind > 2", 2, "wind", "choices"),
    ("rules:\n  1:\n    require: ever(played[Spy])", 2, "ever", "claim"),
    ("define:\n  a: b + 1\n  b: a + 1", None, "", "itself"),
    ("define:\n  wind: 3", 1, "wind", "already"),
    ("define:\n  twice(n): 2 * n\nclaims:\n  c:\n    max: twice(1, 2)", 4, "twice", "twice"),
    (
        "outcomes: {o: {type: d6}}\nrules:\n  1: {set: {o: 1}, overrides: [2]}\n  2: {set: {o: 2}, overrides: [1]}",
        None,
        "",
        "circle",
    ),
    ("outcomes: {o: {type: d6}}\nrules:\n  1: {set: {o: 1}, overrides: [9]}", 2, "9", "no rule 9"),
    ("tables:\n  cost[Card]:\n    rows: {Spy: 1, Flet: 2, Levy: 3}", 2, "Flet", "Fleet"),
    ("tables:\n  cost[Crd]:\n    rows: {Spy: 1}", 1, "Crd", "Card"),
    ("tables:\n  cost[Card]:\n    rows: {Spy: 1, Fleet: two, Levy: 3}", 2, "two", ""),
    ("state:\n  gold: 9..0 = 0", 1, "9..0", ""),
    ("state:\n  gold: 0..9", 1, "0..9", "start"),
    (PLAY + "      glod = gold + 1", 4, "glod", "Did you mean gold?"),
    (PLAY + "      wind = 3", 4, "wind", "state"),
    (PLAY + "      if wind > 3:\n          pay = 1\n      gold = pay", 6, "pay", "before"),
    (PLAY + "      while gold < 3:\n          gold += 1", 4, "while", ""),
    (PLAY + "      import os", 4, "import", ""),
    ("actions:\n  go:\n    roll: {'die[Card]': d6}\n    do: pass", 2, "", "Give each die a name"),
    ("hidden: [best]", 0, "[best]", "should be a list of"),
    ("known:\n  k: {code: confict, reason: so it is}", 1, "confict", "conflict"),
    ("remove: [rules.9]", 0, "rules.9", "9"),
    ("extends: nowhere.yaml", 0, "nowhere.yaml", "no file"),
    ("title: a: b", 0, "", ""),
    ("rules:\n\t1: {require: true}", 1, "", "tab"),
]


def refused(text):
    with pytest.raises(ruleproof.RulebookError) as error:
        ruleproof.load_text(text)
    return error.value.mistakes


@pytest.mark.parametrize(("more", "line", "words", "says"), MISTAKES)
def test_a_mistake_is_placed_and_explained(more, line, words, says):
    text = BASE + more + "\n"
    mistake = refused(text)[0]
    place = mistake.place
    assert says in f"{mistake.message} {mistake.mend}"
    assert place.line >= FIRST if line is None else place.line == FIRST + line
    assert place.source == text.splitlines()[place.line - 1]
    assert place.source[place.column - 1 :].startswith(words)


def test_independent_mistakes_come_together_and_follow_on_ones_do_not():
    mistakes = refused(
        BASE
        + dedent("""\
        define:
          spent: sum(playd[c] for c in Card)
        rules:
          1: {require: spent < 2}
          2: {require: best != Flet}
        claims:
          c: {max: wnd}
        """)
    )
    assert [each.place.quote for each in mistakes] == ["playd", "Flet", "wnd"]


@pytest.mark.parametrize("text", ["", "# nothing\n", "[1, 2]", "words", "format: 2", "format: 1\n---\nformat: 1"])
def test_what_is_no_rulebook_is_refused(text):
    assert refused(text)[0].place.file == "rulebook.yaml"


def test_the_terminal_shows_the_line_with_a_caret(cli, tmp_path):
    (tmp_path / "game.yaml").write_text(BASE + "rules:\n  2.10:\n    require: played[Flet]\n")
    ran = cli("check", "game.yaml")
    assert (ran.status, ran.out) == (2, "")
    heading, source, caret, mend = ran.err.splitlines()
    assert heading.startswith(f"game.yaml:{FIRST + 2}:21: error: ")
    assert (caret.index("^"), caret.strip()) == (source.index("Flet"), "^^^^")
    assert mend.strip() == "Did you mean Fleet?"
    assert cli("check", "game.yaml", "--json").json["mistakes"][0]["line"] == FIRST + 2
