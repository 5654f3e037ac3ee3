use proptest::prelude::*;
use veracas_numeric::Budget;

use super::*;
use crate::poly::Poly;
use crate::poly::testing::{any_poly, poly, seeded};

#[test]
fn cyclic_five_has_its_known_size() {
    let cyclic = [
        "x+y+z+w+a",
        "x*y+y*z+z*w+w*a+a*x",
        "x*y*z+y*z*w+z*w*a+w*a*x+a*x*y",
        "x*y*z*w+y*z*w*a+z*w*a*x+w*a*x*y+a*x*y*z",
        "x*y*z*w*a-1",
    ];
    let budget = Budget::unhurried();
    for modulus in [None, Some(32003)] {
        let ring = Ring::new(5, modulus, &budget);
        let size = |order| ring.basis(&cyclic.map(poly), &order).unwrap().len();
        assert_eq!((size(Order::grevlex(5)), size(Order::lex(5))), (20, 11));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn f4_agrees_with_buchberger(
        generators in prop::collection::vec(any_poly(3), 1..4),
        modulus in prop::sample::select(vec![None, Some(5), Some(32003), Some(2147483647)]),
        order in prop::sample::select(vec![Order::grevlex(3), Order::lex(3), Order::eliminating(3, |var| var == 1)]),
    ) {
        let budget = Budget::unhurried();
        let ring = Ring::new(3, modulus, &budget);
        let generators: Vec<Poly> = generators.into_iter().map(|g| ring.reduce(g)).collect();
        let exact = exact_basis(ring, &generators, &order, 20_000).unwrap();
        prop_assume!(exact.is_some());
        prop_assert_eq!(ring.basis(&generators, &order).ok(), exact);
    }
}
