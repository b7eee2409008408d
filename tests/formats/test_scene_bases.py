"""What a scene can extend: several scenes, the one that it replaces, and one that is removed."""

import pytest

from ruleproof.formats.load import load_text
from ruleproof.model.source import RulebookError

BASE = """
format: 1
title: Base
scenes:
  ground:
    choices: {size: 1..3}
    define: {bonus: 0}
    claims: {small: {max: size}}
  left:
    extends: ground
    choices: {west: bool}
    define: {bonus: west}
  right:
    extends: ground
    choices: {east: bool}
"""


@pytest.fixture
def overlaid(tmp_path):
    (tmp_path / "base.yaml").write_text(BASE)
    return lambda more: load_text(f"format: 1\nextends: base.yaml\n{more}", folder=tmp_path)


def test_a_shared_base_is_laid_once(overlaid):
    both = overlaid("scenes: {both: {extends: [left, right]}}").scenes["both"]
    assert list(both.choices) == ["size", "west", "east"]
    assert both.source.written["define"] == {"bonus": "west"}
    assert not both.claims


def test_a_scene_amends_the_one_that_it_replaces(overlaid):
    scenes = overlaid("scenes: {ground: {extends: ground, choices: {wet: bool}}}").scenes
    assert list(scenes["ground"].choices) == ["size", "wet"]
    assert list(scenes["left"].choices) == ["size", "wet", "west"]


def test_a_removed_scene_is_still_a_base(overlaid):
    book = overlaid("remove: [scenes.ground, scenes.right]\nscenes: {far: {extends: right}}")
    assert list(book.scenes) == ["left", "far"]
    assert list(book.scenes["far"].choices) == ["size", "east"]


@pytest.mark.parametrize("scene", ["new: {extends: new}", "ground: {extends: left}", "new: {extends: [left, rigth]}"])
def test_a_base_has_to_come_earlier(overlaid, scene):
    with pytest.raises(RulebookError, match="no earlier scene"):
        overlaid(f"scenes: {{{scene}}}")
