"""Fetching a base model into Hugging Face's cache, the runtime's only use of the network."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import (
    FileMetadataError,
    HfHubHTTPError,
    HFValidationError,
    RemoteEntryNotFoundError,
    RepositoryNotFoundError,
)
from tqdm import tqdm

from mwpgen.errors import InputError
from mwpgen.generation.runtime.cache import locked
from mwpgen.generation.runtime.source import MODEL_FILES, sha256

GPT2 = "openai-community/gpt2"
GPT2_NAMES = (GPT2, "gpt2")
GPT2_REVISION = "607a30d783dfa663caf39e06633721c8d4cfcd7e"
# Each file's size and SHA-256.
GPT2_FILES = {
    "config.json": (665, "0daed7749b4f02b8f76240d5444551d7b08712dab4d0adb8239c56ba823bb7b4"),
    "model.safetensors": (548_105_171, "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707"),
    "tokenizer.json": (1_355_256, "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6"),
}
_TRIES, _PAUSE = 5, 1.0
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST)


def fetch_base(repo: str) -> Path:
    """Return the folder that holds `repo`'s files, downloading those that Hugging Face's cache lacks."""
    # The client would otherwise describe this computer's software to the hub.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    with _explained(repo):
        return _fetch_gpt2() if repo in GPT2_NAMES else _fetch_other(repo)


def _fetch_gpt2() -> Path:
    folder = Path(constants.HF_HUB_CACHE, "--".join(["models", *GPT2.split("/")]))
    snapshot = folder / "snapshots" / GPT2_REVISION
    if wanted := [name for name in GPT2_FILES if not _is_genuine(snapshot / name, name)]:
        snapshot.mkdir(parents=True, exist_ok=True)
        with locked(folder / "mwpgen.lock"):
            for name in wanted:
                # The process that held the lock may have fetched it.
                if not _is_genuine(snapshot / name, name):
                    _download(snapshot / name, folder / f"{name}.part")
    return snapshot


def _download(path: Path, part: Path) -> None:
    """Go on from what `part` holds. `hf_hub_download` would start again, and leave a killed run's bytes behind."""
    size, _ = GPT2_FILES[path.name]
    url = hub.hf_hub_url(GPT2, path.name, revision=GPT2_REVISION)
    if path.exists():
        print(f"The copy of GPT-2's {path.name} is damaged. Downloading it again.", file=sys.stderr)
    # This fails at once with no network, where the download would retry, and keeps a sign-in page out of `part`.
    if hub.get_hf_file_metadata(url).commit_hash is None:
        raise FileMetadataError(url)
    with part.open("ab") as file:
        if file.tell() > size:
            file.truncate(file.seek(0))
        if (missing := size - file.tell()) > 10**7:
            rest = "the remaining " if file.tell() else ""
            print(f"Downloading {rest}{missing / 1e6:.0f} MB of GPT-2.", file=sys.stderr)
        with tqdm(desc=path.name, total=size, initial=file.tell(), unit="B", unit_scale=True, disable=None) as bar:
            _fill(file, url, size, bar)
    if not _is_genuine(part, path.name):
        part.unlink()
        raise InputError(
            f"The downloaded {path.name} does not have the SHA-256 of GPT-2's, and was deleted. Run the command again. "
            "If that fails too, a proxy or mirror is changing it: try another network, or unset HF_ENDPOINT."
        )
    part.replace(path)


def _fill(file: BinaryIO, url: str, size: int, bar: tqdm) -> None:
    """Ask again whenever the connection drops, until several tries in a row have brought nothing new."""
    furthest, failures = file.tell(), 0
    while file.tell() < size:
        try:
            _append_rest(file, url, bar)
            return
        except (OSError, HfHubHTTPError, MemoryError):
            raise
        except Exception:  # The hub's HTTP client is its own choice, and so are the kinds of a dropped connection.
            furthest, failures = max(furthest, file.tell()), 0 if file.tell() > furthest else failures + 1
            if failures == _TRIES:
                raise
            time.sleep(_PAUSE)


def _append_rest(file: BinaryIO, url: str, bar: tqdm) -> None:
    # A compressed answer would count its bytes differently.
    headers = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
    with hub.get_session().stream(
        "GET", url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT, follow_redirects=True
    ) as response:
        hub.hf_raise_for_status(response)
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            file.truncate(file.seek(0))
        for chunk in response.iter_bytes():
            file.write(chunk)
            bar.update(file.tell() - bar.n)


def _is_genuine(path: Path, name: str) -> bool:
    return path.is_file() and (path.stat().st_size, sha256(path)) == GPT2_FILES[name]


def _fetch_other(repo: str) -> Path:
    try:
        if not all(isinstance(hub.try_to_load_from_cache(repo, name), str) for name in MODEL_FILES):
            hub.get_hf_file_metadata(hub.hf_hub_url(repo, "config.json"))
        paths = [hub.hf_hub_download(repo, name) for name in MODEL_FILES]
    except (HFValidationError, RemoteEntryNotFoundError, RepositoryNotFoundError):
        raise InputError(
            f"The base model {repo} is neither a folder here nor a Hugging Face model with {', '.join(MODEL_FILES)}. "
            "Correct base_model_name_or_path in the run's adapter_config.json."
        ) from None
    return Path(paths[0]).parent


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The hub's HTTP client and its Xet client each raise their own kinds.
        for cause in map(os.strerror, _DISK_FAULTS):
            if cause in str(error):
                raise InputError(
                    f"Cannot save {repo} in {constants.HF_HUB_CACHE}: {cause}. "
                    "Free 600 MB there, or set HF_HOME to a folder that you can write to and that has room."
                ) from None
        cause, cure = _network_fault(error)
        raise InputError(
            f"Cannot download the language model {repo}: {cause}. {cure} and run the command again; only the first "
            "run needs the internet. Or copy the model cache from a computer where mwpgen has run, "
            "and set MWPGEN_CACHE to that copy."
        ) from None


def _network_fault(error: Exception) -> tuple[str, str]:
    """What went wrong, and what to do about it."""
    host = constants.ENDPOINT
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set", "Unset it"
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        if status == 429 or status >= 500:
            return f"{host} is busy or down (HTTP {status})", "Wait a few minutes"
        return (
            f"the request to {host} was refused (HTTP {status}), perhaps by the network's filter",
            "Join another network",
        )
    if isinstance(error, FileMetadataError) or "CERTIFICATE_VERIFY_FAILED" in str(error):
        return f"a filter or a sign-in page answered in place of {host}", "Sign in, or join another network,"
    return f"the connection to {host} failed ({type(error).__name__})", "Connect"
