"""Writes generated skills: a 6 KB SKILL.md with a few links, and three 2.5 KB resources."""

import itertools
import random
import sys
from pathlib import Path

COMMON = "the a of to and in for with when each then if that is it from use file user step".split()
SYLLABLES = [c + v for c in "bcdfgklmnprstv" for v in "aeiou"]


def write_skills(root: Path, count: int, linked: bool = False) -> None:
    """Writes `count` skills under `root`, the same on every run, unless they are there."""
    done = root / "complete"
    if done.exists():
        return
    rng = random.Random(1)
    words = COMMON + ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))) for _ in range(8000)]
    # Zipf's law, as in real text.
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def sentence() -> str:
        return " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(8, 16))).capitalize() + "."

    def fill(text: str, size: int, prefix: str = "") -> str:
        while len(text) < size:
            text += f"{prefix}{sentence()} {sentence()}\n"
        return text

    for index in range(count):
        name = f"skill-{index:05}"
        head = (
            f"---\nname: {name}\ndescription: {sentence()} Use when {sentence().lower()}\nlicense: MIT\n---\n"
            f"# Skill {index}\n\nRead [the guide](references/guide.md) and [the API](references/api.md#calls),\n"
            "or [the site](https://example.com/docs). Then run `scripts/run.py`.\n\n"
        )
        if linked:
            head += f"First read [one](../skill-{(index + 1) % count:05}/SKILL.md) and `../skill-{index // 2:05}/scripts/run.py`.\n\n"
        files = {
            "SKILL.md": fill(head, 6000),
            "references/guide.md": fill("# Guide\n\nSee [the API](api.md).\n\n", 2500),
            "references/api.md": fill("# API\n\n", 2500),
            "scripts/run.py": fill("#!/usr/bin/env python3\n", 2500, "# "),
        }
        for path, text in files.items():
            (root / name / path).parent.mkdir(parents=True, exist_ok=True)
            (root / name / path).write_text(text)
    done.touch()


if __name__ == "__main__":
    write_skills(Path(sys.argv[1]), int(sys.argv[2]))
