"""Whole runs of a tiny model: resuming, several processes, LoRA, and evaluation."""

import json
import shutil
import signal

import pytest

torch = pytest.importorskip("torch")

from safetensors.torch import load_file  # noqa: E402

from mwpgen.cli import main  # noqa: E402
from mwpgen.errors import InputError  # noqa: E402
from mwpgen.training import loop  # noqa: E402
from mwpgen.training.config import load_config  # noqa: E402
from mwpgen.training.folders import claimed  # noqa: E402
from mwpgen.training.run import train  # noqa: E402
from mwpgen.training.storage import load_model, read_note  # noqa: E402

GPU = pytest.param(True, id="cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))
on_cpu = pytest.mark.skipif(torch.cuda.is_available(), reason="only a CPU repeats a run exactly")


def trained(config_file, folder, *overrides):
    return train(load_config(config_file, [f"output={folder}", *overrides])).parent


def weights(run):
    return load_file(run / "model/model.safetensors") | load_file(run / "selector.safetensors")


def options(*overrides):
    return [word for override in overrides for word in ("--set", override)]


@pytest.fixture(scope="module")
def run(config_file, tmp_path_factory):
    return trained(config_file, tmp_path_factory.mktemp("run"))


def test_a_run_learns_and_logs(run):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    first, second = read_note(run / "model")["stages"]
    assert second["valid L_LM"] < first["valid L_LM"] < 5
    tags = EventAccumulator(str(run / "logs")).Reload().Tags()["scalars"]
    assert {"train/L_LM", "train/L_eq", "train/L_c", "valid/L_LM"} <= set(tags)


@on_cpu
@pytest.mark.parametrize("last_step", [7, 17, 24], ids=["in mwp2eq", "in stage 1", "in stage 2"])
def test_a_killed_run_resumes_to_the_same_weights(run, config_file, tmp_path, monkeypatch, capsys, last_step):
    taken, rate_factor = [], loop.rate_factor

    def counting(*arguments):
        taken.append(arguments)
        if len(taken) == last_step + 1:
            raise KeyboardInterrupt
        return rate_factor(*arguments)

    monkeypatch.setattr(loop, "rate_factor", counting)
    assert main(["train", str(config_file), "-o", str(tmp_path)]) == 130
    assert main(["train", str(config_file), "-o", str(tmp_path)]) == 0
    assert "resuming" in capsys.readouterr().err
    assert len(taken) < 30 + 4
    torch.testing.assert_close(weights(tmp_path), weights(run), rtol=0, atol=0)


@on_cpu
def test_two_processes_give_what_one_gives(config_file, tmp_path, python):
    # Dropout and Gumbel noise are drawn by each process for itself.
    quiet = ("model.dropout=0", "loss.relaxation=softmax", "stages.0.keywords=random")
    one = trained(config_file, tmp_path / "one", *quiet)
    launch = ("-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2")
    printed = python(*launch, "-m", "mwpgen", "train", config_file, "-o", tmp_path / "two", *options(*quiet))
    assert printed == f"{tmp_path / 'two'}\n"
    torch.testing.assert_close(weights(tmp_path / "two"), weights(one), rtol=0, atol=2e-4)


@pytest.mark.parametrize("gpu", [False, GPU])
def test_lora_in_bf16_leaves_an_adapter_that_changes_the_base(run, config_file, tmp_path, python, gpu):
    settings = options(f"model.base={run / 'model'}", "model.lora_rank=4", "trainer.precision=bf16")
    python("-m", "mwpgen", "train", config_file, "-o", tmp_path, *settings, gpu=gpu)
    assert json.loads((tmp_path / "model/adapter_config.json").read_text())["base_model_name_or_path"] == str(
        run / "model"
    )
    adapter = load_file(tmp_path / "model/adapter_model.safetensors")
    assert len(adapter) == 8
    assert all(tensor.isfinite().all() and tensor.any() for tensor in adapter.values())
    base, tuned = (load_model(folder / "model").network(torch.tensor([[5, 6, 7]])).logits for folder in (run, tmp_path))
    assert not torch.allclose(base, tuned, atol=1e-3)


def test_a_branch_starts_from_the_weights_of_another_run(run, config_file, tmp_path):
    still = ("stages.0.learning_rate=0", "stages.1.learning_rate=0", f"mwp2eq.path={run / 'mwp2eq'}")
    branch = trained(config_file, tmp_path, f"model.start={run}", *still)
    torch.testing.assert_close(weights(branch), weights(run), rtol=0, atol=0)


def test_a_run_can_start_from_the_shipped_adapter(run, config_file, tmp_path, monkeypatch):
    plain = (f"model.base={run / 'model'}", "stages.1.alpha=0")
    shipped = trained(config_file, tmp_path / "first", *plain, "model.lora_rank=2") / "model"
    monkeypatch.setattr("mwpgen.training.generator.SHIPPED", shipped)
    still = ("stages.0.learning_rate=0", "stages.1.learning_rate=0")
    second = trained(config_file, tmp_path / "second", *plain, *still, "model.start=shipped") / "model"
    torch.testing.assert_close(*(load_file(folder / "adapter_model.safetensors") for folder in (second, shipped)))


def test_a_time_limit_ends_a_stage(config_file, tmp_path):
    limited = trained(config_file, tmp_path, "stages.0.seconds=1e-9", "stages.1.alpha=0")
    assert [stage["steps"] for stage in read_note(limited / "model")["stages"]] == [1, 10]


def test_a_folder_is_not_reused_for_other_settings(run, config_file):
    with pytest.raises(InputError, match="other settings for loss"):
        trained(config_file, run, "loss.rho=0.2")


def test_a_model_from_another_fold_is_refused(run, config_file, tmp_path):
    with pytest.raises(InputError, match="other data"):
        trained(config_file, tmp_path / "a", "data.fold=1", f"mwp2eq.path={run / 'mwp2eq'}")
    assert main(["eval", str(run), "--set", "data.fold=1"]) == 2


def stopped(config_file, folder, monkeypatch, step, *overrides):
    """Send Ctrl+C in the middle of a step."""
    rate_factor = loop.rate_factor

    def interrupting(taken, *arguments):
        if taken + 1 == step:
            signal.raise_signal(signal.SIGINT)
        return rate_factor(taken, *arguments)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(loop, "rate_factor", interrupting)
        status = main(["train", str(config_file), "-o", str(folder), *options(*overrides)])
    assert (status, signal.signal(signal.SIGINT, before)) == (130, signal.default_int_handler)


@on_cpu
def test_ctrl_c_loses_no_step(run, config_file, tmp_path, monkeypatch, capsys):
    stopped(config_file, tmp_path, monkeypatch, 4, "trainer.checkpoint_every=1000")
    torch.testing.assert_close(weights(trained(config_file, tmp_path)), weights(run), rtol=0, atol=0)
    assert "resuming after step 4" in capsys.readouterr().err


def test_a_flipped_bit_in_a_checkpoint_is_noticed(config_file, tmp_path, monkeypatch):
    stopped(config_file, tmp_path, monkeypatch, 1)
    path = tmp_path / "mwp2eq/checkpoint.safetensors"
    content = bytearray(path.read_bytes())
    content[-9] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        trained(config_file, tmp_path)


def test_a_full_disk_keeps_the_last_checkpoint(config_file, tmp_path, monkeypatch):
    resource = pytest.importorskip("resource")
    stopped(config_file, tmp_path, monkeypatch, 1)
    before, limits = (
        (tmp_path / "mwp2eq/checkpoint.safetensors").read_bytes(),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot save .*checkpoint"):
            trained(config_file, tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (tmp_path / "mwp2eq/checkpoint.safetensors").read_bytes() == before
    assert not list(tmp_path.rglob("*.part"))


def test_a_folder_in_use_is_refused(config_file, tmp_path):
    with claimed(tmp_path), pytest.raises(InputError, match="Another mwpgen"):
        trained(config_file, tmp_path)


def test_a_run_that_saved_nothing_takes_other_settings(config_file, tmp_path):
    with pytest.raises(InputError, match="longer than"):
        trained(config_file, tmp_path, "model.max_tokens=16")
    assert weights(trained(config_file, tmp_path, "stages.1.alpha=0"))


@pytest.mark.parametrize("name", ["run.json", "selector.safetensors", "model/mwpgen.json", "model/model.safetensors"])
def test_a_damaged_run_is_named(run, tmp_path, capsys, name):
    path = shutil.copytree(run, tmp_path / "run") / name
    path.write_bytes(path.read_bytes()[:50])
    assert main(["eval", str(tmp_path / "run"), "--no-judge"]) == 2
    assert str(tmp_path / "run" / name.partition("/")[0]) in capsys.readouterr().err


def test_a_damaged_checkpoint_is_named(run, config_file, tmp_path):
    shutil.copytree(run, tmp_path / "run", ignore=lambda folder, _: ["model"] * (folder == str(run)))
    (tmp_path / "run/checkpoint.safetensors").write_bytes(b"half")
    with pytest.raises(InputError, match="damaged"):
        trained(config_file, tmp_path / "run")


def test_eval_scores_a_run_and_then_its_predictions_alike(run, capsys, monkeypatch):
    monkeypatch.setattr("mwpgen.evaluation.meteor.find_jar", lambda: None)
    assert main(["eval", str(run), "--best-of", "2", "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert list(report["scores"]) == ["model", "retrieval", "real problems"]
    assert all("ACC-eq" in scores for scores in report["scores"].values())
    assert report["scores"]["retrieval"]["novel"]["value"] == 0
    assert "best-of:2" in report["signature"]
    assert main(["eval", str(run / "best-of-2.jsonl"), "--config", str(run), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["scores"] == report["scores"]


def test_the_model_that_was_trained_against_cannot_judge(run, capsys):
    assert main(["eval", str(run), "--limit", "1", "--set", f"judge.path={run / 'mwp2eq'}"]) == 2
    assert "is a mwp2eq, not a judge" in capsys.readouterr().err


def test_acc_eq_is_an_evaluate_metric(run, tmp_path):
    pytest.importorskip("evaluate")
    from mwpgen.evaluation.acc_eq import AccEq
    from mwpgen.evaluation.evaluator import Evaluator
    from mwpgen.training.record import config_of

    longer = [f"judge.path={tmp_path}", "judge.epochs=30", "judge.learning_rate=1e-2", "judge.story_weight=0.1"]
    assert Evaluator(config_of(run, longer)).judge
    story = "Cy lost 3 of his 40 eggs. How many are left?"
    metric = AccEq(tmp_path, cache_dir=str(tmp_path / "cache"))
    assert metric.compute(predictions=[story] * 2, references=["x = 40 - 3", "x = 3 - 40"]) == {"acc_eq": 0.5}
