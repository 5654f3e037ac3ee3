//! Valid input that is probably not what was meant.

use crate::{Syntax, Trap};

impl Trap {
    /// `syntax` under the other reading, if this trap has one and it applies there.
    pub fn reread(&self, syntax: &Syntax) -> Option<Syntax> {
        fn replace(syntax: &Syntax, read: &Syntax, meant: &Syntax) -> Syntax {
            if syntax == read {
                meant.clone()
            } else {
                syntax.map(|child| replace(child, read, meant))
            }
        }
        let (read, meant) = self.other_reading.as_ref()?;
        Some(replace(syntax, read, meant)).filter(|reread| reread != syntax)
    }
}
