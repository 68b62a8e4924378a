"""Fetching a base model from Hugging Face, the runtime's only use of the network."""

import errno
import os
import sys
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.generation.runtime.source import MODEL_FILES, sha256

GPT2 = "openai-community/gpt2"
GPT2_REVISION = "607a30d783dfa663caf39e06633721c8d4cfcd7e"
GPT2_HASHES = {
    "config.json": "0daed7749b4f02b8f76240d5444551d7b08712dab4d0adb8239c56ba823bb7b4",
    "model.safetensors": "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707",
    "tokenizer.json": "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
}
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS)


def fetch_base(repo: str) -> Path:
    """Return the folder that holds `repo`'s files, downloading those that Hugging Face's cache lacks."""
    repo = GPT2 if repo == "gpt2" else repo
    paths = [_fetch_checked(repo, name) for name in MODEL_FILES]
    return paths[0].parent


def _fetch_checked(repo: str, name: str) -> Path:
    path = _fetch(repo, name, again=False)
    if repo != GPT2 or sha256(path) == GPT2_HASHES[name]:
        return path
    print(f"The copy of {repo}'s {name} is damaged. Downloading it again.", file=sys.stderr)
    path = _fetch(repo, name, again=True)
    if sha256(path) != GPT2_HASHES[name]:
        raise InputError(
            f"{path} does not have the SHA-256 of {repo}'s {name}, even after a new download. "
            "A proxy or mirror may be changing it: try another network, or unset HF_ENDPOINT."
        )
    return path


def _fetch(repo: str, name: str, *, again: bool) -> Path:
    import huggingface_hub
    from huggingface_hub.errors import HFValidationError, RemoteEntryNotFoundError, RepositoryNotFoundError

    revision = GPT2_REVISION if repo == GPT2 else None
    try:
        if not isinstance(huggingface_hub.try_to_load_from_cache(repo, name, revision=revision), str):
            # This fails at once with no network, where the download would retry for half a minute.
            huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(repo, name, revision=revision))
        return Path(huggingface_hub.hf_hub_download(repo, name, revision=revision, force_download=again))
    except (HFValidationError, RemoteEntryNotFoundError, RepositoryNotFoundError):
        raise InputError(
            f"The base model {repo} is neither a folder here nor a Hugging Face model with a {name}. "
            "Correct base_model_name_or_path in the run's adapter_config.json."
        ) from None
    except Exception as error:  # The hub's HTTP client and its Xet client each raise their own kinds.
        for cause in map(os.strerror, _DISK_FAULTS):
            if cause in str(error):
                raise InputError(
                    f"Cannot save {repo} in {huggingface_hub.constants.HF_HUB_CACHE}: {cause}. "
                    "Free 600 MB there, or set HF_HOME to a folder that you can write to and that has room."
                ) from None
        raise InputError(
            f"Cannot download the language model {repo} ({type(error).__name__}). The first run needs "
            "the internet once; later runs work offline. Connect and run the command again, or copy the "
            "model cache from a computer where mwpgen has run and set MWPGEN_CACHE to that copy."
        ) from None
