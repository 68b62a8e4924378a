"""Giving a pupil a part in a story."""

from types import SimpleNamespace

from mwpgen.classroom.casting import cast
from mwpgen.curriculum.scenes import Scene


def test_a_tally_by_a_made_up_actor_is_dropped():
    plan = SimpleNamespace(scene=Scene("tally", "Minecraft"))
    story = "{0} mines B gems on Monday and C on Tuesday. How many gems does {0} mine?"
    assert cast(story.format("the gem"), plan) == ""
    assert cast(story.format("Mary"), plan) == story.format("Mary")
