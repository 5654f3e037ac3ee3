#!/usr/bin/env python3
"""Measures how often `diagnosis` names one sign or number whose change repairs a broken chain.

    benches/diagnosis.py target/release/veracas CASES.jsonl

Takes the `check_steps` cases that are expected to fail. Each repair is put in the place of its
member, and the step is checked again by a separate call.
"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def batch(binary: str, calls: list[Json]) -> list[Json]:
    lines = "\n".join(map(json.dumps, calls))
    done = subprocess.run(
        [binary, "batch"], input=lines, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def repaired_step(report: Json) -> Json | None:
    step = report.get("first_invalid")
    diagnosis = report["transitions"][step - 1].get("diagnosis", {}) if step else {}
    if not step or diagnosis.get("kind") not in ("sign", "number"):
        return None
    left, right = report["parsed"]["steps"][step - 1 : step + 1]
    sides = {"left": left, "right": right, diagnosis["side"]: diagnosis["repaired"]}
    return {"tool": "verify_equal", "args": sides}


def main(binary: str, path: str) -> None:
    cases = [
        json.loads(line) for line in Path(path).read_text().splitlines() if line.strip()
    ]
    broken = [
        c
        for c in cases
        if c["tool"] == "check_steps" and c["expect"].get("holds") is False
    ]
    repairs = [repaired_step(report) for report in batch(binary, broken)]
    for case, repair in zip(broken, repairs, strict=True):
        if repair is None:
            print("no single edit:", case["id"])
    checked = batch(binary, [repair for repair in repairs if repair])
    mended = sum(report.get("verdict") in ("proved", "supported") for report in checked)
    print(
        f"{mended}/{len(broken)} repaired by one sign or number ({mended / len(broken):.1%})"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
