"""Downloading and caching: interruptions, races, damage, full disks and no network."""

import errno
import os
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest

from mwpgen.errors import InputError
from mwpgen.generation import runtime
from mwpgen.generation.runtime import download, load_writer
from mwpgen.generation.runtime.cache import cached
from mwpgen.generation.runtime.source import MODEL_FILES, sha256

LIST_IMPORTS = "print([name for name in ('torch', 'transformers', 'huggingface_hub', 'onnx') if name in sys.modules])"


def finish(process, status=0):
    out, err = process.communicate(timeout=120)
    assert process.returncode == status, err
    return out, err


def folders(cache):
    return [path for path in cache.iterdir() if path.is_dir()]


class Hub(BaseHTTPRequestHandler):
    """Serves `server.folder`. `server.status` replaces each file by a page, and `server.most` cuts files short.

    The connection drops after `server.each` bytes.
    """

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * self.server.resumes
        status, name = self.server.status, self.path.rpartition("/")[2]
        content = b"<html>Sign in</html>" if status else (self.server.folder / name).read_bytes()
        self.send_response(status or (206 if start else 200))
        self.send_header("Content-Length", len(content) - start)
        if not status:
            self.send_header("X-Repo-Commit", download.GPT2_REVISION)
        self.end_headers()
        if self.command == "GET":
            self.server.starts[name] = start
            self.wfile.write(content[start : self.server.most][: self.server.each])

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(make_model, tmp_path, monkeypatch):
    """A local hub whose GPT-2 is tiny."""
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.status, server.most, server.starts = make_model("remote") / "model", None, None, {}
        server.each, server.resumes = None, True
        address, files = f"http://127.0.0.1:{server.server_port}", [server.folder / name for name in MODEL_FILES]
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda repo, name, revision: f"{address}/{name}")
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "Zoë's downloads"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(download, "_PAUSE", 0)
        monkeypatch.setattr(download, "GPT2_FILES", {path.name: (path.stat().st_size, sha256(path)) for path in files})
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_later_run_needs_neither_the_base_model_nor_its_libraries(hub, make_adapter, launch, capsys):
    adapter = make_adapter(download.GPT2)
    writer = load_writer(adapter)
    assert writer.name.startswith("gpt2+")
    first = capsys.readouterr()
    assert first.out == "" and "Converting: 100%" in first.err
    shutil.rmtree(huggingface_hub.constants.HF_HUB_CACHE)
    after = f"{LIST_IMPORTS}\nprint(os.environ['ORT_DISABLE_TELEMETRY'])"
    out, err = finish(launch(adapter, after=after, MWPGEN_DEVICE="auto", CUDA_VISIBLE_DEVICES=""))
    assert out.splitlines() == [ascii(writer.write(["a cat |"] * 4, seed=1, temperature=1)), "[]", "1"]
    assert err == ""


def test_a_damaged_download_is_fetched_again(hub):
    (download.fetch_base("gpt2") / "model.safetensors").write_bytes(b"cut short")
    assert sha256(download.fetch_base("gpt2") / "model.safetensors") == sha256(hub.folder / "model.safetensors")


def test_a_download_that_was_cut_goes_on_where_it_stopped(hub):
    hub.most = 50_000
    with pytest.raises(InputError, match="Connect and run the command again"):
        download.fetch_base("gpt2")
    hub.most = None
    folder = download.fetch_base("gpt2")
    assert hub.starts["model.safetensors"] == 50_000
    assert not list(folder.parents[1].glob("*.part"))
    found = huggingface_hub.try_to_load_from_cache(download.GPT2, "config.json", revision=download.GPT2_REVISION)
    assert found == str(folder / "config.json")


def test_a_connection_that_keeps_dropping_still_brings_the_file(hub):
    hub.each = (hub.folder / "model.safetensors").stat().st_size // 9
    assert sha256(download.fetch_base("gpt2") / "model.safetensors") == sha256(hub.folder / "model.safetensors")


def test_a_mirror_that_cannot_resume_sends_the_whole_file(hub):
    hub.most, hub.resumes = 50_000, False
    with pytest.raises(InputError):
        download.fetch_base("gpt2")
    hub.most = None
    assert sha256(download.fetch_base("gpt2") / "model.safetensors") == sha256(hub.folder / "model.safetensors")


def test_a_download_with_the_wrong_hash_is_refused(hub):
    path = hub.folder / "tokenizer.json"
    path.write_bytes(path.read_bytes()[::-1])
    with pytest.raises(InputError, match=r"tokenizer\.json does not have the SHA-256"):
        download.fetch_base(download.GPT2)


@pytest.mark.parametrize(("status", "cause"), [(200, "a sign-in page"), (403, "refused"), (503, "busy or down")])
def test_a_refusal_is_named_and_spoils_nothing(hub, status, cause):
    hub.status = status
    with pytest.raises(InputError, match=cause):
        download.fetch_base("gpt2")
    hub.status = None
    assert (download.fetch_base("gpt2") / "config.json").is_file()


def test_a_full_disk_during_the_download_is_named(hub, monkeypatch):
    def fetch(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(download, "_append_rest", fetch)
    with pytest.raises(InputError, match=r"No space left.*HF_HOME"):
        download.fetch_base(download.GPT2)


def test_no_network_and_no_cache_says_what_to_do(make_adapter, launch, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    _, err = finish(launch(make_adapter(download.GPT2), **offline), status=1)
    assert "HF_HUB_OFFLINE is set. Unset it and run" in err and "Traceback" not in err


def test_a_base_folder_that_has_moved_is_named(make_adapter, tmp_path):
    with pytest.raises(InputError, match="base_model_name_or_path"):
        load_writer(make_adapter(tmp_path / "gone"))


def test_runs_at_once_convert_once_and_without_torch(make_model, launch):
    run = make_model()
    results = [finish(process) for process in [launch(run, after=LIST_IMPORTS) for _ in range(3)]]
    assert sum("Preparing" in err for _, err in results) == 1
    assert len({out.splitlines()[0] for out, _ in results}) == 1
    assert {out.splitlines()[1] for out, _ in results} == {"[]", "['huggingface_hub', 'onnx']"}


def test_a_killed_conversion_is_started_again(make_model, launch, cache):
    run = make_model()
    die = "from mwpgen.generation.runtime import convert\nconvert.write_layout = lambda *_: os._exit(9)"
    finish(launch(run, before=die), status=9)
    assert [path.suffix for path in folders(cache)] == [".part"]
    assert any(load_writer(run).write(["a"] * 4, seed=1, temperature=1))
    assert [path.suffix for path in folders(cache)] == [""]


def test_an_interrupted_conversion_leaves_nothing(cache):
    def build(folder):
        (folder / "weights.bin").write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("key", build)
    assert folders(cache) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_disk_that_fills_while_converting_is_named(make_model, launch, cache):
    limit = "import resource\nsys.dont_write_bytecode = True\nresource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
    _, err = finish(launch(make_model(), before=limit), status=1)
    assert f"Cannot save the model in {cache}" in err and "MWPGEN_CACHE" in err and "Traceback" not in err
    assert folders(cache) == []


@pytest.mark.parametrize("name", ["weights.bin", "model.onnx", "tokenizer.json", "layout.json", "manifest.json"])
@pytest.mark.parametrize("damage", ["flip", "empty", "delete"])
def test_a_damaged_cache_is_rebuilt(make_model, cache, capsys, name, damage):
    run = make_model()
    expected = load_writer(run).write(["a"] * 4, seed=1, temperature=1)
    runtime._writers.clear()
    path = folders(cache)[0] / name
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.unlink()
    if damage != "delete":
        path.write_bytes(content if damage == "flip" else b"")
    assert load_writer(run).write(["a"] * 4, seed=1, temperature=1) == expected
    assert "is damaged" in capsys.readouterr().err
