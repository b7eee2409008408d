"""`only` in an overlay or a scene keeps the entries that it names, and drops the rest of their sections."""

import pytest

from ruleproof.formats.load import load, load_text
from ruleproof.model.source import RulebookError

GAME = """
format: 1
state: {gold: 0..3 = 0, fame: 0..3 = 0}
actions:
  mine: {when: gold < 3, do: gold += 1}
  spend: {when: gold > 0, do: gold -= 1}
  boast: {when: fame < 3, do: fame += 1}
triggers:
  fade: {when: fame == 3, do: fame = 0}
end: gold == 3
scenes:
  purse:
    only: {state: gold, actions: [spend, mine], triggers: []}
    actions:
      wait: {do: pass}
"""


def test_a_scene_keeps_what_it_names_in_the_order_of_the_base():
    game = load_text(GAME)
    purse = game.scenes["purse"]
    assert (list(purse.state), list(purse.actions), list(purse.triggers)) == (["gold"], ["mine", "spend", "wait"], [])
    assert purse.end is not None
    assert list(game.actions) == ["mine", "spend", "boast"]


def test_an_overlay_reaches_the_scenes(tmp_path):
    (tmp_path / "game.yaml").write_text(GAME)
    overlay = "format: 1\nextends: game.yaml\nremove: actions.spend\nactions: {mine: {text: Deeper., do: gold = 3}}"
    (tmp_path / "mended.yaml").write_text(overlay)
    purse = load(tmp_path / "mended.yaml").scenes["purse"]
    assert list(purse.actions) == ["mine", "wait"]
    assert purse.actions["mine"].text == "Deeper."


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[spend, mine]", "[spend, mien]", "There is no mien in `actions` to keep.*mine"),
        ("triggers: []", "trigers: []", "There is no section `trigers` to keep.*triggers"),
        ("{state: gold, actions: [spend, mine], triggers: []}", "[gold]", "`only`"),
    ],
)
def test_mistakes_are_named(old, new, words):
    with pytest.raises(RulebookError, match=words):
        load_text(GAME.replace(old, new))
