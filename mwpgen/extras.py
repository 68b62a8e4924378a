"""Telling the user, before a long import fails, that the `train` extra is missing."""

import sys
from importlib.util import find_spec

from mwpgen.errors import InputError

_PACKAGES = ("torch", "transformers", "accelerate", "peft", "sacrebleu", "tensorboard")
# pip finds mwpgen already installed, from wherever it came, and adds only the extra's libraries.
INSTALL_EXTRA = f'{sys.executable} -m pip install "mwpgen[train]"'


def require_extra(command: str, packages: tuple[str, ...] = _PACKAGES) -> None:
    if missing := [name for name in packages if find_spec(name) is None]:
        raise InputError(
            f"`mwpgen {command}` needs the train extra ({', '.join(missing)} missing). Install it with: {INSTALL_EXTRA}"
        )
