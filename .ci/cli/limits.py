"""Bad input is refused quickly and within 1 GB of address space, and input at each limit works.

Quickly means a second of CPU beyond what `find` needs to list the same files. On a slow machine,
listing 50,000 folders takes most of a second by itself.

Usage: limits.py CARGO_SKILLS
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

MIB = 1 << 20
NOBODY = 65534


def skill(root: Path, name: str = "notes", extra: str = "", size: int = 0) -> Path:
    (root / name).mkdir(parents=True)
    text = f"---\nname: {name}\ndescription: Turns notes into action items.\n{extra}\n---\nGo.\n"
    (root / name / "SKILL.md").write_text(text + ("[a](b.md) " * (size // 10)).ljust(size)[len(text):])
    return root / name


def files(folder: Path, sizes: list[int]) -> None:
    for index, size in enumerate(sizes):
        with open(folder / f"{index}.md", "wb") as file:
            file.truncate(size)


def filled(folder: Path, total: int) -> None:
    """Adds eight files, so that the skill has `total` bytes."""
    taken = (folder / "SKILL.md").stat().st_size + 7 * 64 * MIB
    files(folder, [64 * MIB] * 7 + [total - taken])


def skills(root: Path, count: int) -> None:
    for index in range(count):
        skill(root, f"s{index}")


def forbidden(root: Path) -> None:
    (skill(root) / "private.txt").touch(mode=0)


# Each lays out input at its limit, plus `past`.
LIMITS = {
    "SKILL.md size": lambda root, past: skill(root, size=4 * MIB + past),
    "frontmatter size": lambda root, past: skill(root, extra="a: " + "x" * (65536 - 60 + past)),
    "YAML depth": lambda root, past: skill(root, extra="a: " + "[" * (31 + past * 30_000) + "]" * 31),
    "YAML nodes": lambda root, past: skill(root, extra="a: [" + "1," * (9993 + past) + "]"),
    "folder depth": lambda root, past: skill(root.joinpath(*"d" * (31 + past))),
    "file size": lambda root, past: files(skill(root), [64 * MIB + past]),
    "skill size": lambda root, past: filled(skill(root), 512 * MIB + past),
    "files in a skill": lambda root, past: files(skill(root), [0] * (49_999 + past)),
    "skills": lambda root, past: skills(root, 50_000 + past),
}
UNREADABLE = {
    "a pipe": lambda root: os.mkfifo(skill(root) / "pipe"),
    "a link to itself": lambda root: (skill(root) / "loop").symlink_to("loop"),
    "a name that is not UTF-8": lambda root: (skill(root) / os.fsdecode(b"caf\xe9")).touch(),
    "a file without permission": forbidden,
}


def cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def expect(title: str, lay_out: Callable[[Path], object], rules: set[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        program = shutil.copy(sys.argv[1], scratch)
        lay_out(Path(scratch, "skills"))
        start = cpu_of_children()
        subprocess.run(["find", "skills"], cwd=scratch, stdout=subprocess.DEVNULL, check=True)
        listed = cpu_of_children()
        done = subprocess.run(
            [program, "check", "skills", "--format", "json"],
            cwd=scratch,
            capture_output=True,
            timeout=60,
            # Each thread reserves address space, so their number must not depend on the machine.
            env={**os.environ, "RAYON_NUM_THREADS": "2"},
            # Root can read anything.
            user=NOBODY if os.geteuid() == 0 else None,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)),
        )
        listing, seconds = listed - start, cpu_of_children() - listed
    assert done.returncode == bool(rules), f"{title}: {done}"
    errors = {found["rule"] for found in json.loads(done.stdout)["diagnostics"] if found["severity"] == "error"}
    print(f"{title}: {', '.join(errors) or 'works'}, {seconds:.2f} s (find: {listing:.2f} s)", flush=True)
    assert errors == rules and (seconds < 1 + listing or not rules)


if __name__ == "__main__":
    for title, lay_out in LIMITS.items():
        expect(f"{title}, at the limit", lambda root: lay_out(root, 0), set())
        expect(f"{title}, past it", lambda root: lay_out(root, 1), {"limit-exceeded"})
    for title, lay_out in UNREADABLE.items():
        expect(title, lay_out, {"unreadable"})
