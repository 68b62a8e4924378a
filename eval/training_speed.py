"""Training examples a second: mwpgen's loop against a stock `transformers.Trainer`.

Both train the same GPT-2 on the same MAWPS prompts and stories, with the plain loss on the story only, the
same batch size and the same precision. The Trainer keeps its defaults: random batches, padded to their
longest. It is handed tokens, while mwpgen's time includes choosing keywords and building prompts.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import torch
import transformers

from mwpgen.training.config import Data, Loss, Model, Stage, Trainer
from mwpgen.training.devices import start_accelerator
from mwpgen.training.examples import Example
from mwpgen.training.keywords import Baselines
from mwpgen.training.lengths import usable
from mwpgen.training.loop import Loop
from mwpgen.training.models import LanguageModel, located, new_model, with_lora
from mwpgen.training.objective import GeneratorObjective
from mwpgen.training.prompts import prompt_of
from mwpgen.training.splits import load_splits
from mwpgen.training.vocabulary import pretrained_vocabulary

NEVER = 10**9


def ours(examples: list[Example], args: argparse.Namespace, folder: str, accelerator: Any) -> float:
    model = new_model(Model(base=args.base), examples)
    model = with_lora(model, args.lora_rank) if args.lora_rank else model
    train, none = usable(examples, model, 1024), usable([], model, 1024)
    warm_up = Stage(epochs=args.warm_up * args.batch_size / len(examples), batch_size=args.batch_size)
    timed = Stage(epochs=args.steps * args.batch_size / len(examples), batch_size=args.batch_size)
    objective = GeneratorObjective(model, Loss(), Baselines(examples))
    settings = Trainer(checkpoint_every=NEVER, validate_every=NEVER)
    stage = Loop(objective, train, none, settings, 1, Path(folder), accelerator).fit([warm_up, timed])[1]
    return stage["steps"] * args.batch_size / stage["seconds"]


def stock(examples: list[Example], args: argparse.Namespace, folder: str, accelerator: Any) -> float:
    vocabulary, baselines = pretrained_vocabulary(located(args.base)), Baselines(examples)
    network = transformers.AutoModelForCausalLM.from_pretrained(located(args.base))
    network = with_lora(LanguageModel(network, vocabulary), args.lora_rank).network if args.lora_rank else network
    prompts = vocabulary.encode([prompt_of(example, baselines.tfidf(example, Loss().rho)) for example in examples])
    stories = vocabulary.continuations(example.story for example in examples)
    rows = [{"input_ids": [*a, *b], "labels": [*[-100] * len(a), *b]} for a, b in zip(prompts, stories, strict=True)]
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=vocabulary.tokenizer, pad_token="<|endoftext|>")
    times = {}

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, _: Any, state: Any, *others: Any, **named: Any) -> None:
            if state.global_step in (args.warm_up, state.max_steps):
                if torch.cuda.is_available():
                    torch.cuda.synchronize()
                times[state.global_step] = time.monotonic()

    settings = transformers.TrainingArguments(
        folder,
        max_steps=args.warm_up + args.steps,
        per_device_train_batch_size=args.batch_size,
        bf16=accelerator.mixed_precision == "bf16",
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    collator = transformers.DataCollatorForSeq2Seq(tokenizer)
    trainer = transformers.Trainer(network, settings, data_collator=collator, train_dataset=rows, callbacks=[Clock()])
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    return args.steps * args.batch_size / (times[args.warm_up + args.steps] - times[args.warm_up])


def main() -> None:
    gpu = torch.cuda.is_available()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="openai-community/gpt2", help="GPT-2's name or folder")
    parser.add_argument("--batch-size", type=int, default=128 if gpu else 8)
    parser.add_argument("--steps", type=int, default=66 if gpu else 8, help="timed steps")
    parser.add_argument("--warm-up", type=int, default=11 if gpu else 1, help="steps before the clock starts")
    parser.add_argument("--lora-rank", type=int, default=0 if gpu else 32, help="0 for full fine-tuning")
    parser.add_argument("--cpu-time", action="store_true", help="one thread, timed by its CPU time")
    args = parser.parse_args()
    if args.cpu_time:
        torch.set_num_threads(1)
        time.monotonic = time.process_time  # the clock of both loops
    # Whole epochs, so that both see the same examples however they batch them.
    examples = load_splits(Data("mawps")).train
    examples = examples[: min(args.steps, len(examples) // args.batch_size) * args.batch_size]
    accelerator = start_accelerator(Trainer())
    with tempfile.TemporaryDirectory() as folder:
        speeds = {"mwpgen": ours(examples, args, folder, accelerator)}
        speeds["Trainer"] = stock(examples, args, folder, accelerator)
    device = torch.cuda.get_device_name() if gpu else f"CPU, {torch.get_num_threads()} threads"
    figures = {name: round(speed, 2) for name, speed in speeds.items()}
    ratio = round(speeds["mwpgen"] / speeds["Trainer"], 2)
    print(json.dumps({"device": device, **vars(args), "examples_a_second": figures, "ratio": ratio}))


if __name__ == "__main__":
    main()
