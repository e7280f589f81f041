"""Runs the conformance suite's skills scenarios: conformance.py SUITE URL.

The suite exits with 0 after a warning or a skipped check, so its results are read instead.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

SCENARIOS = ["enumeration", "manifest", "directory"]
# Each protocol version, with the checks that do not apply to it.
VERSIONS = {
    "2026-07-28": set(),
    "2025-11-25": {"sep-2640-skills-list-cache-attributes", "sep-2640-skills-get-cache-attributes"},
}


def count_passed(suite, url, scenario, version):
    with tempfile.TemporaryDirectory() as results:
        command = [suite, "server", "--url", url, "--scenario", f"sep-2640-skills-{scenario}"]
        command += ["--spec-version", version, "--force", "--output-dir", results]
        run = subprocess.run(command, capture_output=True, text=True, timeout=300)
        files = Path(results).rglob("checks.json")
        checks = [check for file in files for check in json.loads(file.read_text("utf-8"))]
    applicable = [check for check in checks if check["id"] not in VERSIONS[version]]
    failed = [check for check in applicable if check["status"] != "SUCCESS"]
    if run.returncode or failed or not applicable:
        sys.exit(f"{run.stdout}{run.stderr}{json.dumps(failed, indent=2)}\n{scenario} failed on {version}")
    return len(applicable)


if __name__ == "__main__":
    suite, url = sys.argv[1:]
    for version in VERSIONS:
        counts = (f"{name} {count_passed(suite, url, name, version)}" for name in SCENARIOS)
        print(f"conformance on {version}, checks passed:", ", ".join(counts))
