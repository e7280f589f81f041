"""Checks a packed plugin with Claude Code itself, and reads the evals of public collections.

Usage: unshare --net plugin.py CARGO_SKILLS TOOLS_FOLDER
"""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"
SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
PORTABLE_KEYS = {"$schema", "name", "version", "description", "author", "homepage", "repository", "license", "keywords"}
MANIFEST = """[package]
name = "{name}"
version = "1.2.0"
description = "Published skills."
authors = ["The Team <team@example.com>"]
homepage = "example.com/skills"
license = "MIT"
[package.metadata.skills.lints]
name-mismatch = "allow"
[workspace]
"""
LEAST_WILD_CASES = 240


def run(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> None:
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"error: {command} failed:\n{(done.stdout + done.stderr)[-3000:]}")


def check_plugin(cli: str, tools: Path, package_name: str, skills: Path, scratch: Path) -> None:
    package = scratch / package_name
    (package / "src").mkdir(parents=True)
    (package / "src/lib.rs").touch()
    (package / "Cargo.toml").write_text(MANIFEST.format(name=package_name))
    shutil.copytree(skills, package / "skills", copy_function=shutil.copyfile)
    run([cli, "pack", "--as", "plugin", "--out", "dist"], package)

    portable = json.loads((package / "dist/plugin.json").read_text())
    name = portable["name"]
    assert portable["$schema"] == SCHEMA and set(portable) <= PORTABLE_KEYS, portable
    assert re.fullmatch(r"[a-z0-9]+([.-][a-z0-9]+)*", name) and len(name) <= 64, name
    assert set(portable["author"]) <= {"name", "email", "url"}, portable

    (package / "home").mkdir()
    environment = {
        "HOME": str(package / "home"),
        "PATH": f"{tools}/agents/node_modules/.bin:{tools}/mcp/node/bin:/usr/bin:/bin",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    market = json.loads((package / "dist/.claude-plugin/marketplace.json").read_text())["name"]
    for arguments in [
        ["validate", "dist/.claude-plugin/plugin.json"],
        ["validate", "dist"],
        ["marketplace", "add", "./dist"],
        ["install", f"{name}@{market}"],
    ]:
        run(["claude", "plugin", *arguments], package, environment)
    print(f"Claude Code validates and installs the plugin of `{package_name}`, as {name}@{market}")


def count_wild_cases(cli: str, scratch: Path) -> None:
    with tarfile.open(SHARED / "wild-skills.tar.xz") as archive:
        archive.extractall(scratch, filter="tar")
    cases = 0
    left_out = 0
    for repository in sorted((scratch / "wild-skills").iterdir()):
        command = [cli, "test", str(repository), "--format", "json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        cases += len(json.loads(done.stdout)["cases"])
        left_out += done.stderr.count("speaks of another skill")
    print(f"test reads {cases} cases of the public collections, and omits {left_out} that may be for another skill")
    assert cases >= LEAST_WILD_CASES


def main() -> None:
    cli, tools = (Path(argument).resolve() for argument in sys.argv[1:])
    few = Path(__file__).resolve().parents[2] / "examples/lending/skills"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        check_plugin(str(cli), tools, "published_skills", SHARED / "real-skills/skills", scratch)
        for reserved in ["claude-tools", "agent-skills", "official-claude-notes", "tools-for-claude"]:
            check_plugin(str(cli), tools, reserved, few, scratch)
        count_wild_cases(str(cli), scratch)


if __name__ == "__main__":
    main()
