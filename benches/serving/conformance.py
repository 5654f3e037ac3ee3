"""Runs the scenarios of the MCP conformance suite that apply to Veracas. Needs Node.js 22.

    python3 benches/serving/conformance.py target/release/veracas

Exits with 1 if a check fails or warns, or if a scenario passes none.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from clients import Http, Json

SUITE = ["npx", "--yes", "@modelcontextprotocol/conformance@0.2.0-alpha.12", "server"]
IN_BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"]
SCENARIOS = {
    "2025-11-25": [*IN_BOTH, "server-initialize", "ping"],
    "2026-07-28": [
        *IN_BOTH,
        "server-stateless",
        "caching",
        "http-header-validation",
        "sep-2164-resource-not-found",
        "server-sse-multiple-streams",
        "input-required-result-unsupported-methods",
    ],
}


def applies(check: Json) -> bool:
    needs_its_own_tool = "does not list the diagnostic tool" in (
        check.get("errorMessage") or ""
    )
    return check["status"] not in ("INFO", "SKIPPED") and not needs_its_own_tool


def passes(url: str, revision: str, scenario: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        choice = ["--spec-version", revision, "--scenario", scenario]
        command = [*SUITE, "--url", url, *choice, "--output-dir", folder]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        paths = Path(folder).glob("*/checks.json")
        every = [check for path in paths for check in json.loads(path.read_text())]
    checks = list(filter(applies, every))
    failed = [check for check in checks if check["status"] != "SUCCESS"]
    passed, others = len(checks) - len(failed), len(every) - len(checks)
    print(
        f"{revision} {scenario}: {passed} of {len(checks)} pass, {others} do not apply"
    )
    for check in failed:
        print(f"    {check['id']}: {check.get('errorMessage')}")
    if not every:
        print(done.stderr)
    return bool(checks) and not failed


def main(binary: str) -> bool:
    server = Http(binary)
    try:
        results = [
            passes(server.url, revision, scenario)
            for revision, scenarios in SCENARIOS.items()
            for scenario in scenarios
        ]
    finally:
        server.process.kill()
    return all(results)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(not main(sys.argv[1]))
