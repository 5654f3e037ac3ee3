//! Printing a random tree and reading it back gives the same tree, up to how sums and products
//! are grouped and ordered.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use veracas_parser::{
    Constant, Dialect, Factor, Function, Node, Number, NumberSet, Relation, Side, Source, Syntax,
    latex,
};

pub(crate) fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse().ok())
        .unwrap_or(cases);
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1729),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn expression() -> impl Strategy<Value = Syntax> {
    let leaf = prop_oneof![
        (0..120_i64).prop_map(Syntax::integer),
        (1..999_u32, -12..3_i64).prop_map(|(digits, exponent)| Node::Number(Number {
            digits: digits.to_string(),
            exponent
        })
        .into()),
        select(
            &[
                "x", "y", "d", "l", "n", "theta", "gamma", "Delta", "v_0", "x2", "mass", "sum",
                "V_out", "x_hat"
            ][..]
        )
        .prop_map(Syntax::variable),
        select(&[Constant::Pi, Constant::E, Constant::I, Constant::EulerGamma][..])
            .prop_map(|constant| Node::Constant(constant).into()),
    ];
    leaf.prop_recursive(4, 24, 3, |inner| {
        let several = || prop::collection::vec(inner.clone(), 2..4);
        let three = || (inner.clone(), inner.clone(), inner.clone());
        let var = || "t".into();
        prop_oneof![
            3 => several().prop_map(Node::Sum),
            5 => (several(), any::<u8>()).prop_map(|(values, bits)| Node::Product(values.into_iter().enumerate().map(|(at, value)| Factor { value, divides: at > 0 && bits >> at & 1 == 1 }).collect())),
            2 => inner.clone().prop_map(Node::Negate),
            3 => three().prop_map(|(base, exponent, _)| Node::Power(base, exponent)),
            4 => (select(Function::ALL), several()).prop_map(|(function, args)| {
                let count = args.len().clamp(*function.arity().start(), *function.arity().end());
                Node::Call(function, args.into_iter().cycle().take(count).collect())
            }),
            1 => (0..3_u32, several()).prop_map(|(primes, args)| Node::Unknown { name: "f".into(), primes, args }),
            1 => (three(), 0..7).prop_map(move |((a, b, c), kind)| match kind {
                0 => Node::Derivative { body: a + b, var: var(), order: 2 },
                1 => Node::Integral { body: a, var: var(), bounds: None },
                2 => Node::Integral { body: a, var: var(), bounds: Some((b, c)) },
                3 => Node::Limit { body: a, var: var(), to: b, side: Side::Left },
                4 => Node::Iterated { body: a, var: var(), from: b, to: c, product: false },
                5 => Node::RootSum { polynomial: a, var: var(), body: b },
                _ => Node::Piecewise(vec![(a, b.compare(Relation::Less, Syntax::integer(1))), (c, Node::Boolean(true).into())]),
            }),
        ]
        .prop_map(Syntax::from)
    })
}

fn formula() -> impl Strategy<Value = Syntax> {
    let relation = select(
        &[
            Relation::Equal,
            Relation::NotEqual,
            Relation::Less,
            Relation::GreaterEqual,
            Relation::Approx,
        ][..],
    );
    let interval =
        (expression(), any::<[bool; 2]>()).prop_map(|(high, [low_closed, high_closed])| {
            Syntax::from(Node::Interval {
                low: Syntax::integer(0),
                high,
                low_closed,
                high_closed,
            })
        });
    let atom = prop_oneof![
        (expression(), relation, expression())
            .prop_map(|(left, relation, right)| left.compare(relation, right)),
        interval.prop_map(|interval| Node::In(
            Syntax::variable("x"),
            Node::Union(vec![interval, Node::NumberSet(NumberSet::Integers).into()]).into()
        )
        .into()),
        Just(Syntax::variable("p")),
    ];
    atom.prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), inner, 0..6).prop_map(|(a, b, kind)| {
            Syntax::from(match kind {
                0 => Node::Not(a),
                1 => Node::And(vec![a, b]),
                2 => Node::Or(vec![a, b]),
                3 => Node::Xor(vec![a, b]),
                4 => Node::Implies(a, b),
                _ => Node::Iff(a, b),
            })
        })
    })
}

fn tree() -> impl Strategy<Value = Syntax> {
    let matrix = [expression(), expression()].prop_map(|entries| {
        Syntax::from(Node::List(
            entries.map(|entry| Node::List(vec![entry]).into()).into(),
        ))
    });
    prop_oneof![6 => expression(), 2 => formula(), 1 => matrix]
}

const PRIME: u128 = (1 << 61) - 1;

fn power(base: u128, exponent: u128) -> u128 {
    (0..61).rev().fold(1, |result, bit| {
        result * result % PRIME * if exponent >> bit & 1 == 1 { base } else { 1 } % PRIME
    })
}

/// The value modulo a prime, with everything but arithmetic replaced by a hash of its parts.
fn fingerprint(syntax: &Syntax) -> u128 {
    let inverse = |value| power(value, PRIME - 2);
    let ten_to = |exponent: i64| {
        power(
            if exponent < 0 { inverse(10) } else { 10 },
            exponent.unsigned_abs().into(),
        )
    };
    match syntax.node() {
        Node::Number(number) => {
            number.digits.parse::<u128>().unwrap() * ten_to(number.exponent) % PRIME
        }
        Node::Sum(terms) => terms.iter().map(fingerprint).sum::<u128>() % PRIME,
        Node::Negate(inner) => (PRIME - fingerprint(inner)) % PRIME,
        Node::Product(factors) => factors.iter().fold(1, |product, factor| {
            let value = fingerprint(&factor.value);
            product
                * if factor.divides {
                    inverse(value)
                } else {
                    value
                }
                % PRIME
        }),
        Node::Call(Function::Exp, args) => {
            fingerprint(&Syntax::from(Node::Constant(Constant::E)).pow(args[0].clone()))
        }
        Node::Call(Function::RealRoot, args) if args[1] == Syntax::integer(2) => {
            fingerprint(&Syntax::call(Function::Sqrt, &args[..1]))
        }
        Node::Call(Function::RealRoot, args) if args[1] == Syntax::integer(3) => {
            fingerprint(&Syntax::call(Function::Cbrt, &args[..1]))
        }
        Node::Power(base, exponent)
            if fingerprint(base) == 10 && (fingerprint(exponent) + 20) % PRIME < 40 =>
        {
            ten_to(((fingerprint(exponent) + 20) % PRIME) as i64 - 20)
        }
        _ => {
            let shape = syntax
                .map(|child| Syntax::integer(fingerprint(child) as i64))
                .to_string();
            shape
                .bytes()
                .fold(7, |hash, byte| (hash * hash + u128::from(byte)) % PRIME)
        }
    }
}

fn check(tree: &Syntax, text: &str, dialect: Dialect) -> Result<(), TestCaseError> {
    let parsed = crate::read_one(Source::Expression(text), dialect)
        .map_err(|error| TestCaseError::fail(format!("{text}: {error}")))?;
    prop_assert!(
        fingerprint(&parsed.syntax) == fingerprint(tree),
        "{text} is read as {}, not {tree}",
        parsed.syntax
    );
    let ambiguity = crate::warnings(&parsed).into_iter().find(|code| {
        code.starts_with("ambiguous") || *code == "trailing-digit" && !text.contains("x2")
    });
    prop_assert!(ambiguity.is_none(), "{text} draws {ambiguity:?}");
    Ok(())
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn canonical_text(tree in tree()) {
        let text = tree.to_string();
        check(&tree, &text, Dialect::Auto)?;
        let again = veracas_parser::Scope::default().read_answer(&text).map(|again| again.to_string());
        prop_assert_eq!(again, Ok(text));
    }

    #[test]
    fn latex_text(tree in tree()) {
        check(&tree, &latex(&tree), Dialect::Latex)?;
    }
}
