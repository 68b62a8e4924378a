"""How often each way of decoding a table gets it right, refuses it, or garbles it.

The files are small rosters and response files with model-written names, as each country's Excel saves them.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import chardet
import charset_normalizer

from mwpgen.classroom.class_lists import parse_class_list
from mwpgen.errors import InputError
from mwpgen.files import write_atomically
from mwpgen.tables.decoding import decode

PLAIN = "Liam Olivia Noah Emma Ava Mason Aiden Priya Omar Grace Jack Maya Ethan Harper Leo Aisha Wei Kai Ruby Sam"
FAMILY = "Smith Brown Patel Kim Jones Davis Lopez Chen Wilson Khan Moore Clark"
WESTERN = """Zoë José Chloé François Siobhán Björn Muñoz Sofía Müller Inês Émile O’Brien Søren Ramón João Núñez Renée
Noël Anaïs Seán Mónica Jesús Åsa Jürgen Niccolò Hélène Begoña Gonçalo Maëlle Óscar Ángel Peña Jérôme Raúl Günther"""
# Each group's encoding, its names, and whether they are a few among English ones.
GROUPS = {
    "UTF-8": ("utf-8", f"{WESTERN} Nguyễn 李明 Łukasz Иван محمد", True),
    "UTF-16": ("utf-16", f"{WESTERN} Nguyễn 李明 Łukasz Иван محمد", True),
    "Western Windows, a few accents": ("cp1252", WESTERN, True),
    "Western Windows, many accents": ("cp1252", WESTERN, False),
    "Western Windows, long": ("cp1252", WESTERN, True),
    "Mac Roman": ("mac_roman", WESTERN, True),
    "Central European": (
        "cp1250",
        "Łukasz Małgorzata Paweł Jiří Tomáš Zdeněk Michał Śliwa Bożena Győző Anna Jan",
        False,
    ),
    "Turkish": ("cp1254", "Ayşe Çağla İbrahim Gökhan Barış Yiğit Özge Şule Mehmet Elif", False),
    "Cyrillic": ("cp1251", "Иван Мария Ольга Дмитрий Анна Сергей Наташа Павел Юлия Артём", False),
    "Greek": ("cp1253", "Γιώργος Μαρία Ελένη Νίκος Σοφία Δημήτρης Άννα Κώστας", False),
    "Arabic": ("cp1256", "محمد فاطمة علي مريم أحمد ليلى يوسف نور", False),
    "Chinese": ("gbk", "李明 王芳 张伟 刘洋 陈静 杨磊 赵敏 黄丽", False),
    "Japanese": ("cp932", "さくら 太郎 花子 ひろし ゆい 健太 美咲 蓮", False),
    "Korean": ("cp949", "김민준 이서연 박지호 최수아 정도윤 강하은", False),
}
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "gb18030", "cp932", "cp949"]


def sample(group: str, rng: random.Random) -> str:
    _, names, is_mixed = GROUPS[group]
    size = rng.choice([300, 3000] if group.endswith("long") else [3, 8, 20, 30])
    pupils = rng.choices(names.split(), k=rng.randint(1, 3) if is_mixed else size)
    pupils += rng.choices(PLAIN.split(), k=size - len(pupils))
    rng.shuffle(pupils)
    if is_mixed and rng.random() < 0.5:
        pupils = [f"{name} {rng.choice(FAMILY.split())}" for name in pupils]
    kind = rng.randrange(3)
    if kind == 0:
        rows = [["name"], *([name] for name in pupils)]
    elif kind == 1:
        cells = (["soccer", "cats", "art", "Minecraft", ""], ["she/her", "he/him", ""], ["support", "core", ""])
        rows = [["name", "interests", "pronouns", "level"], *([name, *map(rng.choice, cells)] for name in pupils)]
    else:
        rows = [["student", *(f"q{n}" for n in range(1, 11))], *([name, *rng.choices("01", k=10)] for name in pupils)]
    separator = rng.choice(",,;\t")
    return "".join(separator.join(row) + "\r\n" for row in rows)


def with_chardet(data: bytes, among: list[str] | None) -> str | None:
    found = chardet.detect(data, max_bytes=len(data), include_encodings=among, no_match_encoding=None)["encoding"]
    return found and data.decode(found)


def with_normalizer(data: bytes, among: list[str] | None) -> str | None:
    best = charset_normalizer.from_bytes(data, cp_isolation=among).best()
    return None if best is None else str(best)


def as_roster(data: bytes) -> str | None:
    """The reader of tables, and then the roster's check of each name."""
    try:
        parse_class_list(data, "", most=10_000)
        return decode(data, "")[0]
    except InputError:
        return None


CANDIDATES: dict[str, Callable[[bytes], str | None]] = {
    "mwpgen, as a roster": as_roster,
    "chardet, any encoding": partial(with_chardet, among=None),
    "chardet, Windows pages": partial(with_chardet, among=UNICODE + PAGES),
    "chardet, Western only (mwpgen)": partial(with_chardet, among=UNICODE + PAGES[:1]),
    "charset-normalizer, any encoding": partial(with_normalizer, among=None),
    "charset-normalizer, Western only": partial(with_normalizer, among=UNICODE + PAGES[:1]),
}


def measure(read: Callable[[bytes], str | None], group: str, files: int, seed: int) -> list[int]:
    """How many files were right, refused and garbled."""
    rng, outcomes = random.Random(f"{seed} {group}"), Counter[str]()
    for text in (sample(group, rng) for _ in range(files)):
        found = read(text.encode(GROUPS[group][0]))
        outcomes["right" if found == text else "refused" if found is None else "garbled"] += 1
    return [outcomes[name] for name in ("right", "refused", "garbled")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(GROUPS), help="such as UTF-8 (default: all)")
    parser.add_argument("--files", type=int, default=200, help="for each group")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    results = {}
    for name, read in CANDIDATES.items():
        results[name] = {group: measure(read, group, args.files, args.seed) for group in args.groups}
        print(name, json.dumps(results[name]), flush=True)
    if args.output:
        record = {"files": args.files, "seed": args.seed, "right, refused, garbled": results}
        write_atomically(args.output, json.dumps(record) + "\n")


if __name__ == "__main__":
    main()
