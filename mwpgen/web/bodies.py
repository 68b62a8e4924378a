"""The bodies of the API's requests. They check types; what the values mean is checked where they are used."""

from typing import Annotated, Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

# Setting a length also makes pydantic refuse a lone surrogate, which JSON allows and UTF-8 does not.
Text = Annotated[str, Field(max_length=100_000)]
# The page's JavaScript would round a seed past 2**53.
Whole = Annotated[int, Field(strict=True, ge=0, lt=10**15)]


class Body(BaseModel):
    # A misspelt option would otherwise be dropped in silence.
    model_config = ConfigDict(extra="forbid", frozen=True)


class Upload(Body):
    """A file. Its name is used only in messages."""

    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes = Field(alias="base64")


class Story(Body):
    text: Text
    equation: Text | None = None


class Make(Body):
    """An equation or a standard. With a roster, `n` is for each pupil and `topic` for those with no interest."""

    equation: Text | None = None
    standard: Text | None = None
    topic: Text | None = None
    roster: Upload | None = None
    n: Whole = 10
    choices: Whole = 0
    situation: Text | None = None
    currency: Text = "USD"
    units: Text | None = None
    seed: Whole | None = None


class Saved(Body):
    """`set` is the field of that name in an earlier answer, or the content of a `.set.json` file."""

    set: dict[str, Any]


class Place(Saved):
    """One problem of a set. Both numbers count from 1, as they do in print."""

    sheet: Whole = 1
    number: Whole


class Edit(Place, Story):
    """New text for a problem. It must fit `equation`: by default, the problem's own with any numbers."""


class Layout(Saved):
    title: Text | None = None
    paper: Text | None = None


class Download(Layout):
    format: Text = "pdf"
    part: Text = "problems"
