//! A short sum of products. Minato and Morreale's recursion gives one with nothing to spare; for
//! a few variables, a search among all prime implicants (Quine and McCluskey) looks for a shorter.

use rustc_hash::FxHashMap;

use super::{Diagram, Id};
use crate::Stop;

/// A product of variables, each with the value that it must have; ascending.
pub type Cube = Vec<(usize, bool)>;

const MOST_CUBES: usize = 600;
const MOST_SEARCHED_VARIABLES: usize = 7;
const MOST_STEPS: u32 = 50_000;

/// `None` if it would need too many products.
pub fn cover(diagram: &mut Diagram, function: Id) -> Result<Option<Vec<Cube>>, Stop> {
    let Some((mut cubes, _)) = between(diagram, function, function, &mut FxHashMap::default())?
    else {
        return Ok(None);
    };
    if diagram.variables.len() <= MOST_SEARCHED_VARIABLES && cubes.len() > 1 {
        let rows = diagram.true_rows(function, usize::MAX);
        let wanted = rows
            .iter()
            .map(|row| {
                1 << row
                    .iter()
                    .rev()
                    .fold(0, |bits, value| 2 * bits + u32::from(*value))
            })
            .sum();
        search(
            &primes(wanted, diagram.variables.len()),
            wanted,
            &mut Vec::new(),
            &mut cubes,
            &mut 0,
        );
    }
    cubes.sort_by_key(|cube| {
        cube.iter()
            .map(|(variable, value)| (*variable, !value))
            .collect::<Vec<_>>()
    });
    Ok(Some(cubes))
}

type Found = Option<(Vec<Cube>, Id)>;

/// Products whose sum includes `least` and is included in `most`, and that sum.
fn between(
    diagram: &mut Diagram,
    least: Id,
    most: Id,
    known: &mut FxHashMap<(Id, Id), Found>,
) -> Result<Found, Stop> {
    if least == Id::FALSE {
        return Ok(Some((Vec::new(), Id::FALSE)));
    } else if most == Id::TRUE {
        return Ok(Some((vec![Vec::new()], Id::TRUE)));
    } else if let Some(found) = known.get(&(least, most)) {
        return Ok(found.clone());
    }
    diagram.budget.poll()?;
    let variable = diagram.top(least).min(diagram.top(most));
    let (leasts, mosts) = (
        diagram.split(least, variable),
        diagram.split(most, variable),
    );
    let (mut cubes, mut sums, mut rest) = (Vec::new(), Vec::new(), Id::FALSE);
    for (value, least, most, other) in [
        (false, leasts.0, mosts.0, mosts.1),
        (true, leasts.1, mosts.1, mosts.0),
    ] {
        let only_here = diagram.choose(other, Id::FALSE, least)?;
        let Some((own, sum)) = between(diagram, only_here, most, known)? else {
            return Ok(None);
        };
        cubes.extend(
            own.into_iter()
                .map(|cube| [vec![(variable, value)], cube].concat()),
        );
        let left_over = diagram.choose(sum, Id::FALSE, least)?;
        rest = diagram.or(rest, left_over)?;
        sums.push(sum);
    }
    let common = diagram.and(mosts.0, mosts.1)?;
    let Some((shared, shared_sum)) = between(diagram, rest, common, known)? else {
        return Ok(None);
    };
    cubes.extend(shared);
    let own_sum = diagram.node(variable, sums[0], sums[1]);
    let found = (cubes.len() <= MOST_CUBES).then_some((cubes, diagram.or(own_sum, shared_sum)?));
    known.insert((least, most), found.clone());
    Ok(found)
}

/// Each prime implicant, with one bit for each row that it covers.
fn primes(wanted: u128, count: usize) -> Vec<(Cube, u128)> {
    let rows_of = |cube: &[(usize, bool)]| {
        (0..1u32 << count)
            .filter(|row| {
                cube.iter()
                    .all(|(variable, value)| (row >> variable & 1 == 1) == *value)
            })
            .map(|row| 1 << row)
            .sum::<u128>()
    };
    let is_inside = |cube: &[(usize, bool)]| rows_of(cube) & !wanted == 0;
    let all = (0..3usize.pow(count as u32)).map(|code| {
        let digits = (0..count).map(|variable| (variable, code / 3usize.pow(variable as u32) % 3));
        digits
            .filter(|(_, digit)| *digit < 2)
            .map(|(variable, digit)| (variable, digit == 1))
            .collect::<Cube>()
    });
    let is_prime = |cube: &Cube| {
        is_inside(cube)
            && (0..cube.len())
                .all(|place| !is_inside(&[&cube[..place], &cube[place + 1..]].concat()))
    };
    all.filter(is_prime)
        .map(|cube| (cube.clone(), rows_of(&cube)))
        .collect()
}

fn search(
    primes: &[(Cube, u128)],
    uncovered: u128,
    chosen: &mut Vec<Cube>,
    best: &mut Vec<Cube>,
    steps: &mut u32,
) {
    let cost = |cubes: &[Cube]| (cubes.len(), cubes.iter().map(Vec::len).sum::<usize>());
    *steps += 1;
    if cost(chosen) >= cost(best) || *steps > MOST_STEPS {
        return;
    }
    let covering = |row: u32| primes.iter().filter(move |(_, rows)| rows >> row & 1 == 1);
    let Some(hardest) = (0..128)
        .filter(|row| uncovered >> row & 1 == 1)
        .min_by_key(|row| covering(*row).count())
    else {
        return best.clone_from(chosen);
    };
    for (cube, rows) in covering(hardest) {
        chosen.push(cube.clone());
        search(primes, uncovered & !rows, chosen, best, steps);
        chosen.pop();
    }
}
