"""Checks the command on published skills, against skills-ref and the SARIF schema.

Usage: published.py CARGO_SKILLS SARIF_SCHEMA
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import jsonschema
import skills_ref

SHARED = Path(__file__).resolve().parents[3] / "shared"
REAL = SHARED / "real-skills/skills"
sys.dont_write_bytecode = True
sys.path.insert(0, str(SHARED / "input-cases"))
from run import lay_out  # noqa: E402

# What skills-ref says when its parser refuses valid YAML. docs/cli.md lists these.
QUIRKS = ["JSONesque flow mapping"]


def check(path: Path, *flags: str) -> tuple[int, dict]:
    done = subprocess.run([sys.argv[1], "check", path, *flags], capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, json.loads(done.stdout)


def reference_errors(folder: Path) -> list[str]:
    try:
        return skills_ref.validate(folder)
    except (UnicodeDecodeError, RecursionError) as error:
        return [repr(error)]


def compare(folders: list[Path], title: str) -> None:
    quirks = 0
    for folder in folders:
        status, report = check(folder, "--profile", "spec", "--format", "json")
        theirs = reference_errors(folder)
        if bool(status) != bool(theirs):
            assert any(quirk in error for error in theirs for quirk in QUIRKS), f"{folder}: {report} but {theirs}"
            quirks += 1
    print(f"{title}: {len(folders) - quirks} of {len(folders)} verdicts are those of skills-ref, and {quirks} differ by its quirks")


def main() -> None:
    _, report = check(REAL, "--format", "json")
    errors = [(found["rule"], Path(found["path"]).parent.name) for found in report["diagnostics"] if found["severity"] == "error"]
    assert errors == [("name-mismatch", "search-speed-optimization"), ("name-mismatch", "sliding-time-window")], errors
    assert report["skills"] == 156
    expected = json.loads((SHARED / "real-skills/expected.json").read_text())
    compare([REAL / skill["folder"] for skill in expected.values()], "published skills")

    schema = json.loads(Path(sys.argv[2]).read_text())
    with tempfile.TemporaryDirectory() as scratch:
        folders = []
        for name, case in tomllib.loads((SHARED / "input-cases/cases.toml").read_text()).items():
            root = Path(scratch, name, "skills")
            lay_out(case, root)
            files = [Path(file) for file in case["files"] if "node_modules" not in file]
            folders += [root / file.parent for file in files if file.name.upper() == "SKILL.MD"]
        compare(folders, "input cases")
        for path in (REAL, Path(scratch)):
            _, log = check(path, "--format", "sarif", "--profile", "anthropic")
            assert log["runs"][0]["results"]
            jsonschema.validate(log, schema)
    print("The SARIF is valid.")


main()
