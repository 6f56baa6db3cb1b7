//! Learning from pictures. Each is a sheet of its own, with a box round its symbol.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::distractors::distractors;
use super::draft::{Draft, Found};
use super::{Board, Boxed, induce};
use crate::spot::anchors::Sought;
use crate::symbols::labels::LabelKind;
use crate::symbols::learn::{
    Background, Cover, Example, LearnError, Learned, comment, describe, header,
};

const FILE: &str = "the learned rules";

/// Learns rules from `examples`. `advance` is called twice for each, from any thread.
pub fn learn(examples: &[Example], advance: impl Fn() + Sync) -> Result<Learned, LearnError> {
    learn_with(examples, &Background::default(), advance)
}

/// The same, with clauses that may call a `background`. The text does not hold that.
pub fn learn_with(
    examples: &[Example],
    background: &Background,
    advance: impl Fn() + Sync,
) -> Result<Learned, LearnError> {
    if examples.is_empty() {
        return Err(LearnError::NoExamples);
    }
    let describe = |example| describe(example, background).inspect(|_| advance());
    let definitions: Vec<_> = examples.par_iter().map(describe).collect();
    let definitions = definitions.into_iter().collect::<Result<Vec<_>, _>>()?;
    let board = |example: &Example| {
        let mut board = Board::new(example.path.display().to_string(), example.page.clone());
        board.is_example = true;
        board
    };
    let boards: Vec<Board> = examples.iter().map(board).collect();
    let boxed = |board: usize| Boxed {
        board,
        kind: LabelKind::Symbol,
        class: examples[board].class.clone(),
        bounds: (boards[board].sheet.to_units() * definitions[board].to_picture)
            .transform_rect_bbox(definitions[board].extent()),
    };
    let (boxes, boards) = (
        Vec::from_iter((0..examples.len()).map(boxed)),
        Vec::from_iter(&boards),
    );

    let given = |&source: &usize| {
        (
            source,
            Ok((definitions[source].clone(), definitions[source].traits())),
        )
    };
    let base = header() + &background.text();
    let mut draft = Draft::new(FILE, &base, &boards, &boxes).map_err(Box::new)?;
    induce(
        &mut draft,
        |_, sources| sources.iter().map(given).collect(),
        false,
    )
    .map_err(Box::new)?;
    let clauses = covers(&draft);
    examples.iter().for_each(|_| advance());
    Ok(Learned {
        text: header() + &draft.annotated(|rule| comment(&said(&clauses[rule]), ""))[base.len()..],
        clauses,
    })
}

/// What each clause covers.
fn covers(draft: &Draft) -> Vec<Cover> {
    let stock = distractors();
    let cover = |rule: usize| {
        let (label, clause) = (
            draft.class(rule),
            draft.rules.rules[rule].clause.term.root(),
        );
        let positives = draft
            .boxes
            .iter()
            .filter(|boxed| boxed.class == label)
            .count();
        Cover {
            label: label.to_owned(),
            literals: clause.head_and_body().1.len(),
            positives,
            negatives: draft.boxes.len() - positives + stock.len(),
            ..Cover::default()
        }
    };
    let mut covers: Vec<Cover> = (0..draft.rules.rules.len()).map(cover).collect();
    for boxed in draft.boxes {
        let (whole, page) = (
            draft.matches_in(boxed),
            draft.boards[boxed.board].sheet.bounds,
        );
        let rules: IndexSet<usize> = draft
            .matches_touching(boxed.board, page)
            .map(|one| one.rule)
            .collect();
        for rule in rules {
            let (cover, own) = (&mut covers[rule], whole.iter().find(|one| one.rule == rule));
            if cover.label == boxed.class {
                cover.positives_covered += usize::from(own.is_some());
                continue;
            }
            cover.negatives_covered += 1;
            let is_twin = own.is_some_and(|own: &Found| draft.is_twin(own, boxed));
            let rivals = if is_twin {
                &mut cover.twins
            } else {
                &mut cover.loses_to
            };
            rivals.extend((!rivals.contains(&boxed.class)).then(|| boxed.class.clone()));
        }
    }
    for (name, sheet) in stock {
        let matches =
            [Sought::At(1.0), Sought::Around(1.0)].map(|sought| draft.rules.matches(sheet, sought));
        let counting = matches
            .iter()
            .flatten()
            .flatten()
            .filter(|one| draft.rules.may_count(one));
        for rule in counting.map(|one| one.rule).collect::<IndexSet<_>>() {
            covers[rule].negatives_covered += 1;
            covers[rule].distractors.push(name);
        }
    }
    covers
}

fn said(cover: &Cover) -> String {
    let mut text = format!(
        "Covers {} of {} positives and {} of {} negatives.",
        cover.positives_covered, cover.positives, cover.negatives_covered, cover.negatives
    );
    for (words, names) in [
        ("It loses to", cover.loses_to.join(", ")),
        ("It cannot be told from", cover.twins.join(", ")),
        ("It also fits", cover.distractors.join(", ")),
    ] {
        text.extend((!names.is_empty()).then(|| format!(" {words}: {names}.")));
    }
    text
}
