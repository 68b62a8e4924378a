"""How often a table's text is read right, refused or garbled.

The files are small rosters and response files with model-written names, as each country's Excel saves them.
"""

import json
import random
from collections import Counter
from pathlib import Path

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


def outcome(text: str, encoding: str) -> str:
    try:
        return "right" if decode(text.encode(encoding), "")[0] == text else "garbled"
    except InputError:
        return "refused"


def main() -> None:
    results = {}
    for group, (encoding, _, _) in GROUPS.items():
        rng = random.Random(f"2 {group}")
        results[group] = Counter(outcome(sample(group, rng), encoding) for _ in range(200))
        print(group, dict(results[group]))
    write_atomically(Path(__file__).parent / "results" / "decoding.json", json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
