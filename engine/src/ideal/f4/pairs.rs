//! The critical pairs, pruned as by Gebauer and Möller (J. Symbolic Computation 6, 1988).

use super::Basis;
use super::table::mask;
use crate::ideal::order::divides;

pub(super) struct Pair {
    pub members: [usize; 2],
    pub lcm: Vec<u32>,
    pub degree: u32,
    mask: u64,
}

impl Pair {
    fn new(basis: &Basis, members: [usize; 2]) -> Self {
        let [a, b] = members.map(|member| basis.lead(member));
        let lcm: Vec<u32> = a.iter().zip(b).map(|(a, b)| *a.max(b)).collect();
        Self {
            members,
            degree: lcm.iter().sum(),
            mask: mask(&lcm),
            lcm,
        }
    }
}

/// For the member `new`, which is not yet among the minimal ones.
pub(super) fn update(pairs: &mut Vec<Pair>, basis: &Basis, new: usize) {
    let lead = basis.lead(new);
    let bits = mask(lead);
    pairs.retain(|pair| {
        let same_lcm = |&member: &usize| {
            let lcm = basis.lead(member).iter().zip(lead).map(|(a, b)| a.max(b));
            lcm.eq(&pair.lcm)
        };
        bits & !pair.mask != 0 || !divides(lead, &pair.lcm) || pair.members.iter().any(same_lcm)
    });

    let coprime = |pair: &Pair| pair.degree == pair.members.iter().map(|&m| basis.degree(m)).sum();
    let mut fresh: Vec<Pair> = basis
        .minimal
        .iter()
        .map(|&old| Pair::new(basis, [old, new]))
        .collect();
    fresh.sort_by_cached_key(|pair| (pair.degree, !coprime(pair)));
    let mut kept: Vec<Pair> = Vec::new();
    for pair in fresh {
        let covers = |other: &Pair| other.mask & !pair.mask == 0 && divides(&other.lcm, &pair.lcm);
        if !kept.iter().any(covers) {
            kept.push(pair);
        }
    }
    pairs.extend(kept.into_iter().filter(|pair| !coprime(pair)));
}
