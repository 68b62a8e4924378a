"""Text to token ids and back, for a pretrained model or on characters for a model trained from scratch."""

import string
from collections.abc import Iterable, Sequence
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

from mwpgen.errors import InputError
from mwpgen.training.examples import SLOTS

END = "<|endoftext|>"
UNKNOWN = "\ufffd"
# Texts whose tokens are kept, so that each epoch does not tokenise them again.
_REMEMBERED = 2**18


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._seen: dict[str, list[int]] = {}
        self.size: int = tokenizer.get_vocab_size()
        end = tokenizer.token_to_id(END)
        spellings = [self.encode([gap + slot for slot in SLOTS]) for gap in (" ", "")]
        if end is None or any(len(ids) != 1 for spelling in spellings for ids in spelling):
            raise InputError(f"The base model's tokenizer needs {END} and a token for each letter of {SLOTS}.")
        self.end = end
        # The slots' ids after a space, then with none.
        self.slots = [[ids[0] for ids in spelling] for spelling in spellings]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [item.ids for item in self.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]

    def continuations(self, texts: Iterable[str]) -> list[list[int]]:
        """Each text as it follows a prompt: after a space, and ended."""
        wanted = list(texts)
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        fresh = list({text for text in wanted if text not in self._seen})
        for text, ids in zip(fresh, self.encode([f" {text}" for text in fresh]), strict=True):
            self._seen[text] = [*ids, self.end]
        return [self._seen[text] for text in wanted]

    def decode(self, rows: Sequence[Sequence[int]]) -> list[str]:
        return [" ".join(text.split()) for text in self.tokenizer.decode_batch(rows)]


def pretrained_vocabulary(name: str) -> Vocabulary:
    from transformers.utils import cached_file

    try:
        path = Path(name, "tokenizer.json") if Path(name).is_dir() else cached_file(name, "tokenizer.json")
        tokenizer = Tokenizer.from_file(str(path))
    except Exception:  # tokenizers raises nothing more specific
        raise InputError(
            f"Cannot load tokenizer.json from {name}. Name a GPT-2 model on the Hub, or its folder."
        ) from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return Vocabulary(tokenizer)


def character_vocabulary(texts: Iterable[str]) -> Vocabulary:
    """One token a character. An ASCII character takes the space before it along, which halves equations."""
    plain = string.ascii_letters + string.digits + string.punctuation
    characters = sorted({*plain, " ", "\n", *(character for text in texts for character in text)} - {UNKNOWN})
    tokens = [END, UNKNOWN, *(f" {character}" for character in plain), *characters]
    tokenizer = Tokenizer(models.WordLevel({token: n for n, token in enumerate(tokens)}, unk_token=UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r" [!-~]|[\s\S]"), "isolated")
    tokenizer.decoder = decoders.Fuse()
    tokenizer.add_special_tokens([END])
    return Vocabulary(tokenizer)
