//! The check of a domain: the expression as written has a value there, and nowhere else.

use veracas_parser::{Node, Relation, Syntax};

use super::Checked;
use crate::answer::Refusal;
use crate::claim::shape::all;
use crate::claim::{self, Claim};
use crate::setting::Setting;

pub(crate) fn domain(
    numbers: &[Syntax],
    region: &Syntax,
    setting: &Setting,
) -> Result<Checked, Refusal> {
    let has_value = all(numbers
        .iter()
        .map(|number| number.clone().compare(Relation::Equal, number.clone()))
        .collect());
    let same: Syntax = Node::Iff(region.clone(), has_value).into();
    Ok(
        match claim::counterexample(&Claim::everywhere(same), setting)? {
            Some(witness) => Checked::failed(format!(
                "it is wrong{}",
                witness.place(" at ", setting.budget)?
            )),
            None => Checked::supported(
                "the expression evaluated at and beside each boundary",
                None,
                None,
            ),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{read, with_setting};

    #[test]
    fn a_domain_that_is_one_point_out_fails() {
        let passes = |region| {
            with_setting(&[], |setting| {
                domain(&[read("log(7*x - 3)")], &read(region), setting)
                    .unwrap()
                    .passed()
            })
        };
        assert!(passes("x > 3/7"));
        assert!(!passes("x >= 3/7"));
        assert!(!passes("x > 1/2"));
    }
}
