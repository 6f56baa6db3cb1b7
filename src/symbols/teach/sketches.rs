//! Correcting the classes that have sketches. A miss adds a sketch, and a wrong find a look-alike.

use super::Boxed;
use super::boxes::reference;
use super::draft::Draft;
use crate::logic::engine::LoadError;
use crate::symbols::Find;
use crate::symbols::labels::LabelKind;

/// A wrong find may hide another, and its look-alike may cost a boxed symbol, so marks are gone through this often.
const ROUNDS: usize = 3;

/// Adds a fact for each box that the votes do not bear out.
pub fn correct(draft: &mut Draft) -> Result<(), LoadError> {
    if !draft.rules.weighs(None) {
        return Ok(());
    }
    // A box that is in the rules already has been edited, and must not come back as it was.
    let is_new = |boxed: &&Boxed| !draft.text.contains(&reference(boxed, draft));
    let boxes: Vec<&Boxed> = draft.boxes.iter().filter(is_new).collect();
    for _ in 0..ROUNDS {
        let mut text = draft.text.clone();
        for boxed in &boxes {
            let (board, found) = (draft.boards[boxed.board], draft.voted_in(boxed));
            let remark = format!("a box on {} ({})", board.name, reference(boxed, draft));
            let fact =
                match (boxed.kind, found) {
                    (LabelKind::Symbol, None) if draft.rules.is_sketched(&boxed.class) => draft
                        .rules
                        .sketch_of_box(&board.sheet, &boxed.class, boxed.bounds, &remark)?,
                    (LabelKind::Wrong, Some(find)) => {
                        let spotted = &draft.spotted[boxed.board];
                        draft
                            .rules
                            .look_alike_of(&board.sheet, spotted, find, &remark)
                    }
                    _ => None,
                };
            text.extend(fact.filter(|fact| !text.contains(fact)));
        }
        if text == draft.text {
            break;
        }
        draft.rewrite(text)?;
    }
    Ok(())
}

impl Draft<'_> {
    /// The find of the box's own class that a vote made.
    pub fn voted_in(&self, boxed: &Boxed) -> Option<&Find> {
        let mut finds = self.voted[boxed.board].iter();
        finds.find(|find| boxed.is_of(&find.label) && boxed.is_about(find.bounds))
    }
}
