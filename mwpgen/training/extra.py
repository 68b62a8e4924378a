"""Telling the user, before a long import fails, that the `train` extra is missing."""

from importlib.util import find_spec

from mwpgen.errors import InputError

_PACKAGES = ("torch", "transformers", "accelerate", "peft", "sacrebleu", "tensorboard")


def require_extra(command: str) -> None:
    if missing := [name for name in _PACKAGES if find_spec(name) is None]:
        raise InputError(
            f"`mwpgen {command}` needs the train extra ({', '.join(missing)} missing). "
            "In mwpgen's folder, install it with: pip install '.[train]'"
        )
