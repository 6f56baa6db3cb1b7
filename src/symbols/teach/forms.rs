//! New clauses for the boxes that the rules miss.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::boxes::reference;
use super::draft::Draft;
use crate::logic::engine::LoadError;
use crate::model::Traits;
use crate::symbols::Rules;
use crate::symbols::labels::LabelKind;
use crate::symbols::learn::{Background, Definition, Form, Problem, comment, paragraphs};

/// Each round learns from twice as many boxes of a class as the last, which bounds the length of the file.
const ROUNDS: u32 = 5;

/// The position of a box, and the most specific clause that is worth having of it.
pub type Described = (usize, Result<(Definition, Traits), Problem>);

/// Gives each box that the rules miss a clause, unless an earlier box's finds it. Tells why some boxes gave none.
pub fn add_forms(
    draft: &mut Draft,
    describe: impl Fn(&Draft, &[usize]) -> Vec<Described>,
) -> Result<BTreeMap<usize, Problem>, LoadError> {
    // A box whose clause is in the rules already has been edited, and must not come back as it was.
    let edited = (draft.of_kind(LabelKind::Symbol))
        .filter(|(_, boxed)| draft.text.contains(&reference(boxed, draft)));
    let mut tried: BTreeSet<usize> = edited.map(|(index, _)| index).collect();
    let mut problems = BTreeMap::new();
    for round in 0..ROUNDS {
        let sources = missed(draft, &tried, 1 << round);
        if sources.is_empty() {
            break;
        }
        tried.extend(&sources);
        let (mut forms, mut taken) = (Vec::new(), taken(&draft.rules));
        for (source, described) in describe(draft, &sources) {
            let (boxed, Ok((definition, traits))) = (
                &draft.boxes[source],
                described.inspect_err(|&problem| problems.extend([(source, problem)])),
            ) else {
                continue;
            };
            let board = draft.boards[boxed.board];
            let remark = format!(
                "Learned from a box on {} ({}).",
                board.name,
                reference(boxed, draft)
            );
            forms.push(Form {
                class: boxed.class.clone(),
                number: (0..)
                    .find(|&number| taken.insert((boxed.class.clone(), number)))
                    .unwrap_or(0),
                definition,
                traits,
                remark: if board.is_example {
                    String::new()
                } else {
                    comment(&remark, "")
                },
            });
        }
        add(draft, forms)?;
    }
    Ok(problems)
}

/// Writes each form after the new clauses of its class, or else at the end.
fn add(draft: &mut Draft, mut forms: Vec<Form>) -> Result<(), LoadError> {
    let paragraphs = paragraphs(&mut forms, &Background::of(&draft.rules));
    let place = |form: &Form| {
        let last = (0..draft.rules.rules.len())
            .rfind(|&rule| draft.is_new(rule) && draft.class(rule) == form.class);
        last.map_or(draft.text.len(), |rule| draft.paragraph(rule).end)
    };
    let mut placed: Vec<(usize, String)> = forms.iter().map(place).zip(paragraphs).collect();
    placed.sort_by_key(|(place, _)| *place);
    let mut text = draft.text.clone();
    (placed.iter().rev()).for_each(|(place, paragraph)| text.insert_str(*place, paragraph));
    draft.rewrite(text)
}

/// The first `count` boxes of each class that no clause of it explains, and that have not been `tried`.
fn missed(draft: &Draft, tried: &BTreeSet<usize>, count: usize) -> Vec<usize> {
    let mut missed = IndexMap::<&str, Vec<usize>>::new();
    for (index, boxed) in draft.of_kind(LabelKind::Symbol) {
        let is_settled = tried.contains(&index) || draft.rules.is_sketched(&boxed.class);
        if !is_settled && !draft.explains(boxed) {
            missed.entry(&boxed.class).or_default().push(index);
        }
    }
    missed
        .into_values()
        .flat_map(|own| own.into_iter().take(count))
        .collect()
}

/// The forms that are taken, as classes with numbers from 0. A class that is there at all has its first.
fn taken(rules: &Rules) -> BTreeSet<(String, usize)> {
    let numbered = rules.rules.iter().filter_map(|rule| {
        let [_, number] = rule.key()?.args_of("form")?;
        Some((
            rules.label(rule.class).to_owned(),
            (number.as_integer()? as usize).checked_sub(1)?,
        ))
    });
    numbered
        .chain(rules.classes.keys().map(|class| (class.clone(), 0)))
        .collect()
}
