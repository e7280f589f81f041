"""Holds the build to the command, on the wild and the published skills.

Usage: build_and_linter.py CARGO_SKILLS

With the feature `lint`, a build must report what `check` does. Without it, a build must give the
same errors, and embed the same bytes.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "tmp/scratch"
MANIFEST = f"""[package]
name = "both"
edition = "2024"
publish = false
[dependencies]
skills-runtime = {{ path = "{ROOT}/runtime", default-features = false }}
[features]
lint = ["skills-runtime/lint"]
[package.metadata.skills.lints]
name-mismatch = "warn"
"""
MAIN = """static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();
fn main() {
    for skill in &SKILLS {
        println!("{} {:?} {:?}", skill.name(), Vec::from_iter(skill.requires()), skill.skill_md());
        for file in skill.resources() {
            println!("{} {} {:?}", file.path(), file.is_executable(), file.read().unwrap());
        }
    }
}
"""

# The severity, the rule and the place.
Findings = set[tuple[str, str, str]]


def build(package: Path, *flags: str) -> tuple[Findings, bytes]:
    """Returns what the build reports, and what the program prints."""
    (package / "src/main.rs").touch()
    command = ["cargo", "build", "--quiet", "--target-dir", str(TARGET), "--message-format", "json", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=package)
    found: Findings = set()
    for line in done.stdout.splitlines():
        text = json.loads(line).get("message", {}).get("message", "")
        if error := re.match(r"\[([a-z0-9-]+)\] .*\n *--> (.*)", text):
            found.add(("error", error[1], error[2]))
        warnings = re.findall(r"^(.*?): \[([a-z0-9-]+)\] ", text, re.MULTILINE)
        found |= {("warning", rule, place) for place, rule in warnings}
    assert (done.returncode != 0) == bool(errors(found)), done.stderr
    return found, b"" if done.returncode else subprocess.check_output(TARGET / "debug/both")


def check(package: Path) -> Findings:
    command = [sys.argv[1], "check", "--format", "short"]
    text = subprocess.run(command, capture_output=True, text=True, check=False, cwd=package).stdout
    lines = re.findall(r"^(.*?): (error|warning)\[([a-z0-9-]+)\]: ", text, re.MULTILINE)
    return {(severity, rule, place) for place, severity, rule in lines}


def errors(findings: Findings) -> Findings:
    return {found for found in findings if found[0] == "error"}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(SHARED / "wild-skills.tar.xz") as archive:
        archive.extractall(scratch, filter="tar")
        sources = [folder for folder in sorted(Path(scratch, "wild-skills").iterdir()) if folder.is_dir()]
        sources.append(shutil.copytree(SHARED / "real-skills/skills", Path(scratch, "published")))
        package = Path(scratch, "both")
        (package / "src").mkdir(parents=True)
        (package / "Cargo.toml").write_text(MANIFEST)
        (package / "src/main.rs").write_text(MAIN)
        (package / "build.rs").write_text('fn main() { println!("cargo::rerun-if-changed=skills"); }')
        shutil.copy(ROOT / "Cargo.lock", package)
        for source in sources:
            source.chmod(0o755)
            source.rename(package / "skills")
            linted, linted_output = build(package, "--features", "lint")
            plain, output = build(package)
            assert linted == check(package), (source.name, linted ^ check(package))
            assert plain <= linted and errors(plain) == errors(linted) and output == linted_output, source.name
            print(f"{source.name}: {len(linted)} findings, {len(plain)} without `lint`, {len(errors(plain))} errors")
            (package / "skills").rename(source)


if __name__ == "__main__":
    main()
