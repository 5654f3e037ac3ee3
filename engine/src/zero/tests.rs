use proptest::prelude::*;
use veracas_numeric::{Budget, Field};

use super::prove_zero;
use crate::poly::testing::seeded;
use crate::{Context, Expr};

/// Whether `left = right; assumption; ...` is proved. It is over the complex numbers if it says so.
fn is_proved(claim: &str) -> bool {
    let budget = Budget::unhurried();
    let is_complex = claim.contains("in C");
    let mut context = Context::new(
        &budget,
        if is_complex {
            Field::Complex
        } else {
            Field::Real
        },
    );
    let mut parts = claim.split(';');
    let (left, right) = parts.next().unwrap().split_once(" = ").unwrap();
    for assumption in parts {
        context
            .assume(&veracas_parser::parse(assumption).unwrap())
            .unwrap();
    }
    let read = |text| Expr::from_syntax(&veracas_parser::parse(text).unwrap(), &context).unwrap();
    prove_zero(&(read(left) - read(right)), &context)
        .unwrap()
        .is_some()
}

/// One claim a line.
fn check(claims: &str, expected: bool) {
    let claims = claims
        .lines()
        .map(str::trim)
        .filter(|claim| !claim.is_empty());
    let wrong: Vec<_> = claims
        .filter(|claim| is_proved(claim) != expected)
        .collect();
    assert!(wrong.is_empty(), "proved should be {expected}: {wrong:#?}");
}

#[test]
fn rational_functions() {
    check(
        "(x+1)^2 = x^2+2*x+1
        (x^3-8)/(x^2-4) = (x^2+2*x+4)/(x+2)
        1/(x*(x+1)) = 1/x - 1/(x+1)
        (x^2-1)^500000 = (x-1)^500000*(x+1)^500000
        f((x+1)^2) = f(x^2+2*x+1)
        erf(1-x) + erf(x-1) + erfc(y) = 1 - erf(y)",
        true,
    );
}

#[test]
fn exponentials_and_logarithms() {
    check(
        "cosh(x+200)^2 - sinh(x+200)^2 = 1
        (exp(x/2)+exp(x/3))^2 = exp(x)+2*exp(5*x/6)+exp(2*x/3)
        log(x) + log(x+1) = log(x*(x+1))
        log(x^2) = 2*log(abs(x))
        log(12) = 2*log(2) + log(3)
        log(1+sqrt(2)) = -log(sqrt(2)-1)
        log(1+exp(x)) = max(x,0) + log(1+exp(-abs(x)))
        4^x = (2^x)^2
        6^x = 2^x*3^x
        x^(n+1) + x^n = x^n*(x+1)
        (x*y)^n = x^n*y^n; x >= 0; y >= 0
        x^y = exp(y*log(x))
        sinh(asinh(x)) = x
        asinh(sinh(x)) = x
        asinh(-x) = -log(x+sqrt(x^2+1))
        atanh(tanh(x)) = x
        log(sec(x)+tan(x)) = atanh(sin(x)); x > -1; x < 1
        LambertW(x)*exp(LambertW(x)) = x
        exp(i*z) = cos(z) + i*sin(z); z in C
        sin(i*z+1) = i*sinh(z)*cos(1) + cosh(z)*sin(1); z in C",
        true,
    );
}

#[test]
fn trigonometry() {
    check(
        "sin(x)^2 + cos(x)^2 = 1
        sin(3*x)/sin(x) - cos(3*x)/cos(x) = 2
        tan(x/2) = sin(x)/(1+cos(x))
        sin(a+b)*sin(a-b) = sin(a)^2 - sin(b)^2
        sin(x+pi/4)*sqrt(2) = sin(x)+cos(x)
        sin(x) + sin(x+2*pi/5) + sin(x+4*pi/5) + sin(x+6*pi/5) + sin(x+8*pi/5) = 0
        sqrt(1-cos(2*x)) = sqrt(2)*abs(sin(x))
        sqrt(1-cos(x)^2) = sin(x); x >= 0; x <= pi
        sin(2*asin(x)) = 2*x*sqrt(1-x^2)
        cos(3*acos(x)) = 4*x^3-3*x
        tan(atan(x)+atan(y)) = (x+y)/(1-x*y)
        atan(x) + atan(1/x) = pi/2; x > 0
        asin(x) = atan(x/sqrt(1-x^2))
        asin(sin(x)) = x; x >= -pi/2; x <= pi/2
        4*atan(1/5) - atan(1/239) = pi/4
        44*atan(1/57)+7*atan(1/239)-12*atan(1/682)+24*atan(1/12943) = pi/4",
        true,
    );
}

#[test]
fn radicals_and_algebraic_constants() {
    check(
        "1/(sqrt(x+1)+sqrt(x)) = sqrt(x+1)-sqrt(x)
        sqrt(x)*sqrt(y) = sqrt(x*y)
        sqrt(x^2+2*x+1) = abs(x+1)
        (x^(1/3)+x^(1/2))^2 = x^(2/3)+2*x^(5/6)+x
        sqrt(x-10)*sqrt(x-9)*sqrt(11-x) = sqrt((x-10)*(x-9)*(11-x))
        sqrt(x+2*sqrt(x-1)) + sqrt(x-2*sqrt(x-1)) = 2; x >= 1; x <= 2
        sqrt(3+2*sqrt(2))*x = x+sqrt(2)*x
        sqrt(5)+sqrt(22+2*sqrt(5)) = sqrt(11+2*sqrt(29))+sqrt(16-2*sqrt(29)+2*sqrt(55-10*sqrt(29)))
        cbrt(2+sqrt(5)) + cbrt(2-sqrt(5)) = 1
        cbrt(x)*cbrt(y) = cbrt(x*y)
        cos(pi/7) - cos(2*pi/7) + cos(3*pi/7) = 1/2
        tan(3*pi/11) + 4*sin(2*pi/11) = sqrt(11)
        abs(1-r*exp(-i*w))^2 = 1-2*r*cos(w)+r^2; z in C
        z*conjugate(z) = abs(z)^2; z in C",
        true,
    );
}

#[test]
fn cases_and_assumptions() {
    check(
        "max(a,b) - min(a,b) = abs(a-b)
        max(a,max(b,c)) = max(max(a,b),c)
        abs(x*y) = abs(x)*abs(y)
        x*sign(x) = abs(x)
        sign(x*y) = sign(x)*sign(y)
        abs(x-1) + abs(x+1) = 2; x^2 <= 1
        piecewise((x, x > 0), (-x, x <= 0)) = abs(x)
        x^4-y^4 = x^2-y^2; x^2+y^2 = 1
        sin(u) = sin(x^2+1); u = x^2+1
        x^2*y^2 = 4; x*y = 2",
        true,
    );
}

#[test]
fn integers() {
    check(
        "cos(n*pi) + sin(n*pi) = (-1)^n; n in Z
        sin(pi*(n^2+n)/2+x)^2 = sin(x+pi*n*(n+1)/2)^2*cos(2*pi*n); n in Z
        mod(n^5-n, 30) = 0; n in Z
        floor(n/2) + ceiling(n/2) = n; n in Z
        floor(x+3) = floor(x)+3
        floor(x) + floor(x+1/2) = floor(2*x)
        floor(x) + floor(x+1/3) + floor(x+2/3) = floor(3*x)
        floor(sin(x)^2+cos(x)^2) = 1
        atan(tan(x)) = x - pi*floor(x/pi+1/2)",
        true,
    );
}

#[test]
fn functional_equations() {
    check(
        "gamma(x+2) = x*(x+1)*gamma(x)
        factorial(n+1) - factorial(n) = n*factorial(n)
        binomial(n,k) + binomial(n,k+1) = binomial(n+1,k+1); n >= 0
        binomial(n,k) = factorial(n)/(factorial(k)*factorial(n-k))
        gamma(x)*gamma(x+1/2) = 2^(1-2*x)*sqrt(pi)*gamma(2*x)
        gamma(x)*gamma(1-x) = pi/sin(pi*x)
        gamma(1/3)*gamma(2/3) = 2*pi/sqrt(3)
        digamma(x+1) = digamma(x) + 1/x
        diff(x*hyp2f1(1/3,1/4,5/4,-x^4), x) = (1+x^4)^(-1/3)
        diff(x^m*hyp2f1(1,m,m+1,x)/m, x) = x^(m-1)/(1-x); x > 0; x < 1
        diff(x*(1+x^3)^(4/3)*hyp2f1(1,5/3,4/3,-x^3), x) = (1+x^3)^(1/3)
        polylog(2,x) + polylog(2,1-x) = pi^2/6 - log(x)*log(1-x); x > 0; x < 1
        polylog(2,x) + polylog(2,-x) = polylog(2,x^2)/2",
        true,
    );
}

#[test]
fn what_fails_on_some_branch_or_at_some_point_is_not_proved() {
    check(
        "sqrt(x^2) = x
        sqrt(x*y) = sqrt(abs(x))*sqrt(abs(y))*sign(x)
        sqrt(x)*sqrt(y) = sqrt(x*y); z in C
        sqrt(1/z) = 1/sqrt(z); z in C
        log(z^2) = 2*log(z); z in C
        log(exp(z)) = z; z in C
        log(x*y) = log(x) + log(y); z in C
        (x^2)^y = x^(2*y); z in C
        (z^a)^b = z^(a*b); z in C
        asin(sin(x)) = x
        atan(tan(x)) = x
        acosh(cosh(x)) = x
        atan(x) + atan(1/x) = pi/2
        atan(x) + atan(y) = atan((x+y)/(1-x*y))
        acot(x) = pi/2 - atan(x)
        4*atan(1/5) - atan(1/239) = pi/4 + 2*pi
        sqrt(1-cos(x)^2) = sin(x)
        sqrt((1+cos(x))/2) = cos(x/2)
        sign(x)^2 = 1
        0^x = 0
        (x-abs(x))^n*(x+abs(x)) = 0
        sqrt(x*y)*sqrt(x*z)*0 + abs(y*z) = y*z; x*y >= 0; x*z >= 0
        sqrt(x+2*sqrt(x-1)) + sqrt(x-2*sqrt(x-1)) = 2
        sqrt(3-2*sqrt(2)) = 1-sqrt(2)
        sqrt(10^40+1) = 10^20
        (x+abs(x))/(x-abs(x)) = 1
        binomial(n,k) = binomial(n,n-k); n in Z; k in Z
        diff(x*hyp2f1(1/3,1/4,5/4,-x^4), x) = (1+x^4)^(-1/4)
        sin(n*pi) = 0
        sin(n*pi/2) = 0; n in Z
        mod(n^5-n, 60) = 0; n in Z
        floor(2*x) = 2*floor(x)
        x = 0; x*y = 0
        piecewise((1, 1/x > 0), (0, x^2 >= 0)) + sign(x)^2 = piecewise((1, 1/x > 0), (0, x^2 >= 0)) + 1
        1/(sin(x)^2+cos(x)^2-1) = 0",
        false,
    );
}

/// Two spellings of one function, built by identities that hold wherever both are defined.
/// Each is defined for all real `x` and `y`.
fn twins() -> impl Strategy<Value = (String, String)> {
    const RULES: [(&str, &str); 14] = [
        ("A+B", "B+A"),
        ("A*(B+1)", "A*B+A"),
        ("(A+B)^2", "A^2+2*A*B+B^2"),
        ("A/(B^2+1)", "A-A*B^2/(1+B^2)"),
        ("sin(A+B)", "sin(A)*cos(B)+cos(A)*sin(B)"),
        ("cos(2*A)", "1-2*sin(A)^2"),
        ("exp(A-B)", "exp(A)/exp(B)"),
        ("cosh(A)", "exp(A)-sinh(A)"),
        ("log((A^2+1)*exp(B))", "log(A^2+1)+B"),
        ("sqrt(A^2)", "abs(A)"),
        ("max(A,B)", "A+B-min(A,B)"),
        ("sqrt(A^2+1)-A", "1/(sqrt(A^2+1)+A)"),
        ("sin(atan(A))", "A/sqrt(1+A^2)"),
        ("floor(A+1)", "1-ceiling(-A)"),
    ];
    let leaf = prop::sample::select(["x", "y", "x-1", "2*y", "1/2"].as_slice())
        .prop_map(|leaf| (leaf.to_owned(), leaf.to_owned()));
    leaf.prop_recursive(2, 6, 2, |inner| {
        (prop::sample::select(RULES.as_slice()), inner.clone(), inner).prop_map(
            |((left, right), a, b)| {
                let fill = |rule: &str, a: &str, b: &str| {
                    rule.replace('A', &format!("({a})"))
                        .replace('B', &format!("({b})"))
                };
                (fill(left, &a.0, &b.0), fill(right, &a.1, &b.1))
            },
        )
    })
}

/// Whether the two certainly differ at some point of a small grid.
fn differ(left: &str, right: &str) -> bool {
    use veracas_numeric::{Effort, Outcome, Tape, Value};
    let budget = Budget::unhurried();
    let difference = veracas_parser::parse(&format!("({left})-({right})")).unwrap();
    let tape = Tape::compile(&[difference], &["x".into(), "y".into()], &budget).unwrap();
    let grid = [-7, -2, 0, 1, 2, 5].map(|halves| Value::from(super::value::ratio(halves, 2)));
    grid.iter().flat_map(|x| grid.iter().map(move |y| [x.clone(), y.clone()])).any(|point| {
        let evaluation = tape.evaluate(&point, Field::Real, Effort { bits: 64, exactness: false }, &budget).unwrap();
        matches!(&evaluation.outcomes[0], Outcome::Number(value) if value.is_zero() == Some(false))
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn rewritten_expressions_are_proved_equal((left, right) in twins()) {
        let claim = format!("{left} = {right}");
        prop_assert!(is_proved(&claim), "{claim}");
    }

    #[test]
    fn a_mutation_that_changes_the_value_is_never_proved((left, right) in twins(), pick in any::<prop::sample::Index>()) {
        const EDITS: [(&str, &str); 9] = [("+", "-"), ("-", "+"), ("x", "y"), ("1", "2"), ("abs", ""), ("min", "max"), ("cos(", "sin("), ("y", "abs(y)"), ("ceiling", "floor")];
        let is_whole = |at: usize, old: &str| old != "x" || !right[..at].ends_with(['e', 'a']);
        let edits: Vec<_> = EDITS.iter().flat_map(|&(old, new)| right.match_indices(old).map(move |(at, _)| (at, old, new))).filter(|&(at, old, _)| is_whole(at, old)).collect();
        let &(at, old, new) = pick.get(&edits);
        let mutant = format!("{}{new}{}", &right[..at], &right[at + old.len()..]);
        let claim = format!("{left} = {mutant}");
        prop_assert!(!(differ(&left, &mutant) && is_proved(&claim)), "{claim}");
    }
}
