"""Measures the rules on public collections that they were not written against.

Usage: wild.py CARGO_SKILLS [RULE]

It prints the findings for each 100 skills. With a RULE, it prints that rule's seeded sample
instead, to be labelled.
"""

import json
import random
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ARCHIVE = Path(__file__).resolve().parents[3] / "shared/wild-skills.tar.xz"
SEED = 19
SAMPLE_SIZE = 20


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


def print_counts(skills: int, findings: list[Finding]) -> None:
    print(f"{len(findings)} findings in {skills} skills: {100 * len(findings) / skills:.1f} for each 100")
    for (severity, rule), count in Counter((found.severity, found.rule) for found in findings).most_common():
        print(f"  {severity} {rule}: {count}, or {100 * count / skills:.1f} for each 100")


def print_sample(findings: list[Finding], top: Path) -> None:
    for found in random.Random(SEED).sample(findings, min(SAMPLE_SIZE, len(findings))):
        print(f"{found.path.relative_to(top)}:{found.line}: {found.message}")
        if found.line:
            print("   ", found.path.read_text(errors="replace").split("\n")[found.line - 1][:300])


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


if __name__ == "__main__":
    main()
