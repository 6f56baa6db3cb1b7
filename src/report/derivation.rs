//! A parse as text, as Prolog facts, as JSON and as marks on its sheet.

use std::fmt::Write;

use kurbo::Affine;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::overlay::Mark;
use super::rows::corners;
use super::text::printable;
use crate::logic::rewrite::{Derivation, FactId, Role};
use crate::logic::syntax::{TermRef, View, WriteOptions, portray_clause, quote_atom, write_term};

/// A tree is indented no deeper than this, so that its text grows only with its facts.
const DEEPEST_INDENT: usize = 40;
/// Enough decimals for a box in any units, metres too.
const DECIMALS: i32 = 5;

/// The living facts that are results, and those that are left over.
pub fn outcome(parse: &Derivation) -> (Vec<FactId>, Vec<FactId>) {
    let shown = parse
        .living()
        .filter(|&fact| parse.relation(fact).role != Role::Scratch);
    let (mut results, left): (Vec<_>, _) =
        shown.partition(|&fact| parse.relation(fact).role != Role::LeftOver);
    results.sort_by_key(|&fact| parse.relation(fact).role != Role::Start);
    (results, left)
}

pub fn text(parse: &Derivation, fact: FactId) -> String {
    write_term(parse.term(fact).root(), &WriteOptions::listing())
}

/// The results and what is left over, each with its derivation below it if `with_trees`.
pub fn listing(parse: &Derivation, with_trees: bool) -> String {
    let (results, left) = outcome(parse);
    let (mut out, mut seen) = (String::new(), FxHashSet::default());
    for (title, facts) in [("Result", results), ("Left over", left)] {
        let _ = writeln!(
            out,
            "{title}:{}",
            if facts.is_empty() { " nothing" } else { "" }
        );
        for fact in facts {
            write_tree(parse, (fact, 1), with_trees, &mut seen, &mut out);
        }
    }
    out
}

/// A fact, with the production that made it and the facts that it was made from.
pub fn tree(parse: &Derivation, fact: FactId) -> String {
    let mut out = String::new();
    write_tree(parse, (fact, 0), true, &mut FxHashSet::default(), &mut out);
    out
}

fn write_tree(
    parse: &Derivation,
    root: (FactId, usize),
    is_whole: bool,
    seen: &mut FxHashSet<FactId>,
    out: &mut String,
) {
    let mut pending = vec![root];
    while let Some((fact, depth)) = pending.pop() {
        *out += &"  ".repeat(depth.min(DEEPEST_INDENT));
        *out += &printable(&text(parse, fact));
        match parse.origin(fact).filter(|_| is_whole) {
            Some(step) if seen.insert(fact) => {
                let _ = write!(out, "  <- {}", printable(step.production));
                let parts = step.kept.iter().chain(step.removed);
                pending.extend(parts.rev().map(|&part| (part, depth + 1)));
            }
            Some(_) => *out += "  (as above)",
            None => {}
        }
        out.push('\n');
    }
}

/// One firing, with the facts that it kept, removed and made.
pub fn firing(parse: &Derivation, number: usize) -> String {
    let step = parse.step(number);
    let phase = step
        .phase
        .map_or(String::new(), |phase| format!("{phase}: "));
    let embedding = if step.is_embedding {
        " (embedding)"
    } else {
        ""
    };
    let mut out = format!("{}. {phase}{}{embedding}\n", number + 1, step.production);
    for (sign, facts) in [(' ', step.kept), ('-', step.removed), ('+', &step.made)] {
        for &fact in facts {
            let _ = writeln!(out, "  {sign} {}", printable(&text(parse, fact)));
        }
    }
    out
}

/// Directives that let a query about a constraint with no facts fail, and not raise an error.
pub fn declarations(parse: &Derivation) -> String {
    let shown = parse
        .grammar
        .relations()
        .filter(|relation| relation.role != Role::Scratch);
    shown
        .map(|relation| {
            format!(
                ":- dynamic({}/{}).\n",
                quote_atom(&relation.name),
                relation.arity
            )
        })
        .collect()
}

/// Facts as clauses, with those of each constraint together.
pub fn clauses(parse: &Derivation, facts: impl Iterator<Item = FactId>) -> String {
    let mut facts: Vec<FactId> = facts.collect();
    facts.sort_by_key(|&fact| (&parse.relation(fact).name, parse.relation(fact).arity));
    facts
        .into_iter()
        .map(|fact| portray_clause(parse.term(fact).root()))
        .collect()
}

/// The results and what is left over, as a Prolog file.
pub fn facts(parse: &Derivation, with_scratch: bool) -> String {
    let (results, left) = outcome(parse);
    let scratch = parse
        .living()
        .filter(|&fact| with_scratch && parse.relation(fact).role == Role::Scratch);
    let mut out = declarations(parse);
    for (title, facts) in [
        ("Result", results),
        ("Left over", left),
        ("Scratch", scratch.collect()),
    ] {
        if !facts.is_empty() {
            let _ = write!(out, "\n% {title}\n{}", clauses(parse, facts.into_iter()));
        }
    }
    out
}

/// A fact in JSON.
#[derive(Serialize)]
pub struct Entry {
    id: u32,
    /// `result`, `left_over`, or `derivation` for a fact that one of those rests on.
    role: &'static str,
    fact: String,
    name: String,
    args: Vec<serde_json::Value>,
    #[serde(rename = "box")]
    bounds: Option<[f64; 4]>,
    production: Option<String>,
    from: Vec<u32>,
}

/// The facts to show, each with its role.
fn shown(parse: &Derivation, with_trees: bool) -> Vec<(FactId, &'static str)> {
    let (results, left) = outcome(parse);
    let roots: FxHashSet<FactId> = results.iter().chain(&left).copied().collect();
    let mut below = parse.ancestry(roots.iter().copied().filter(|_| with_trees));
    below.retain(|fact| !roots.contains(fact));
    let groups = [
        (results, "result"),
        (left, "left_over"),
        (below, "derivation"),
    ];
    groups
        .into_iter()
        .flat_map(|(facts, role)| facts.into_iter().map(move |fact| (fact, role)))
        .collect()
}

pub fn entries(parse: &Derivation, with_trees: bool) -> Vec<Entry> {
    let places = parse.places();
    let entry = |(fact, role): (FactId, &'static str)| {
        let step = parse.origin(fact).filter(|_| with_trees);
        let parts = step
            .iter()
            .flat_map(|step| step.kept.iter().chain(step.removed));

        Entry {
            id: fact.0,
            role,
            fact: text(parse, fact),
            name: parse.relation(fact).name.clone(),
            args: parse.term(fact).root().args().map(json).collect(),
            bounds: places.get(&fact).map(|&bounds| corners(bounds, DECIMALS)),
            production: parse.origin(fact).map(|step| step.production.to_owned()),
            from: parts.map(|part| part.0).collect(),
        }
    };
    shown(parse, with_trees).into_iter().map(entry).collect()
}

/// Numbers and atoms as themselves, a point as `[x, y]`, and any other term as its text.
fn json(term: TermRef<'_>) -> serde_json::Value {
    match (
        term.view(),
        term.args_of("p").map(|point| point.map(TermRef::as_number)),
    ) {
        (View::Integer(number), _) => number.into(),
        (View::Float(number), _) => number.into(),
        (View::Atom(text) | View::String(text), _) => text.into(),
        (_, Some([Some(x), Some(y)])) => [x, y].into(),
        _ => term.to_string().into(),
    }
}

/// The results, what is left over as doubtful, and with trees also the facts between those and the terminals.
pub fn marks(parse: &Derivation, with_trees: bool, to_picture: Affine) -> Vec<Mark> {
    let places = parse.places();
    let mark = |(fact, role): (FactId, &str)| {
        let (relation, step) = (parse.relation(fact), parse.origin(fact));
        if role == "derivation" && step.is_none() {
            return None;
        }
        let maker = step.map_or(String::new(), |step| format!("\nby {}", step.production));
        Some(Mark {
            label: match role {
                "result" => relation.name.clone(),
                "left_over" => format!("left over: {}", relation.name),
                _ => format!("from: {}", relation.name),
            },
            bounds: to_picture.transform_rect_bbox(*places.get(&fact)?),
            sure: role != "left_over",
            tooltip: text(parse, fact) + &maker,
            ink: parse
                .shapes(fact)
                .map(|shape| to_picture * shape.path())
                .collect(),
        })
    };
    let mut marks: Vec<Mark> = shown(parse, with_trees)
        .into_iter()
        .filter_map(mark)
        .collect();
    // The small ones lie on top, where they can be pointed at.
    marks.sort_by(|one, other| other.bounds.area().total_cmp(&one.bounds.area()));
    marks
}
