"""A class, and its set as the composer writes it, so that no test depends on a model."""

import pytest

from mwpgen.classroom import make_worksheet, parse_roster
from training.writer import ComposerWriter

ROSTER = """name,interests,pronouns,level,allergies
Zoë Martin,soccer,she/her,support,nuts
Nguyễn,"cats, dogs",they/them,core,
李明,Minecraft,he/him,challenge,
Maya,,she/her,core,
Maya,Fortnite,,support,
Will,dinosaurs,he/him,challenge,
Penny,guns,they/them,core,
Emma,space,he/him,core,
"""


class Counting(ComposerWriter):
    def __init__(self):
        self.batches = []

    def write(self, prompts, **options):
        self.batches.append(prompts)
        return super().write(prompts, **options)


@pytest.fixture
def writer():
    return Counting()


@pytest.fixture(scope="session")
def roster_text():
    return ROSTER


@pytest.fixture(scope="session")
def class_set():
    roster = parse_roster(ROSTER.encode(), "class.csv")
    return make_worksheet(roster=roster, standard="2.OA.1", seed=1, writer=ComposerWriter())


@pytest.fixture(scope="session")
def plain_sheet():
    return make_worksheet(standard="3.OA.3", topic="dinosaurs", n=10, seed=1, writer=ComposerWriter())
