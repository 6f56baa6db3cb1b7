//! Conditional compilation: `:- if(Goal)`, `elif`, `else` and `endif`.

use crate::syntax::TermRef;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// No branch of this `if` has been taken yet.
    Sought,
    Passed,
}

/// The open `if`s of one source, outermost first.
#[derive(Default)]
pub struct Conditions(Vec<Branch>);

impl Conditions {
    pub fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|&branch| branch != Branch::Taken)
    }

    /// Follows a directive, and tells whether it is one of the four. `holds` runs a condition.
    pub fn follow<Error>(
        &mut self,
        directive: TermRef<'_>,
        holds: impl FnOnce(TermRef<'_>) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        let before = match directive.functor() {
            Some(("if", 1)) if self.is_skipping() => Branch::Passed,
            Some(("if", 1)) => Branch::Sought,
            Some(("endif", 0)) => return Ok(self.0.pop().is_some()),
            Some(("elif", 1) | ("else", 0)) => match self.0.pop() {
                Some(branch) => branch,
                None => return Ok(false),
            },
            _ => return Ok(false),
        };
        self.0.push(match before {
            Branch::Sought if directive.args().next().map_or(Ok(true), holds)? => Branch::Taken,
            Branch::Sought => Branch::Sought,
            Branch::Taken | Branch::Passed => Branch::Passed,
        });
        Ok(true)
    }
}
