"""Time and peak memory of a whole `ruleproof check` on lists of 5,000 and 50,000 cards."""

import csv
import random
import tempfile
from pathlib import Path

from measuring import RULEPROOF, measure, print_heading, print_row

HEADER = ["Id", "Name", "Type", "Faction", "Cost", "Attack", "Health", "Keywords", "Text", "Image", "Unique", "Qty"]


def cards(size):
    """A sound list, but for one id that is repeated."""
    chance = random.Random(size)
    for number in range(1, size + 1):
        name = " ".join("".join(chance.choice("bdfgklmnprst") + chance.choice("aeiou") for _ in range(4)) for _ in "ab")
        yield [
            f"C{number - (number == size // 2):05}",
            name.title(),
            chance.choice(["Creature", "Spell", "Relic"]),
            chance.choice(["Crown", "Guild", "Wild"]),
            *(chance.randint(0, 9) for _ in range(3)),
            chance.choice(["", "Flying", "Haste, Flying"]),
            f"When {name} enters play, draw {chance.randint(1, 3)} cards.",
            f"art/{number}.png",
            chance.choice(["", "x"]),
            chance.randint(1, 4),
        ]


def main():
    print_heading("A long card list", "cards", "time", "peak memory")
    for size in (5_000, 50_000):
        rows = list(cards(size))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "cards.csv")
            with path.open("w", newline="") as file:
                csv.writer(file).writerows([HEADER, *rows])
            answer, seconds, megabytes = measure(RULEPROOF, "check", path, "--json")
        assert answer["read"][0]["copies"] == sum(row[-1] for row in rows), answer["read"]
        assert [each["code"] for each in answer["findings"]] == ["overlap"], answer["findings"]
        print_row(f"{size:,}", f"{seconds:.2f} s", f"{megabytes} MB")


if __name__ == "__main__":
    main()
