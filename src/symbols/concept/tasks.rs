//! A set of examples as a task for Aleph or for Popper.

use indexmap::IndexSet;

use super::conditions::{Condition, conditions};
use super::corpus::Corpus;
use super::picture::Picture;
use super::search::{MOST, TARGET, definitions, example, head_pattern};
use super::vocabulary::{DRAWING, Slot, Vocabulary};
use crate::logic::engine::LoadError;
use crate::logic::syntax::{Term, quote_atom};

/// Ten times Aleph's default, since a picture's bottom clause is long.
const NODES: usize = 50_000;

/// The texts of Aleph's `.b`, `.f` and `.n` files.
pub fn aleph_task(vocabulary: &Vocabulary, pictures: &[Picture]) -> Result<[String; 3], LoadError> {
    let (corpus, mut conditions) = prepared(vocabulary, pictures)?;
    // Aleph finds constants by itself, but not thresholds.
    let is_measure = |mode: usize| vocabulary.modes[mode].slots.contains(&Slot::Number);
    conditions.retain(|condition| is_measure(condition.mode));
    let plain = corpus.usable.iter().filter(|&&mode| !is_measure(mode));
    let patterns = plain.map(|&mode| vocabulary.modes[mode].pattern.clone());
    let patterns: Vec<Term> = patterns
        .chain(conditions.iter().map(Condition::pattern))
        .collect();

    let mut background = format!(
        ":- set(clauselength, {}).\n:- set(nodes, {NODES}).\n\n:- modeh(1, {}).\n",
        2 * MOST + 1,
        head_pattern()
    );
    background.extend(
        patterns
            .iter()
            .map(|pattern| format!(":- modeb(*, {pattern}).\n")),
    );
    background.push('\n');
    let used: IndexSet<_> = patterns
        .iter()
        .filter_map(|pattern| pattern.root().functor())
        .collect();
    let determination = |(name, arity)| {
        format!(
            ":- determination({TARGET}/1, {}/{arity}).\n",
            quote_atom(name)
        )
    };
    background.extend(used.into_iter().map(determination));
    background += &knowledge(&corpus, &conditions);
    let examples = |is_positive: bool| {
        let side = pictures
            .iter()
            .filter(|picture| picture.is_positive == is_positive);
        side.map(|picture| line(&example(picture), picture))
            .collect()
    };
    Ok([background, examples(true), examples(false)])
}

/// The texts of Popper's `bias.pl`, `bk.pl` and `exs.pl`.
pub fn popper_task(
    vocabulary: &Vocabulary,
    pictures: &[Picture],
) -> Result<[String; 3], LoadError> {
    let (corpus, conditions) = prepared(vocabulary, pictures)?;
    let mut bias = format!("max_vars({}).\nmax_body({}).\n\n", MOST + 1, 2 * MOST);
    bias += &declaration("head_pred", TARGET, &[Slot::Input(DRAWING.to_owned())]);
    bias.extend(
        conditions
            .iter()
            .map(|condition| declaration("body_pred", condition.name(), &condition.slots)),
    );
    let labelled = |picture: &Picture| {
        line(
            &Term::compound(
                if picture.is_positive { "pos" } else { "neg" },
                [example(picture)],
            ),
            picture,
        )
    };
    let mut pictures: Vec<&Picture> = pictures.iter().collect();
    pictures.sort_by_key(|picture| !picture.is_positive);
    let knowledge = knowledge(&corpus, &conditions).trim_start().to_owned();
    Ok([
        bias,
        knowledge,
        pictures.into_iter().map(labelled).collect(),
    ])
}

fn prepared<'a>(
    vocabulary: &'a Vocabulary,
    pictures: &'a [Picture],
) -> Result<(Corpus<'a>, Vec<Condition>), LoadError> {
    let corpus = Corpus::new(vocabulary, pictures)?;
    let conditions = conditions(vocabulary, &corpus.usable, &Vec::from_iter(pictures));
    Ok((corpus, conditions))
}

fn knowledge(corpus: &Corpus, conditions: &[Condition]) -> String {
    format!("\n{}{}", definitions(conditions), corpus.text)
}

/// A fact, with the picture's name in a comment that the name cannot end.
fn line(fact: &Term, picture: &Picture) -> String {
    format!("{fact}. % {}\n", picture.name.escape_debug())
}

fn declaration(role: &str, name: &str, slots: &[Slot]) -> String {
    let tuple = |word: fn(&Slot) -> &str| {
        let words: Vec<&str> = slots.iter().map(word).collect();
        format!(
            "({}{})",
            words.join(","),
            if words.len() == 1 { "," } else { "" }
        )
    };
    let kinds = tuple(|slot| slot.kind().unwrap_or_default());
    let directions = tuple(|slot| {
        if matches!(slot, Slot::Input(_)) {
            "in"
        } else {
            "out"
        }
    });
    format!(
        "{role}({name},{}). type({name},{kinds}). direction({name},{directions}).\n",
        slots.len()
    )
}
