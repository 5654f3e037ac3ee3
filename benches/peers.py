#!/usr/bin/env python3
"""Times Veracas beside its peers, and prints each ratio with the one to reach.

    benches/peers.py target/release/veracas FOLDER [--every 25] [--rows claims,steps]

FOLDER has the cases in `data/`, and in `tools/` the scorer (`score.py`) and the adapter for other
algebra systems (`peer.py`). Needs Linux, mpmath, and the peers: SymPy, Math-Verify and
python-flint from PyPI, MPFR's headers, and `maxima`, `giac`, `fricas` and `Singular` on the path.
Exits with 1 if a ratio is not reached.

A time is the processor time of one call to a running, warmed-up system, so other load on the
machine matters little. That of Veracas includes the protocol and the check; that of a peer leaves
out the adapter. A ratio is of the medians, over the cases that both get right.
"""

import argparse
import importlib
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

Case = dict[str, Any]
# For each case that a system got right, the seconds it took.
Times = dict[str, float]

BENCHES = Path(__file__).resolve().parent
WARM_UP_CASES = 8
MPFR = "cargo bench -q -p veracas-numeric --features oracle --bench mpfr"


def processor_seconds(pid: int) -> float:
    # Linux encodes the clock of another process so; Python has no `clock_getcpuclockid`.
    return time.clock_gettime(~pid << 3 | 2)


def descendants(pid: int) -> Iterator[int]:
    for task in Path(f"/proc/{pid}/task").iterdir():
        for child in map(int, (task / "children").read_text().split()):
            yield child
            yield from descendants(child)


def members(chain: str) -> list[str]:
    """The members of a LaTeX chain of equalities, since Math-Verify compares only two."""
    chain = re.sub(
        r"\\(begin|end)\{(align|eqnarray|equation)\w*\*?\}|\\\\|&", " ", chain
    )
    found, depth = [""], 0
    for char in chain:
        depth += (char == "{") - (char == "}")
        if char == "=" and depth == 0:
            found.append("")
        else:
            found[-1] += char
    return [member.strip(" \n.,") for member in found]


@dataclass
class Bench:
    binary: str
    folder: Path
    every: int
    timeout_ms: int

    @property
    def scorer(self) -> Any:
        return importlib.import_module("score")

    def sample(self, name: str) -> tuple[list[Case], list[Case]]:
        """Cases to warm up with, and cases to time."""
        cases: list[Case] = self.scorer.load(self.folder / "data" / f"{name}.jsonl")
        return cases[1 :: len(cases) // WARM_UP_CASES], cases[:: self.every]

    def served(self, name: str, peer: str | None = None) -> Times:
        """The times of a peer behind the adapter, or else of Veracas."""
        os.environ["PEER"] = peer or ""
        program = self.folder / "tools" / "peer.py" if peer else self.binary
        server = self.scorer.Server(str(program))
        warm_up, cases = self.sample(name)
        answers = []
        try:
            for case in warm_up:
                server.call(case["tool"], case["args"], self.timeout_ms)
            for case in cases:
                own = server.process.pid
                pids = list(descendants(own)) if peer else [own]
                before = sum(map(processor_seconds, pids))
                report = server.call(case["tool"], case["args"], self.timeout_ms)
                if report.get("status") != "solved":
                    continue
                # A clock is brought up to date only when its process stops running.
                time.sleep(0.001)
                seconds = sum(map(processor_seconds, pids)) - before
                answers.append((case, report, seconds))
        finally:
            server.stop()
        # Grading between the calls would empty the caches that the next one needs.
        return {
            case["id"]: seconds
            for case, report, seconds in answers
            if self.is_right(case, report)
        }

    def is_right(self, case: Case, report: Case) -> bool:
        """An answer that is right but for its form counts, which favours the peers."""
        grade, why = self.scorer.judge(case, report)
        return grade == "right" or why in ("general and real", "counterexample")

    def math_verify(self, name: str) -> Times:
        library = importlib.import_module("math_verify")
        limit = max(1, self.timeout_ms // 1000)

        def holds(case: Case) -> bool:
            texts = members(case["args"]["steps"])
            read = [library.parse(f"${text}$", parsing_timeout=limit) for text in texts]
            return all(
                library.verify(a, b, timeout_seconds=limit) for a, b in pairwise(read)
            )

        warm_up, cases = self.sample(name)
        for case in warm_up:
            holds(case)
        times = {}
        for case in cases:
            before = time.process_time()
            if holds(case) == case["expect"]["holds"]:
                times[case["id"]] = time.process_time() - before
        return times


def compare(work: str, ours: Times, peer: str, theirs: Times, goal: float) -> bool:
    """Prints one line, and says whether Veracas is `goal` times as fast."""
    both = ours.keys() & theirs.keys()
    if not both:
        print(f"{work:22} {peer:12} no case that both get right")
        return False
    own, other = (
        1000 * statistics.median(t[case] for case in both) for t in (ours, theirs)
    )
    is_met = other / own >= goal
    print(
        f"{work:22} {peer:12} {len(both):4} cases {own:8.2f} ms against {other:8.2f} ms "
        f"{other / own:7.2f}x as fast; goal {goal:g}x {'met' if is_met else 'NOT met'}",
        flush=True,
    )
    return is_met


def beside(bench: Bench, work: str, goals: dict[str, float]) -> bool:
    ours = bench.served(work)
    met = [
        compare(work, ours, peer, bench.served(work, peer), goals[peer])
        for peer in goals
    ]
    return all(met)


def steps(bench: Bench) -> bool:
    work = "latex-steps"
    return compare(
        work, bench.served(work), "math-verify", bench.math_verify(work), 100
    )


def script(*command: str | Path) -> bool:
    """Runs a comparison that prints its own ratios."""
    return subprocess.run(command, cwd=BENCHES.parent, check=False).returncode == 0


def python(name: str, *arguments: str) -> bool:
    return script(sys.executable, BENCHES / name, *arguments)


ROWS: dict[str, Callable[[Bench], bool]] = {
    "claims": lambda bench: beside(
        bench, "antiderivative-claims", {"sympy": 100, "maxima": 3, "giac": 3}
    ),
    "steps": steps,
    "integrals": lambda bench: beside(
        bench, "integrals-textbook", {"giac": 2, "maxima": 2, "fricas": 2}
    ),
    "balls": lambda _: script(*MPFR.split()),
    "kernels": lambda bench: python("kernels.py", bench.binary),
    "ideals": lambda bench: python("ideals.py", "time", bench.binary),
    "scaling": lambda bench: python("serving/scaling.py", bench.binary),
    "startup": lambda bench: python("serving/startup.py", bench.binary),
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--every", type=int, default=25, help="time only every Nth case"
    )
    parser.add_argument("--timeout-ms", type=int, default=2000)
    parser.add_argument("--rows", default=",".join(ROWS), help="some of %(default)s")
    args = parser.parse_args()
    rows = args.rows.split(",")
    if unknown := [row for row in rows if row not in ROWS]:
        parser.error(f"no row is called {unknown[0]}; choose from {', '.join(ROWS)}")
    if args.every < 1:
        parser.error("--every must be at least 1")
    for needed in (
        args.binary,
        args.folder / "tools" / "score.py",
        args.folder / "data",
    ):
        if not needed.exists():
            parser.error(f"{needed} does not exist")
    sys.path.insert(0, str(args.folder / "tools"))
    bench = Bench(
        str(args.binary.resolve()), args.folder.resolve(), args.every, args.timeout_ms
    )
    met = [ROWS[row](bench) for row in rows]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
