"""`told` and `results`: what they say, their mistakes, and that they change nothing else."""

import io

import jsonschema
import pytest
import yaml

import ruleproof
from ruleproof import Line, Move
from ruleproof.formats.common.files import VARIANTS

HEAD = """\
format: 1
sets: {Town: [Mill, Old Ford], Card: [Ace, King]}
state:
  held[Town]: bool = false
  troops: 0..3 = 3
  hand: {pile: Card, start: [Ace, King]}
end: troops == 0
claims: {both: {possible: "all(held[t] for t in Town)"}}
actions:
  attack:
    pick: {town: Town}
    when: not held[town]
    roll: {die: d6}
    do: |
      margin = die - 4
      held[town] = margin >= 0
      troops -= 1
"""
WORDS = """\
    told:
      "{{last}} throw at {town}, holding {hand}": troops == 1
      attack {town} with {troops}: otherwise
    results:
      never: 1 / (margin - margin) > 0
      taken by {margin}: held[town]
      routed, {before(troops)} to {troops}: die == 1
"""
FIRST = HEAD.count("\n") + 1


def test_moves_and_results_are_told():
    moves = [
        Move("attack", {"town": town}, {"die": die}) for town, die in (("Mill", 6), ("Old Ford", 1), ("Old Ford", 2))
    ]
    steps = ruleproof.replay(ruleproof.load_text(HEAD + WORDS), Line({}, tuple(moves))).steps
    assert [(each.told, each.result) for each in steps] == [
        ("attack Mill with 3", "taken by 2"),
        ("attack Old Ford with 2", "routed, 2 to 1"),
        ("{last} throw at Old Ford, holding Ace and King", ""),
    ]
    assert steps == ruleproof.replay(ruleproof.load_text(HEAD), Line({}, tuple(moves))).steps


def test_a_group_a_pool_and_a_draw_are_told():
    book = ruleproof.load_text("""
format: 1
board: {spaces: Square, grid: square, columns: 3, rows: 1}
state: {"up[s in Square]": bool = s != C1, deck: {pile: 1..3, start: [1, 2, 3]}, out: {pile: 1..3}}
actions:
  clear:
    told: clear {g}
    pick: {g: "groups(s for s in Square if up[s])"}
    roll: {dice: 2d6, cards: {draw: 2, from: deck}}
    do: |
      size = len(g)
      move(cards, deck, out)
      for s in g:
          up[s] = sum(dice) < size
    results: "{g} ({size}) for {dice}, with {cards}"
end: len(out) > 0
""")
    move = Move("clear", {"g": "A1"}, {"dice": (2, 5), "cards": (1, 3)})
    (step,) = ruleproof.replay(book, Line({}, (move,))).steps
    assert (step.told, step.result) == ("clear A1 and B1", "A1 and B1 (2) for 2 and 5, with 1 and 3")


@pytest.mark.parametrize(
    ("more", "line", "words", "says"),
    [
        ("told: attack {twon}", 0, "twon", "Did you mean town?"),
        ("told: attack {town", 0, "{town", "never closed"),
        ("told: attack town}", 0, "}", "closes no brace"),
        ("told: attack {}", 0, "{}", "empty"),
        ("told: attack with {die}", 0, "die", "before die is rolled"),
        ("told: attack by {margin}", 0, "margin", "not defined"),
        ("told: {town} falls", 0, "", "quotes around a phrase"),
        ("told: {town}", 0, "town", "quotes around a phrase"),
        ("told:", 0, "", "empty"),
        ("told: a {at_start(troops)}", 0, "at_start", "only in claims"),
        ("results: [taken, lost]", 0, "[taken", "phrase: condition"),
        ("results:\n      taken:", 1, "taken", "no condition"),
        ("results:\n      taken: town", 1, "town", "neither true nor false"),
        ("results:\n      lost: otherwise\n      taken: held[town]", 2, "taken", "never said"),
        ("results:\n      lost: before(troops, 1)", 1, "before", "one expression"),
        ("result: {lost: otherwise}", 0, "result", "Did you mean results?"),
    ],
)
def test_a_mistake_is_placed_and_explained(more, line, words, says):
    with pytest.raises(ruleproof.RulebookError) as raised:
        ruleproof.load_text(f"{HEAD}    {more}\n")
    (mistake,) = raised.value.mistakes
    assert says in f"{mistake.message} {mistake.mend}" and mistake.place.line == FIRST + line
    assert mistake.place.source[mistake.place.column - 1 :].startswith(words)


def test_examples_and_play_use_the_words_and_records_do_not(cli, tmp_path, monkeypatch):
    (tmp_path / "game.yaml").write_text(HEAD + WORDS)
    jsonschema.validate(yaml.safe_load(HEAD + WORDS), ruleproof.schema())
    assert "with 3, rolling die = 4: taken by 0; held[" in cli("check", "game.yaml", "--claim", "both").out
    monkeypatch.setattr("sys.stdin", io.StringIO("odds 1\nAttack old ford with 3 5\n"))
    ran = cli("play", "game.yaml", "--json", "--save", "game.record.yaml")
    assert "2) attack Old Ford with 3" in ran.err and "taken by 0; held[Mill]" in ran.err
    (move,) = ran.json["moves"]
    assert (move["pick"], move["roll"], move["result"]) == ({"town": "Old Ford"}, {"die": 5}, "taken by 1")
    assert "with 3" not in (tmp_path / "game.record.yaml").read_text()


def test_the_move_that_faults_is_told(cli, tmp_path):
    (tmp_path / "game.yaml").write_text(HEAD.replace("troops -= 1", "troops -= 2") + WORDS)
    assert "holding Ace and King, rolling die = 1: play halts here" in " ".join(cli("check", "game.yaml").out.split())


def test_new_words_change_the_text_and_not_play():
    found = ruleproof.diff(ruleproof.load_text(HEAD), ruleproof.load_text(HEAD + WORDS))
    assert [each.name for each in found.changes.entries] == ["attack"]
    assert [each.verdict for each in found.comparisons] == ["same"]


def test_an_overlay_need_not_look_after_inherited_words(tmp_path):
    (tmp_path / "base.yaml").write_text(HEAD + WORDS)
    book = ruleproof.load_text("format: 1\nextends: base.yaml\nremove: [state.hand]", folder=tmp_path)
    (step,) = ruleproof.replay(book, Line({}, (Move("attack", {"town": "Mill"}, {"die": 4}),))).steps
    assert (step.told, step.result) == ("attack (town = Mill)", "taken by 0")
    (lost,) = (each for each in ruleproof.check(book).findings if "told" in each.message)
    assert (lost.code, lost.severity, lost.rules, lost.place.quote) == ("lost-words", "warning", ("attack",), "hand")
    # `before` was free for any use when the shipped games had no words.
    assert ruleproof.load_text("format: 1\nextends: hotw\ndefine: {before: 1, otherwise: Red}").scenes["turn"].actions


def test_the_shipped_words_have_no_mistakes():
    for name in ("chits/procedure.yaml", "great-war", "hotw-advanced", "origins", "world-at-war"):
        book = ruleproof.load(VARIANTS / name)
        assert not [each for scene in book.with_scenes for each in scene.remarks if each.code == "lost-words"]
        assert any(action.wording for scene in (book, *book.scenes.values()) for action in scene.actions.values())
