"""Measures the rules on public collections that they were not written against.

Usage: wild.py CARGO_SKILLS [RULE]

It prints the findings for each 100 skills, and the share of stale lines that are reported when a
skill is renamed. With a RULE, it prints that rule's seeded sample instead, to be labelled.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ARCHIVE = Path(__file__).resolve().parents[3] / "shared/wild-skills.tar.xz"
SEED = 19
SAMPLE_SIZE = 20
LEAST_RECALL = 0.8
NAME_LINE = re.compile(r"^name:\s*[\"']?([a-z0-9-]+)[\"']?\s*$", re.MULTILINE)

Line = tuple[Path, int]


@dataclass
class Finding:
    rule: str
    severity: str
    path: Path
    line: int | None
    message: str


def check(repository: Path) -> tuple[int, list[Finding]]:
    """Returns the number of skills, and the findings."""
    command = [sys.argv[1], "check", ".", "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=False, cwd=repository)
    report = json.loads(done.stdout)
    findings = [
        Finding(found["rule"], found["severity"], repository / found["path"], found["line"], found["message"])
        for found in report["diagnostics"]
    ]
    return report["skills"], findings


def skills_of(repository: Path) -> dict[str, Path]:
    """Returns the folder of each skill that is no copy, and is named after that folder."""
    folders = [file.parent for file in sorted(repository.rglob("SKILL.md")) if file.is_file()]
    outermost = [folder for folder in folders if not any(above in folders for above in folder.parents)]
    names = {}
    for folder in outermost:
        match = NAME_LINE.search((folder / "SKILL.md").read_text(errors="replace"))
        names[folder] = match[1] if match else folder.name
    copies = Counter([*names.values(), *(folder.name for folder in folders)])
    return {name: folder for folder, name in names.items() if name == folder.name and copies[name] == 2}


def prose_lines(folder: Path) -> Iterator[tuple[Line, str]]:
    """Yields the lines of a skill's Markdown that are outside code blocks and changelogs."""
    for file in sorted(folder.rglob("*.md")):
        if not file.is_file() or file.name.lower().startswith("changelog"):
            continue
        is_code = False
        for number, text in enumerate(file.read_text(errors="replace").split("\n"), start=1):
            is_code ^= text.lstrip().startswith("```")
            if not is_code:
                yield (file, number), text


def names_in(text: str) -> set[str]:
    """A word with a hyphen counts unless it is in a file name or an address. A plain word must be marked."""
    text = re.sub(r"https?://\S+", "", text)
    compound = re.findall(r"(?<![\w.@-])([a-z0-9]+(?:-[a-z0-9]+)+)(?![\w-]|\.\w)", text, re.ASCII)
    marked = re.findall(r"(?:`|\*\*)/?([a-z0-9]+)(?:`|\*\*)", text)
    return {*compound, *marked, *re.findall(r"\.\./([a-z0-9]+)/", text)}


def reported_after_rename(repository: Path, folder: Path) -> set[Line]:
    """Renames one skill for a moment, and returns the lines whose findings give its old name."""
    skill_md = folder / "SKILL.md"
    original = skill_md.read_bytes()
    renamed = folder.with_name("given-another-name")
    skill_md.write_text(NAME_LINE.sub(f"name: {renamed.name}", original.decode(), count=1))
    folder.rename(renamed)
    _, findings = check(repository)
    renamed.rename(folder)
    skill_md.write_bytes(original)
    return {(found.path, found.line) for found in findings if found.line and folder.name in found.message}


def measure_renames(repository: Path) -> tuple[int, int, int]:
    """Returns how many skills were renamed, how many lines went stale, and how many were reported."""
    # This is a mirror, in links, which would keep every old name alive.
    shutil.rmtree(repository / ".gemini", ignore_errors=True)
    skills = skills_of(repository)
    stale: dict[str, set[Line]] = {}
    for own_name, folder in skills.items():
        for line, text in prose_lines(folder):
            for name in names_in(text) & skills.keys() - {own_name}:
                stale.setdefault(name, set()).add(line)
    reported = 0
    for name, lines in stale.items():
        found = reported_after_rename(repository, skills[name])
        reported += len(lines & found)
    return len(stale), sum(map(len, stale.values())), reported


def print_counts(skills: int, findings: list[Finding]) -> None:
    print(f"{len(findings)} findings in {skills} skills: {100 * len(findings) / skills:.1f} for each 100")
    for (severity, rule), count in Counter((found.severity, found.rule) for found in findings).most_common():
        print(f"  {severity} {rule}: {count}, or {100 * count / skills:.1f} for each 100")


def print_sample(findings: list[Finding], top: Path) -> None:
    for found in random.Random(SEED).sample(findings, min(SAMPLE_SIZE, len(findings))):
        print(f"{found.path.relative_to(top)}:{found.line}: {found.message}")
        if found.line:
            print("   ", found.path.read_text(errors="replace").split("\n")[found.line - 1][:300])


def check_renames(repositories: list[Path]) -> None:
    all_stale = all_reported = 0
    for repository in repositories:
        renamed, stale, reported = measure_renames(repository)
        print(f"  {repository.name}: {renamed} renamed, and {reported} of {stale} stale lines reported")
        all_stale += stale
        all_reported += reported
    print(f"{all_reported} of {all_stale} stale lines are reported: {all_reported / all_stale:.1%}")
    assert all_reported >= LEAST_RECALL * all_stale


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(ARCHIVE) as archive:
        archive.extractall(scratch, filter="tar")
        top = Path(scratch, "wild-skills")
        repositories = sorted(folder for folder in top.iterdir() if folder.is_dir())
        results = [check(repository) for repository in repositories]
        findings = [found for _, own in results for found in own]
        if len(sys.argv) > 2:
            print_sample([found for found in findings if found.rule == sys.argv[2]], top)
        else:
            print_counts(sum(skills for skills, _ in results), findings)
            check_renames(repositories)


if __name__ == "__main__":
    main()
