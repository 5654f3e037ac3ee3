#!/usr/bin/env python3
"""Runs seeded, generated problems through Veracas, PARI/GP and SymPy, and compares the answers.

    benches/differential.py target/release/veracas [--count 20] [--seed 1] [--kinds factor,det]

Needs `gp` on the path, and SymPy. Times are processor times. Veracas is timed from outside, so
its time includes starting, reading, checking and printing; the others time only the computation.
Exits with 1 if Veracas calls an answer solved and every other system that answered disagrees.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy  # type: ignore[import-untyped, unused-ignore]

X, Y, Z, W = VARIABLES = sympy.symbols("x y z w")
SECONDS_EACH = 10

Report = dict[str, Any]


def read(text: str) -> Any:
    """An answer of Veracas or GP, as a SymPy value."""
    names = {
        "i": sympy.I,
        "e": sympy.E,
        "true": 1,
        "false": 0,
        "root_of": sympy.CRootOf,
    }
    text = text.replace("lambda", "x").replace("^", "**").replace(" E", "E")
    return sympy.sympify(text, locals=names)


def result(report: Report) -> Any:
    return read(report["result"])


def exactly(value: Any) -> object:
    if isinstance(value, (list, tuple)):
        return [exactly(item) for item in value]
    return sympy.expand(value)


def as_points(points: Iterable[Sequence[Any]]) -> object:
    """Tuples of numbers, in any order, to nine decimal places."""

    def rounded(value: Any) -> tuple[float, float]:
        number = complex(sympy.N(value, 20))
        return round(number.real, 9), round(number.imag, 9)

    return sorted([rounded(value) for value in point] for point in points)


def as_factors(powers: Iterable[Sequence[Any]]) -> object:
    """Factors with their exponents, in any order, up to constants."""
    polys = [(sympy.Poly(base, *VARIABLES), int(exponent)) for base, exponent in powers]
    return sorted(
        (str(poly.monic()), exponent) for poly, exponent in polys if not poly.is_ground
    )


@dataclass(frozen=True)
class Problem:
    tool: str
    args: dict[str, object]
    gp: str | None
    with_sympy: Callable[[], Any]
    from_report: Callable[[Report], Any] = result
    canonical: Callable[[Any], object] = exactly


def text(expr: Any) -> str:
    return str(expr).replace("**", "^")


def polynomial(
    rng: random.Random, variables: Sequence[Any], degree: int, terms: int
) -> Any:
    """Never constant: its first term has the full degree."""

    def term(size: int) -> Any:
        coefficient = rng.choice([-1, 1]) * rng.randint(1, 20)
        return coefficient * sympy.Mul(*rng.choices(variables, k=size))

    return term(degree) + sum(term(rng.randrange(degree)) for _ in range(terms - 1))


def factoring(rng: random.Random, variables: Sequence[Any], degree: int) -> Problem:
    parts = [
        polynomial(rng, variables, rng.randint(2, degree), degree + 1) for _ in range(3)
    ]
    product = sympy.expand(parts[0] ** rng.randint(1, 2) * parts[1] * parts[2])
    return Problem(
        "rewrite",
        {"expr": text(product), "form": "factor"},
        f"[Vec(row) | row <- Vec(factor({text(product)})~)]",
        lambda: sympy.factor_list(product)[1],
        lambda report: [
            part.as_base_exp() for part in sympy.Mul.make_args(result(report))
        ],
        as_factors,
    )


def solving(equations: list[Any], unknowns: Sequence[Any], gp: str | None) -> Problem:
    def with_sympy() -> Any:
        if len(unknowns) == 1:
            return [[root] for root in set(sympy.real_roots(equations[0]))]
        solutions = sympy.solve(equations, unknowns, dict=True)
        points = [
            [sympy.N(each[name], 30, chop=True) for name in unknowns]
            for each in solutions
        ]
        return [point for point in points if all(value.is_real for value in point)]

    return Problem(
        "solve",
        {
            "constraints": [text(e) for e in equations],
            "vars": [str(name) for name in unknowns],
        },
        gp,
        with_sympy,
        lambda report: [
            [read(s[str(name)]) for name in unknowns] for s in report["solutions"]
        ],
        as_points,
    )


def real_roots(rng: random.Random) -> Problem:
    product = sympy.expand(
        sympy.Mul(*(polynomial(rng, [X], rng.randint(1, 5), 5) for _ in "abc"))
    )
    gp = f"my(f = {text(product)}); [[r] | r <- Vec(polrootsreal(f / gcd(f, f')))]"
    return solving([product], [X], gp)


def linear_system(rng: random.Random) -> Problem:
    unknowns = sympy.symbols("u1:9")
    a, b = invertible(rng, len(unknowns)), integers(rng, len(unknowns), 1)
    equations = list(a * sympy.Matrix(unknowns) - b)
    return solving(
        equations, unknowns, f"[Vec(matsolve({gp_matrix(a)}, {gp_matrix(b)})[, 1])]"
    )


def conic_system(rng: random.Random) -> Problem:
    circle = (X - rng.randint(-2, 2)) ** 2 + Y**2 - rng.randint(5, 30)
    other = rng.choice([X * Y, X**2 - Y, X + rng.randint(1, 5) * Y]) - rng.randint(1, 4)
    return solving([sympy.expand(circle), other], [X, Y], None)


def integers(rng: random.Random, rows: int, columns: int) -> Any:
    return sympy.Matrix(rows, columns, lambda _i, _j: rng.randint(-20, 20))


def invertible(rng: random.Random, size: int) -> Any:
    """Odd on the diagonal and even elsewhere, so the determinant is odd."""
    return 2 * integers(rng, size, size) + sympy.eye(size)


def gp_matrix(a: Any) -> str:
    return "Mat([" + ";".join(",".join(map(text, row)) for row in a.tolist()) + "])"


def on_matrix(op: str, a: Any, gp: str, with_sympy: Callable[[Any], Any]) -> Problem:
    args: dict[str, object] = {"op": op, "a": text(a.tolist())}
    return Problem("matrix", args, gp.format(gp_matrix(a)), lambda: with_sympy(a))


def determinant(a: Any) -> Problem:
    return on_matrix("det", a, "matdet({})", lambda a: a.det(method="domain-ge"))


def symbolic_determinant(rng: random.Random) -> Problem:
    return determinant(
        sympy.Matrix(5, 5, lambda _i, _j: polynomial(rng, [X, Y, Z], 1, 2))
    )


def inverse(rng: random.Random) -> Problem:
    gp = "[Vec(row) | row <- Vec(({}^-1)~)]"
    return on_matrix("inverse", invertible(rng, 15), gp, lambda a: a.inv().tolist())


def rank(rng: random.Random) -> Problem:
    inner = rng.randint(5, 15)
    a = integers(rng, 20, inner) * integers(rng, inner, 25)
    return on_matrix("rank", a, "matrank({})", lambda a: a.to_DM().rank())


def charpoly(rng: random.Random) -> Problem:
    a = integers(rng, 15, 15)
    return on_matrix("charpoly", a, "charpoly({})", lambda a: a.charpoly(X).as_expr())


def eigenvalues(rng: random.Random) -> Problem:
    """A disguised block matrix, whose eigenvalues have degree 2 and 3."""
    change = sympy.Matrix(
        5, 5, lambda i, j: rng.randint(-2, 2) if i > j else int(i == j)
    )
    a = change * sympy.diag(integers(rng, 2, 2), integers(rng, 3, 3)) * change.inv()
    return Problem(
        "matrix",
        {"op": "eigenvalues", "a": text(a.tolist())},
        f"Vec(polroots(charpoly({gp_matrix(a)})))",
        lambda: a.eigenvals(multiple=True),
        canonical=lambda values: as_points([value] for value in values),
    )


def on_integers(
    op: str, args: list[int], gp: str, with_sympy: Callable[..., Any]
) -> Problem:
    arguments: dict[str, object] = {"op": op, "args": [str(arg) for arg in args]}
    return Problem(
        "number_theory", arguments, gp.format(*args), lambda: with_sympy(*args)
    )


def integer_factors(rng: random.Random) -> Problem:
    n = rng.getrandbits(40) * rng.getrandbits(60) + 2
    return Problem(
        "number_theory",
        {"op": "factor", "args": [str(n)]},
        f"[Vec(row) | row <- Vec(factor({n})~)]",
        lambda: sympy.factorint(n).items(),
        lambda report: report["factors"],
        lambda powers: sorted(
            (int(prime), int(exponent)) for prime, exponent in powers
        ),
    )


def totient(rng: random.Random) -> Problem:
    return on_integers(
        "totient", [rng.getrandbits(70) + 1], "eulerphi({})", sympy.totient
    )


def next_prime(rng: random.Random) -> Problem:
    return on_integers(
        "next_prime", [rng.getrandbits(200)], "nextprime({} + 1)", sympy.nextprime
    )


def mod_pow(rng: random.Random) -> Problem:
    args = [rng.getrandbits(1024) + 2 for _ in range(3)]
    return on_integers("mod_pow", args, "lift(Mod({0}, {2})^{1})", pow)


KINDS: dict[str, Callable[[random.Random], Problem]] = {
    "factor": lambda rng: factoring(rng, [X], 12),
    "factor-multivariate": lambda rng: factoring(
        rng, [X, Y, Z, W][: rng.randint(2, 4)], 4
    ),
    "real-roots": real_roots,
    "linear-system": linear_system,
    "conic-system": conic_system,
    "det": lambda rng: determinant(integers(rng, 40, 40)),
    "det-symbolic": symbolic_determinant,
    "inverse": inverse,
    "rank": rank,
    "charpoly": charpoly,
    "eigenvalues": eigenvalues,
    "integer-factors": integer_factors,
    "totient": totient,
    "next-prime": next_prime,
    "mod-pow": mod_pow,
}


@dataclass(frozen=True)
class Run:
    """A system's answers, `None` where it gave none, and the seconds that they all took."""

    answers: list[Any]
    seconds: float


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_veracas(binary: str, problems: list[Problem]) -> Run:
    calls = [
        {"id": str(k), "tool": p.tool, "args": p.args} for k, p in enumerate(problems)
    ]
    lines = "".join(json.dumps(call) + "\n" for call in calls)
    one_thread = {**os.environ, "RAYON_NUM_THREADS": "1"}
    start = child_seconds()
    done = subprocess.run(
        [binary, "batch"],
        input=lines,
        env=one_thread,
        capture_output=True,
        text=True,
        check=False,
    )
    seconds = child_seconds() - start
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    if len(reports) != len(problems):
        sys.exit(
            f"veracas gave {len(reports)} reports for {len(problems)} calls: {done.stderr}"
        )
    answers = [
        problem.from_report(report) if report["status"] == "solved" else None
        for problem, report in zip(problems, reports, strict=True)
    ]
    return Run(answers, seconds)


def run_gp(problems: list[Problem]) -> Run | None:
    if any(problem.gp is None for problem in problems):
        return None
    # The answers are printed after the clock is read.
    steps = [
        f"r{k} = iferr(alarm({SECONDS_EACH}, {p.gp}), e, e);"
        for k, p in enumerate(problems)
    ]
    prints = [
        f'print(if(type(r{k}) == "t_ERROR", "None", r{k}));'
        for k in range(len(problems))
    ]
    script = "\n".join(
        ["x; y; z; w; t = getabstime();", *steps, "print(getabstime() - t);", *prints]
    )
    command = [
        "gp",
        "-q",
        "-f",
        "-D",
        "parisizemax=1G",
        "-D",
        "nbthreads=1",
        "-D",
        "debugmem=0",
    ]
    done = subprocess.run(
        command, input=script + "\n", capture_output=True, text=True, check=True
    )
    milliseconds, *lines = done.stdout.splitlines()
    if len(lines) != len(problems):
        sys.exit(
            f"gp gave {len(lines)} answers for {len(problems)} problems: {done.stderr}"
        )
    return Run([read(line) for line in lines], max(int(milliseconds), 1) / 1000)


def run_sympy(problems: list[Problem]) -> Run:
    def give_up(_signal: int, _frame: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    answers = []
    start = time.process_time()
    for problem in problems:
        signal.alarm(SECONDS_EACH)
        try:
            answers.append(problem.with_sympy())
        except (TimeoutError, NotImplementedError):
            answers.append(None)
        finally:
            signal.alarm(0)
    return Run(answers, time.process_time() - start)


def compare(
    kind: str, problems: list[Problem], ours: Run, others: dict[str, Run | None]
) -> int:
    """Prints the row of one kind and its disagreements; gives the count of outvoted answers."""
    notes, outvoted = [], 0
    for k, problem in enumerate(problems):
        if ours.answers[k] is None:
            notes.append(f"  not solved: {json.dumps(problem.args)[:300]}")
            continue
        answer = problem.canonical(ours.answers[k])
        given = {name: run.answers[k] for name, run in others.items() if run}
        agree = {
            name: problem.canonical(a) == answer
            for name, a in given.items()
            if a is not None
        }
        outvoted += bool(agree) and not any(agree.values())
        differing = [name for name, same in agree.items() if not same]
        notes += [
            f"  differs from {name}: {json.dumps(problem.args)[:300]}"
            for name in differing
        ]

    def answered(run: Run) -> str:
        return f"{sum(answer is not None for answer in run.answers)}/{len(problems)}"

    cells = [
        f"{kind:<20}",
        f"{answered(ours):>7}",
        f"{1000 * ours.seconds / len(problems):9.1f}",
    ]
    for run in others.values():
        cells.append(
            f"{answered(run):>7} {ours.seconds / run.seconds:7.2f}"
            if run
            else f"{'-':>15}"
        )
    print(" ".join(cells), *notes, sep="\n", flush=True)
    return outvoted


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("binary", help="the veracas binary, built with --release")
    parser.add_argument("--count", type=int, default=20, help="problems of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--kinds", default=",".join(KINDS), help="from: " + ", ".join(KINDS)
    )
    options = parser.parse_args()
    kinds = options.kinds.split(",")
    if options.count < 1 or not set(kinds) <= set(KINDS):
        parser.error(f"--count must be positive, and --kinds from: {', '.join(KINDS)}")

    print("A ratio is the time of Veracas over that of the other system.")
    print(
        f"{'kind':<20} {'solved':>7} {'ms each':>9} {'GP':>7} {'ratio':>7} {'SymPy':>7} {'ratio':>7}"
    )
    outvoted = 0
    for kind in kinds:
        rng = random.Random(f"{options.seed} {kind}")
        problems = [KINDS[kind](rng) for _ in range(options.count)]
        ours = run_veracas(options.binary, problems)
        outvoted += compare(
            kind, problems, ours, {"GP": run_gp(problems), "SymPy": run_sympy(problems)}
        )
    print(f"{outvoted} solved answers disagree with every other system.")
    return int(outvoted > 0)


if __name__ == "__main__":
    sys.exit(main())
