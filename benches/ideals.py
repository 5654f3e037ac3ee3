"""Compares the `ideal` tool with Singular, which must be on PATH.

    python benches/ideals.py compare target/release/veracas [--count 200] [--seed 1]
    python benches/ideals.py time target/release/veracas

`compare` runs every op on each seeded random ideal, and has Singular judge the answers. `time`
sets the processor time of whole calls, check included, against that of Singular's `std`. Either
exits with 1 if it is not met.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any

Report = dict[str, Any]

# For each op, a Singular expression that is true if the answer is right. The ideals are I and J,
# and the answer stands for `$`.
JUDGES = {
    "groebner": "same_basis(ideal($), I)",
    "contains": "$ == (size(reduce(J, std(I))) == 0)",
    "eliminate": "same_basis(ideal($), eliminate(I, J[1]))",
    "intersect": "same_basis(ideal($), intersect(I, J))",
    "quotient": "same_basis(ideal($), quotient(I, J))",
    "saturate": "same_basis(ideal($), saturated(I, J))",
    "radical": "same_basis(ideal($), radical(I))",
    "dimension": "$ == dim(std(I))",
    "degree": "$ == mult(std(I)) * (dim(std(I)) >= 0)",
    "hilbert_series": "same_series($, I)",
    "hilbert_polynomial": "same_growth($, I)",
    "resolution": "same_betti($, I)",
    "is_prime": "$ == prime_ideal(I)",
    "primary_decomposition": "same_components(list($), I)",
}

# Hilbert's T is written as the first variable.
PRELUDE = """
LIB "primdec.lib"; option(redSB); option(redTail);
proc same(ideal a, ideal b) {
  return(size(reduce(a, std(b))) == 0 && size(reduce(b, std(a))) == 0); }
proc same_basis(ideal a, ideal b) {
  b = simplify(std(b), 3);
  if (size(a) != size(b)) { return(0); }
  int i, j, n;
  for (i = 1; i <= size(a); i++) { for (j = 1; j <= size(b); j++) { n = n + (a[i] == b[j]); } }
  return(n == size(b)); }
proc saturated(ideal a, ideal b) {
  ideal c = quotient(a, b);
  while (!same(a, c)) { a = c; c = quotient(a, b); }
  return(c); }
proc same_series(poly top, poly bottom, ideal a) {
  a = std(a);
  if (dim(a) < 0) { return(top == 0); }
  def v = hilb(a, 1); poly p; int i;
  for (i = 1; i <= size(v); i++) { p = p + v[i] * var(1)^(i - 1); }
  return(top * (1 - var(1))^nvars(basering) == p * bottom); }
proc same_growth(poly p, ideal a) {
  a = std(a); int d;
  for (d = 30; d < 30 + nvars(basering); d++) {
    if (subst(p, var(1), d) != size(kbase(a, d))) { return(0); } }
  return(1); }
proc same_betti(intvec numbers, ideal a) {
  a = std(a);
  if (dim(a) < 0) { return(numbers == 0); }
  def old = basering;
  execute("ring wide = (" + charstr(old) + "), (" + varstr(old) + ", h), dp;");
  ideal b = homog(imap(old, a), h);
  return(numbers == intvec(betti(mres(b, 0)))); }
proc prime_ideal(ideal a) {
  if (dim(std(a)) < 0) { return(0); }
  list parts = minAssGTZ(a);
  return(size(parts) == 1 && same(parts[1], a)); }
proc same_components(list ours, ideal a) {
  if (dim(std(a)) < 0) { return(size(ours) == 0); }
  list theirs = primdecGTZ(a); ideal meet = 1; int i, j, n;
  for (i = 1; i <= size(ours); i++) {
    meet = intersect(meet, ours[i][1]);
    for (j = 1; j <= size(theirs); j++) {
      n = n + (same(ours[i][2], theirs[j][2]) && (ours[i][3] || same(ours[i][1], theirs[j][1])));
    } }
  return(n == size(ours) && n == size(theirs) && same(meet, a)); }
"""

JUDGE_SECONDS = 20


@dataclass
class Problem:
    names: list[str]
    generators: list[str]
    modulus: int

    def arguments(self, op: str) -> dict[str, Any]:
        modulus = {"modulus": self.modulus} if self.modulus else {}
        return {"op": op, "generators": self.generators, "vars": self.names, **modulus}

    def declaration(self, order: str = "dp") -> str:
        ring = f"ring R = {self.modulus}, ({','.join(self.names)}), {order};"
        return f"{ring} ideal I = {','.join(self.generators)};"


def polynomial(rng: random.Random, names: list[str], degree: int, graded: bool) -> str:
    terms: list[str] = []
    for _ in range(rng.randint(1, 3)):
        size = degree if graded or not terms else rng.randint(0, degree)
        coefficient = f"({rng.choice([-3, -2, -1, 1, 1, 2, 5])})"
        terms.append("*".join([coefficient, *rng.choices(names, k=size)]))
    return " + ".join(terms)


def random_problem(rng: random.Random) -> Problem:
    """Some generators are products, so that there are several components and embedded ones."""
    names = ["x", "y", "z", "w"][: rng.randint(2, 4)]
    graded = rng.random() < 0.5
    generators = []
    for _ in range(rng.randint(2, 3)):
        degrees = rng.choice([[2], [2], [3], [1, 1], [1, 2]])
        factors = [polynomial(rng, names, degree, graded) for degree in degrees]
        generators.append("*".join(f"({factor})" for factor in factors))
    return Problem(names, generators, rng.choice([0, 0, 32003]))


def second_argument(rng: random.Random, problem: Problem, op: str) -> list[str]:
    others = [polynomial(rng, problem.names, rng.randint(1, 2), False) for _ in "ab"]
    if op == "eliminate":
        return [rng.choice(problem.names)]
    if op == "contains":
        member = " + ".join(f"({a})*{b}" for a, b in zip(others, problem.generators))
        return [rng.choice([member, others[0]])]
    if op in ("intersect", "quotient", "saturate"):
        return others[: rng.randint(1, 2)]
    return []


def call(binary: str, calls: list[dict[str, Any]]) -> list[Report]:
    lines = "".join(json.dumps({"tool": "ideal", "args": a}) + "\n" for a in calls)
    done = subprocess.run(
        [binary, "batch"], input=lines, capture_output=True, text=True, check=False
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def singular(script: str, seconds: int) -> str:
    command = ["Singular", "-q", "--no-rc", "--no-warn"]
    return subprocess.run(
        command,
        input=script + "\nquit;\n",
        capture_output=True,
        text=True,
        timeout=seconds,
        check=False,
    ).stdout


def with_fractions(text: str) -> str:
    """Singular reads `x^2/3` as a power of 2/3."""
    return re.sub(r"/(\d+)", r"*(1/\1)", text)


def members(text: str) -> str:
    return with_fractions(text[1:-1]) or "0"


def translated(op: str, report: Report, problem: Problem) -> str:
    result = str(report["result"])
    if op == "primary_decomposition":
        return ",".join(
            f"list(ideal({members(c['primary'])}), ideal({members(c['prime'])}), {c['embedded']:d})"
            for c in report["components"]
        )
    if op == "resolution":
        numbers = ",".join(str(n) for row in report["betti"] for n in row)
        return f"intvec({numbers or 0})"
    if op.startswith("hilbert"):
        result = result.replace("T", problem.names[0])
        if op == "hilbert_polynomial":
            return with_fractions(result)
        top, _, bottom = result.partition("/")
        return f"{top}, {bottom or 1}"
    if result.startswith("["):
        return members(result)
    return {"true": "1", "false": "0"}.get(result, result)


def judge(rng: random.Random, binary: str) -> Counter[str]:
    problem = random_problem(rng)
    calls = [
        {**problem.arguments(op), "other": second_argument(rng, problem, op)}
        for op in JUDGES
    ]
    calls.append({**problem.arguments("groebner"), "other": [], "order": "lex"})
    reports = call(binary, calls)
    script = [PRELUDE]
    for number, (args, report) in enumerate(zip(calls, reports, strict=True)):
        if report["status"] == "solved":
            op = args["op"]
            test = JUDGES[op].replace("$", translated(op, report, problem))
            script.append(problem.declaration("lp" if "order" in args else "dp"))
            script.append(f"ideal J = {','.join(args['other']) or 0};")
            script.append(f'"judged", {number}, ({test});\nkill R;')
    try:
        lines = singular("\n".join(script), JUDGE_SECONDS).splitlines()
    except subprocess.TimeoutExpired:
        return Counter({"Singular timed out": len(calls)})
    tally: Counter[str] = Counter()
    for number, (args, report) in enumerate(zip(calls, reports)):
        if report["status"] != "solved":
            outcome = report["status"]
        elif f"judged {number} 1" in lines:
            outcome = f"agreed, {report['check']['level']}"
        else:
            outcome = "disagreed" if f"judged {number} 0" in lines else "not judged"
        if not outcome.startswith("agreed"):
            print(outcome, json.dumps(args), report.get("result", ""), flush=True)
        tally[outcome] += 1
    return tally


def compare(binary: str, count: int, seed: int) -> bool:
    tally: Counter[str] = Counter()
    for number in range(count):
        tally += judge(random.Random(f"{seed} {number}"), binary)
    for outcome, times in tally.most_common():
        print(f"{times:6} {outcome}")
    return not any(
        tally[bad] for bad in ("disagreed", "not judged", "suspect", "failed")
    )


def cyclic(n: int, modulus: int) -> Problem:
    names = [f"x{i}" for i in range(n)]
    sums = [
        " + ".join("*".join((names * 2)[i : i + size]) for i in range(n))
        for size in range(1, n)
    ]
    return Problem(names, [*sums, "*".join(names) + " - 1"], modulus)


def katsura(n: int, modulus: int) -> Problem:
    """In n + 1 variables, with 2^n solutions."""
    span = range(-n, n + 1)
    quadrics = [
        " + ".join(f"x{abs(i)}*x{abs(m - i)}" for i in span if abs(m - i) <= n)
        + f" - x{m}"
        for m in range(n)
    ]
    linear = " + ".join(f"x{abs(i)}" for i in span) + " - 1"
    return Problem([f"x{i}" for i in range(n + 1)], [linear, *quadrics], modulus)


def processor_seconds() -> float:
    """Of all the programs run so far, on all their threads."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def race(binary: str) -> bool:
    met = True
    for name, problem in [
        ("cyclic-7 modulo 32003", cyclic(7, 32003)),
        ("katsura-9 modulo 32003", katsura(9, 32003)),
        ("katsura-7 over Q", katsura(7, 0)),
    ]:
        start = processor_seconds()
        size = int(singular(f"{problem.declaration()} size(std(I));", 600))
        middle = processor_seconds()
        [report] = call(
            binary, [{**problem.arguments("groebner"), "timeout_ms": 600_000}]
        )
        ours, theirs = processor_seconds() - middle, middle - start
        right = report["status"] == "solved" and report["result"].count(",") + 1 == size
        note = f"{size} polynomials" if right else "no answer of the right size"
        print(
            f"{name}: {ours:.2f} s, Singular {theirs:.2f} s, {ours / theirs:.2f} ({note})"
        )
        met = met and right and ours <= theirs
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare `ideal` with Singular.")
    parser.add_argument("mode", choices=["compare", "time"])
    parser.add_argument("binary")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.mode == "time":
        sys.exit(0 if race(options.binary) else 1)
    sys.exit(0 if compare(options.binary, options.count, options.seed) else 1)


if __name__ == "__main__":
    main()
