"""Checks that real agents see what `hello-skills skills install --agents-md` wrote.

Usage: unshare --net real_agents.py HELLO_SKILLS TOOLS

TOOLS is the folder of install-tools. Each agent gets a scratch home and a made-up key, and sends its
first request to a server in this process. The script refuses to run where there is any network but
loopback.
"""

import json
import os
import pty
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SECONDS_TO_FIRST_REQUEST = 120
KEY = "made-up-key"
# The block has the skill's name too, so its description or its path shows that the agent found it.
SIGNS_OF_SKILL = ["Runs the hello-skills command", "hello-skills/SKILL.md"]
SIGN_OF_BLOCK = "These skills come with `hello-skills`"
FOR_USERS_ONLY = "greet-loudly"
OWN_RULE = "Always water the ferns"
# The files that a user may have already, for each agent. Those in `~` are for the user's scope.
OWN_FILES = {
    "claude-code": [
        ["AGENTS.md"],
        ["CLAUDE.md"],
        ["AGENTS.md", "CLAUDE.md"],
        [".claude/CLAUDE.md"],
        [".claude/AGENTS.md"],
        ["CLAUDE.local.md"],
        ["../AGENTS.md"],
        ["~/.claude/CLAUDE.md"],
    ],
    "codex": [
        ["AGENTS.md"],
        ["AGENTS.override.md"],
        ["AGENTS.md", "AGENTS.override.md"],
        ["~/.codex/AGENTS.md"],
        ["~/.codex/AGENTS.override.md"],
    ],
    "gemini-cli": [["GEMINI.md"]],
}

requests: queue.Queue[str] = queue.Queue()


class Handler(BaseHTTPRequestHandler):
    """Keeps each request for a model, and refuses it."""

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if any(route in self.path for route in ["/messages", "/responses", "enerateContent"]):
            requests.put(json.dumps(json.loads(body), ensure_ascii=False))
        self.send_error(400)

    def log_message(self, format: str, *args: object) -> None:
        pass


@dataclass
class Agent:
    name: str
    command: list[str]
    variables: dict[str, str]


def agents(url: str) -> list[Agent]:
    provider = f'model_providers.scripted={{name="scripted", base_url="{url}/v1", wire_api="responses"}}'
    codex_settings = ["-c", "model_provider=scripted", "-c", provider, "-c", "analytics.enabled=false"]
    return [
        Agent(
            "claude-code",
            ["claude", "-p", "hi"],
            {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
        ),
        Agent("codex", ["codex", "exec", *codex_settings, "hi"], {}),
        Agent(
            "gemini-cli",
            ["gemini", "-m", "gemini-2.5-flash", "-p", "hi"],
            {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        ),
    ]


def scratch_machine(root: Path, tools: Path) -> tuple[Path, dict[str, str]]:
    """Makes a home directory and a project, and returns the project and the environment."""
    home = root / "home"
    project = root / "project"
    home.mkdir()
    subprocess.run(["git", "init", "--quiet", project], check=True)
    path = f"{tools}/agents/node_modules/.bin:{tools}/mcp/node/bin:/usr/bin:/bin"
    return project, {"HOME": str(home), "PATH": path}


def set_up_gemini(home: Path) -> None:
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps(settings))


def first_request(agent: Agent, project: Path, environment: dict[str, str]) -> str:
    while not requests.empty():
        requests.get()
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen(
            agent.command,
            cwd=project,
            env=environment | agent.variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            return requests.get(timeout=SECONDS_TO_FIRST_REQUEST)
        except queue.Empty:
            log.seek(0)
            sys.exit(f"error: {agent.name} sent no request:\n{log.read().decode(errors='replace')}")
        finally:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def check_agent(agent: Agent, scope: str, hello: Path, tools: Path) -> list[str]:
    """Returns what is wrong. With the scope `none`, the skills are installed and then removed."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        project, environment = scratch_machine(Path(root), tools)
        if agent.name == "gemini-cli":
            set_up_gemini(Path(environment["HOME"]))

        def run(*arguments: str) -> str:
            command = [str(hello), "skills", *arguments, "--agent", agent.name]
            return subprocess.check_output(command, cwd=project, env=environment, text=True)

        output = run("install", "--agents-md", "--scope", "user" if scope == "user" else "project")
        if scope == "none":
            run("uninstall")
        request = first_request(agent, project, environment)

    is_expected = scope != "none"
    checks = {
        "the skill": any(sign in request for sign in SIGNS_OF_SKILL) == is_expected,
        "the block": (SIGN_OF_BLOCK in request) == is_expected,
        "the skill for users only": FOR_USERS_ONLY not in request,
        "installing that skill": agent.name == "gemini-cli" or f"{FOR_USERS_ONLY}: installed" in output,
    }
    return [what for what, is_right in checks.items() if not is_right]


def check_own_rules(agent: Agent, files: list[str], hello: Path, tools: Path, is_mended: bool = False) -> list[str]:
    """The rule in the last of `files`, which the agent reads, must stay in force beside the block.

    With `is_mended`, the file for the block is made first, as if it had hidden the user's, and `update` follows.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        project, environment = scratch_machine(Path(root), tools)
        if agent.name == "gemini-cli":
            set_up_gemini(Path(environment["HOME"]))

        def run(*arguments: str) -> None:
            subprocess.check_output([str(hello), "skills", *arguments], cwd=project, env=environment)

        scope = "user" if files[-1].startswith("~") else "project"
        install = ["install", "--agents-md", "--scope", scope, "--agent"]
        if is_mended:
            run(*install, agent.name)
        for file in files:
            path = project / file.replace("~", environment["HOME"])
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"{OWN_RULE} of {file}.\n")
        if is_mended:
            run("update")
        else:
            run(*install, agent.name)
            run(*install, *OWN_FILES)
        request = first_request(agent, project, environment)

    checks = {"the user's rule": f"{OWN_RULE} of {files[-1]}." in request, "the block": SIGN_OF_BLOCK in request}
    return [what for what, is_right in checks.items() if not is_right]


def check_picker(hello: Path, tools: Path) -> list[str]:
    """On a terminal, the user keeps the detected agent, and ticks Claude Code too."""
    with tempfile.TemporaryDirectory() as root:
        project, environment = scratch_machine(Path(root), tools)
        Path(environment["HOME"], ".roo").mkdir()
        keyboard, terminal = pty.openpty()
        command = [str(hello), "skills", "install"]
        child = subprocess.Popen(
            command, cwd=project, env=environment, stdin=terminal, stderr=terminal, stdout=subprocess.DEVNULL
        )
        os.close(terminal)
        for key in [b"j", b"j", b" ", b"\r"]:
            time.sleep(0.5)
            os.read(keyboard, 1 << 16)
            os.write(keyboard, key)
        child.wait(timeout=30)
        made = sorted(path.name for path in project.iterdir())
    return [] if made == [".claude", ".git", ".roo"] else [f"the picker made {made}"]


def main() -> None:
    hello, tools = (Path(argument).resolve() for argument in sys.argv[1:])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    if [link["ifname"] for link in links] != ["lo"]:
        sys.exit("error: run this under `unshare --net`, so that no agent can reach a real service")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    failures = check_picker(hello, tools)

    def tell(case: str, wrong: list[str]) -> None:
        print(f"{case}: {'wrong about ' + ', '.join(wrong) if wrong else 'as expected'}", flush=True)
        failures.extend(wrong)

    for agent in agents(f"http://127.0.0.1:{server.server_port}"):
        for scope in ["project", "user", "none"]:
            tell(f"{agent.name}, {scope}", check_agent(agent, scope, hello, tools))
        for files in OWN_FILES[agent.name]:
            tell(f"{agent.name}, with {' and '.join(files)}", check_own_rules(agent, files, hello, tools))
        if agent.name == "claude-code":
            tell(f"{agent.name}, mended", check_own_rules(agent, ["AGENTS.md"], hello, tools, is_mended=True))
    if failures:
        sys.exit(f"error: {'; '.join(failures)}")


if __name__ == "__main__":
    main()
