//! Whether a refuted claim would hold under the other reading of a trap.

use veracas_parser::{Node, Syntax, Trap};

use crate::answer::Refusal;
use crate::call::Call;
use crate::text::shortened;

const MOST_TRAPS: usize = 6;

/// `holds` is asked of `parts` reread: with all the traps of one code, then with each alone.
pub(crate) fn warn_of_rescues(
    traps: &[&Trap],
    parts: &[&Syntax],
    call: &mut Call,
    holds: &dyn Fn(&[Syntax]) -> Result<bool, Refusal>,
) -> Result<(), Refusal> {
    let whole: Syntax = Node::List(parts.iter().copied().cloned().collect()).into();
    let traps: Vec<&Trap> = traps
        .iter()
        .copied()
        .filter(|trap| trap.reread(&whole).is_some())
        .take(MOST_TRAPS)
        .collect();
    let mut tried = vec![whole.clone()];
    for together in [true, false] {
        for trap in &traps {
            let chosen = traps.iter().filter(|other| {
                if together {
                    other.code == trap.code
                } else {
                    std::ptr::eq(**other, *trap)
                }
            });
            let reread = chosen.fold(whole.clone(), |tree, trap| {
                trap.reread(&tree).unwrap_or(tree)
            });
            if tried.contains(&reread) {
                continue;
            }
            let changed: Vec<Syntax> = reread.children().into_iter().cloned().collect();
            let is_rescued = match holds(&changed) {
                Err(Refusal::Invalid(_) | Refusal::Declined(_)) => false,
                result => result?,
            };
            if is_rescued {
                let shown: Vec<String> = changed
                    .iter()
                    .zip(parts)
                    .filter(|(new, old)| new != *old)
                    .map(|(new, _)| shortened(call.print(new)))
                    .collect();
                call.warn_of_rescue(trap, &shown.join("` and `"));
                return Ok(());
            }
            tried.push(reread);
        }
    }
    Ok(())
}
