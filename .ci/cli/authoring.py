"""Checks `pack` with other people's tools, and `test` on published requests.

Usage: authoring.py CARGO_SKILLS TOOLS_FOLDER
"""

import functools
import json
import subprocess
import sys
import tempfile
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import skills_ref

SHARED = Path(__file__).resolve().parents[3] / "shared"
REAL = SHARED / "real-skills/skills"
FIGURES = Path(__file__).resolve().parents[2] / "docs/figures.md"
CLI, TOOLS = sys.argv[1], Path(sys.argv[2])


class Server(ThreadingHTTPServer):
    # The client asks for every skill at once.
    request_queue_size = 1024


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def run(*arguments: str | Path) -> dict:
    done = subprocess.run([CLI, *arguments, "--format", "json"], capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def passing(*flags: str) -> dict[str, Path]:
    """The folder of each published skill that `check` has no error for."""
    errors = [Path(found["path"]).resolve() for found in run("check", REAL, *flags)["diagnostics"] if found["severity"] == "error"]
    folders = {skill["name"]: Path(skill["path"]).resolve() for skill in run("list", REAL)["skills"]}
    return {name: folder for name, folder in folders.items() if not any(error.is_relative_to(folder) for error in errors)}


def files(folder: Path) -> dict[Path, bytes]:
    paths = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {path: (folder / path).read_bytes() for path in paths if path.parts[0] != "evals"}


def archives(scratch: Path) -> None:
    skills = passing("--profile", "anthropic")
    quirks = 0
    for archive in run("pack", *skills.values(), "--as", "skill", "--out", scratch / "dist")["written"]:
        zipfile.ZipFile(archive).extractall(scratch / "unpacked")
    for name, folder in skills.items():
        assert files(scratch / "unpacked" / name) == files(folder), name
        errors = skills_ref.validate(scratch / "unpacked" / name)
        # Its parser refuses this valid YAML in the source too.
        assert all("JSONesque flow mapping" in error for error in errors), (name, errors)
        quirks += bool(errors)
    assert len(skills) > 100
    print(f"skills-ref accepts {len(skills) - quirks} of {len(skills)} unpacked archives, and refuses {quirks} by its quirks")


def well_known(scratch: Path) -> None:
    skills = passing()
    run("pack", *skills.values(), "--as", "well-known", "--out", scratch / "site")
    server = Server(("127.0.0.1", 0), functools.partial(Quiet, directory=scratch / "site"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    project = scratch / "home/project"
    project.mkdir(parents=True)
    command = [TOOLS / "npm/node_modules/.bin/skills", "add", f"http://127.0.0.1:{server.server_port}", "--skill", "*", "--agent", "claude-code", "--copy", "--yes"]
    env = {"HOME": str(project.parent), "PATH": f"{TOOLS}/mcp/node/bin:/usr/bin:/bin", "DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True, timeout=300, check=False)
    server.shutdown()
    assert done.returncode == 0, done.stdout + done.stderr
    wrong = [name for name, folder in skills.items() if files(project / ".claude/skills" / name) != files(folder)]
    assert len(skills) > 100 and not wrong, wrong
    print(f"npx skills installs {len(skills)} skills from the index, and their files match")


def requests(scratch: Path) -> None:
    data, bodies = (json.loads((SHARED / f"search/{name}.json").read_text()) for name in ("queries", "bodies"))
    for name, description in data["skills"].items():
        folder = scratch / "skills" / name
        (folder / "evals").mkdir(parents=True)
        (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: {json.dumps(description)}\n---\n{bodies[name]}")
        cases = [{"query": request["query"], "should_trigger": True} for request in data["queries"] if request["skill"] == name]
        (folder / "evals/triggers.json").write_text(json.dumps(cases))
    report = run("test", scratch / "skills")
    print(f"test passes {report['passed']} of {len(report['cases'])} requests")
    figure = f"| With bodies | {report['passed']} "
    assert len(report["cases"]) == len(data["queries"]) and figure in FIGURES.read_text(), figure


for part in (archives, well_known, requests):
    with tempfile.TemporaryDirectory() as folder:
        part(Path(folder))
