use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use veracas_numeric::{Budget, Field, Rational};
use veracas_parser::{Name, Relation, Syntax, parse};

use super::oracle::Oracle;
use super::range::{Range, Ranges};
use super::{Domain, Problem, Solved, polynomial_roots, real_set, solve};
use crate::{Context, Expr, expand};

fn read(text: &str) -> Expr {
    Expr::from_syntax(
        &parse(text).unwrap(),
        &Context::new(&Budget::unhurried(), Field::Real),
    )
    .unwrap()
}

fn solved(constraints: &[Syntax], vars: &str, domain: Domain, assume: &str) -> Solved {
    let budget = Budget::unhurried();
    let mut context = Context::new(&budget, Field::Real);
    assume
        .split_terminator(';')
        .for_each(|text| context.assume(&parse(text).unwrap()).unwrap());
    let vars: Vec<Name> = vars.split(' ').map(Name::from).collect();
    solve(
        &Problem {
            constraints,
            vars: &vars,
            domain,
            digits: 20,
        },
        &context,
    )
    .unwrap()
}

/// The input is `constraints | unknowns | assumptions`, by default in `x`. Solutions are parted by
/// `;` and compared by value, in order; a region is compared as text.
#[track_caller]
fn check(domain: Domain, input: &str, expected: &str) {
    let mut parts = input.split(" | ");
    let constraints: Vec<_> = parts
        .next()
        .unwrap()
        .split(';')
        .map(|text| parse(text).unwrap())
        .collect();
    let solved = solved(
        &constraints,
        parts.next().unwrap_or("x"),
        domain,
        parts.next().unwrap_or(""),
    );
    if let Some(region) = solved.region {
        return assert_eq!(region.formula.to_string(), expected);
    }
    let found: Vec<Expr> = solved
        .points
        .unwrap()
        .solutions
        .into_iter()
        .flat_map(|solution| solution.values)
        .collect();
    let expected: Vec<Expr> = expected
        .split_terminator(';')
        .flat_map(|solution| solution.split(" & "))
        .map(read)
        .collect();
    let budget = Budget::unhurried();
    let oracle = Oracle::new(Context::new(&budget, Field::Complex), 0, false);
    let same =
        |(a, b): (&Expr, &Expr)| oracle.truth(&a.compare(Relation::Equal, b)) == Ok(Some(true));
    assert!(
        found.len() == expected.len() && found.iter().zip(&expected).all(same),
        "{input}: {found:?}"
    );
}

#[track_caller]
fn real(input: &str, expected: &str) {
    check(Domain::Real, input, expected);
}

#[test]
fn polynomials() {
    real("x^4 - 2*x^3 - 3*x^2 + 4*x + 4", "-1; 2");
    real("x^3 + 3*x - 2", "cbrt(1 + sqrt(2)) - cbrt(sqrt(2) - 1)");
    real("8*x^3 - 6*x - 1", "cos(7*pi/9); cos(5*pi/9); cos(pi/9)");
    real(
        "x^3 - sqrt(2)*x^2 - 3*x + 3*sqrt(2)",
        "-sqrt(3); sqrt(2); sqrt(3)",
    );
    real("x^2 - 2*x + 1 + 1e-50", "");
    real("(x^2 - 1)/(x - 1) = 2", "");
    check(
        Domain::Complex,
        "x^3 = 8*i",
        "i - sqrt(3); -2*i; i + sqrt(3)",
    );
    check(Domain::Complex, "abs(x) + x = 2 + i", "3/4 + i");
}

#[test]
fn radicals_and_branches() {
    real("sqrt(x + sqrt(x + 11)) + sqrt(x - sqrt(x + 11)) = 4", "5");
    real("cbrt(2 - x) + sqrt(x - 1) = 1", "1; 2; 10");
    real(
        "sqrt(x + 2*sqrt(x - 1)) + sqrt(x - 2*sqrt(x - 1)) = 2",
        "x >= 1 and x <= 2",
    );
    real("abs(x - 1) + abs(x + 2) = 3", "x >= -2 and x <= 1");
    real("x^2 - 8*floor(x) + 7", "1; sqrt(33); sqrt(41); 7");
}

#[test]
fn exponentials_and_logarithms() {
    real("3*16^x + 2*81^x = 5*36^x", "0; 1/2");
    real("3^x + 4^x = 5^x", "2");
    real("2^x = x^2", "-2*LambertW(log(2)/2)/log(2); 2; 4");
    real("(x^2 - 5*x + 5)^(x^2 - 9*x + 20) = 1", "1; 2; 3; 4; 5");
    real("log(x)^2 - log(x^2) = 3", "exp(-1); exp(3)");
    real("x + log(x) = 3", "LambertW(exp(3))");
    real("exp(x) + exp(-x) = x^2 + 2", "0");
}

#[test]
fn trigonometry() {
    real("sin(x)*cos(x)", "pi*n/2");
    real("sin(3*x)/sin(x)", "pi*n + pi/3; pi*n + 2*pi/3");
    real("sec(x) + tan(x) = 1; 0 <= x < 2*pi", "0");
    real("sin(5*x) = cos(3*x); 0 <= x <= 1", "pi/16; pi/4; 5*pi/16");
    real("tan(x)*cot(x) = 1", "x > pi*n/2 and x < pi*n/2 + pi/2");
    real("atan(x + 1) + atan(x - 1) = atan(8/31)", "1/4");
}

#[test]
fn formulas() {
    real(
        "v = k*d^2 + m*d; d > 0 | d | k > 0; m > 0; v > 0",
        "(sqrt(m^2 + 4*k*v) - m)/(2*k)",
    );
    real("y = x/sqrt(1 + x^2)", "y/sqrt(1 - y^2)");
    real("y = x^2 + 2*x; x >= -1", "sqrt(y + 1) - 1");
    real("x^2 = a^2; x > 0", "abs(a)");
    real("x^a = c*x^b; x > 0 | x | c > 0; a > b", "c^(1/(a - b))");
    real("x^sqrt(2) = 2*x", "0; 2*2^sqrt(2)");
    real(
        "a*x > b",
        "(a > 0 and x > b/a) or (a < 0 and x < b/a) or (a = 0 and b < 0)",
    );
}

#[test]
fn systems() {
    real("x^2 + y^2 | x y", "0 & 0");
    real(
        "x^a*y^b = u; x = y; y > 0 | x y | a > 0; b > 0; u > 0",
        "u^(1/(a + b)) & u^(1/(a + b))",
    );
    real("x*y | x y", "0 & y; x & 0");
    real(
        "1/x + 1/y = 5; 1/x^2 + 1/y^2 = 13 | x y",
        "1/3 & 1/2; 1/2 & 1/3",
    );
    real("2^x*3^y = 12; 2^y*3^x = 18 | x y", "2 & 1");
    real(
        "r*cos(t) = 1; r*sin(t) = 1; r > 0; 0 <= t < 2*pi | r t",
        "sqrt(2) & pi/4",
    );
}

#[test]
fn integers() {
    let whole = |input, expected| check(Domain::Integer, input, expected);
    whole("3*x + 5*y = 7 | x y", "5*n + 4 & -3*n - 1");
    whole(
        "6*x + 9*y + 20*z = 44; x >= 0; y >= 0; z >= 0 | x y z",
        "1 & 2 & 1; 4 & 0 & 1",
    );
    whole("x^3 - y^3 = 91; x > 0 | x y", "3 & -4; 4 & -3; 6 & 5");
    whole(
        "1/x + 1/y + 1/z = 1; 0 < x <= y <= z | x y z",
        "2 & 3 & 6; 2 & 4 & 4; 3 & 3 & 3",
    );
    whole("x^2 - 3*y^2 = 2 | x y", "");
    whole("mod(3*x, 7) = 2", "7*n + 3");
    whole(
        "mod(x^2, 1000003) = 4",
        "1000003*n + 2; 1000003*n + 1000001",
    );
    whole("mod(x, 1009) = 1; mod(x, 1013) = 2", "1022117*n + 255278");
    whole("x^2 - 34*y^2 = -1 | x y", "");
    whole(
        "x^2 - 61*y^2 = 1; 0 < x < 10^15; y > 0 | x y",
        "1766319049 & 226153980",
    );
    whole("x^2 + y^2 = 10^12 + 61; 0 < x < y | x y", "529205 & 848494");
    whole("binomial(x, 2) = 45; x > 0", "10");
    whole("x! = 720", "6");
}

#[test]
fn real_sets_leave_out_points_with_no_value() {
    let budget = Budget::unhurried();
    for (formula, expected) in [
        ("(x - 1)*sqrt(x^2 - x - 2) >= 0", "x = -1 or x >= 2"),
        ("x/x = 1", "x != 0"),
        ("not (sqrt(x) > 1)", "x >= 0 and x <= 1"),
        ("log(x + 2, x) > 2", "x > 1 and x < 2"),
        ("floor(2*x) > 2.5", "x >= 3/2"),
    ] {
        let set = real_set(
            &parse(formula).unwrap(),
            &"x".into(),
            &Context::new(&budget, Field::Real),
        )
        .unwrap();
        assert_eq!(set.to_syntax(&"x".into()).to_string(), expected);
        assert!(set.proved, "{formula}");
    }
}

#[test]
fn multiplicities_survive_relations_among_the_coefficients() {
    let budget = Budget::unhurried();
    let context = Context::new(&budget, Field::Real);
    let poly = expand(&read("(x - sqrt(2))^2*(x - i)*(x - 1)^3"), &context).unwrap();
    let mut roots = polynomial_roots(&poly, &"x".into(), &context).unwrap();
    roots.sort_by_key(|(_, multiplicity)| *multiplicity);
    assert_eq!(
        roots,
        [(read("i"), 1), (read("sqrt(2)"), 2), (read("1"), 3)]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn a_system_built_from_known_roots_gives_them_all(
        us in prop::collection::btree_set(-5i64..5, 1..4),
        vs in prop::collection::btree_set(-5i64..5, 1..3),
        a in -3i64..3,
        b in -3i64..3,
    ) {
        // The change of variables is unimodular: y = v - b*u, and x = u - a*y.
        let u = read("x") + read("y") * a;
        let v = read("y") + &u * b;
        let budget = Budget::unhurried();
        let [f, g] = [(&u, &us), (&v, &vs)].map(|(form, roots)| roots.iter().map(|&root| form - root).product::<Expr>());
        let mixed = [&f + &g * &u, &f + &g * (&u + 1)].map(|h| expand(&h, &Context::new(&budget, Field::Real)).unwrap().to_syntax());
        let mut expected: Vec<Vec<Expr>> = us.iter().flat_map(|u| vs.iter().map(move |v| vec![(u - a * (v - b * u)).into(), (v - b * u).into()])).collect();
        expected.sort();
        let found = solved(&mixed, "x y", Domain::Real, "").points.unwrap();
        prop_assert!(found.complete);
        prop_assert_eq!(found.solutions.into_iter().map(|solution| solution.values).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_range_covers_every_value_inside_it(start in -400i64..400, width in 0i64..300, share in 0i64..=8) {
        let budget = Budget::unhurried();
        let oracle = Oracle::new(Context::new(&budget, Field::Real), 0, false);
        let ranges = Ranges::default().with(&"x".into(), Range::new(start as f64 / 64.0, (start + width) as f64 / 64.0));
        for text in ["x^3 - 1/x^2", "tan(x)*cos(3*x)", "log(x)/sqrt(x + 1)", "x^x", "acos(x/5) - coth(x)", "exp(-900*x^2)", "floor(x)*cbrt(x)", "mod(x, -2) + erf(x)"] {
            let range = ranges.enclose(&read(text));
            let there = read(text).substitute("x", &Expr::ratio(8 * start + share * width, 512));
            let Some(value) = oracle.value(&there, 128, false).unwrap() else {
                prop_assert!(!range.continuous, "{text}");
                continue;
            };
            let (low, high) = value.enclose(128).re.bounds().unwrap();
            prop_assert!(!Rational::try_from(range.low).is_ok_and(|end| end > high) && !range.is_empty(), "{text}");
            prop_assert!(!Rational::try_from(range.high).is_ok_and(|end| end < low), "{text}");
        }
    }
}
