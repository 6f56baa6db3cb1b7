//! Why some positives got no rule.

use rustc_hash::FxHashSet;

use super::bench::Bench;
use super::bias::{Bias, Signature, Type};
use super::language::{Word, agree};
use crate::induce::literal::{first, members};
use crate::induce::{Blocked, Learned, Outcome};
use crate::syntax::slips;

/// More causes than this are no help.
const MOST_NAMED: usize = 4;

pub fn blocked(bench: &Bench<'_>, words: &[Word], learned: &Learned) -> Vec<Blocked> {
    let [covered, _] = learned.covered();
    let uncovered =
        Vec::from_iter((0..bench.positives).filter(|&positive| !covered.contains(positive)));
    if uncovered.is_empty() {
        return Vec::new();
    }
    let example = |position| bench.tester.example(position);
    let negatives: FxHashSet<_> = (bench.positives..bench.tester.count())
        .map(example)
        .collect();
    let (conflicting, others): (Vec<_>, Vec<_>) =
        (uncovered.iter()).partition(|&&positive| negatives.contains(example(positive)));
    let rows = words
        .iter()
        .flat_map(|word| bench.relations.rows(word.relation));
    let known: FxHashSet<_> = rows.flatten().collect();
    let has_only_tables = words
        .iter()
        .all(|word| bench.relations.is_table(word.relation));
    let is_unknown = |&positive: &usize| {
        has_only_tables
            && bench.bias.slips.is_empty()
            && !example(positive).iter().any(|arg| known.contains(arg))
    };
    let (unknown, others) = others.into_iter().partition(is_unknown);
    let groups = [
        (conflicting, "it is also a negative".to_owned()),
        (
            unknown,
            "no fact of a body_pred mentions its arguments".to_owned(),
        ),
        (others, cause(bench, learned)),
    ];
    let groups = groups.into_iter().filter(|group| !group.0.is_empty());
    groups
        .map(|(positives, cause)| Blocked { positives, cause })
        .collect()
}

fn cause(bench: &Bench<'_>, learned: &Learned) -> String {
    let bias = bench.bias;
    let limits = format!(
        "max_vars({}) and max_body({})",
        bias.max_vars, bias.max_body
    );
    let limit = match learned.outcome {
        Outcome::Stopped | Outcome::OutOfMemory => "the search ended before one was found".into(),
        _ if bias.max_clauses == Some(learned.rules.len()) => {
            format!("blocked by max_clauses({}), {limits}", learned.rules.len())
        }
        _ if bench.is_noisy() => {
            format!("within {limits}, no rule saves more errors than it has literals")
        }
        _ => format!("blocked by {limits}, or by a wrong label, which --noisy allows"),
    };
    let mut faults = [bias.slips.clone(), type_faults(bias)].concat();
    faults.truncate(MOST_NAMED);
    match faults.join("; ") {
        faults if faults.is_empty() => limit,
        faults
            if learned.rules.is_empty()
                && bench.check().is_ok()
                && learned.outcome != Outcome::Stopped =>
        {
            faults
        }
        faults => format!("{limit}; also, {faults}"),
    }
}

/// What the types and directions keep out of every clause, and types that look mistyped.
fn type_faults(bias: &Bias) -> Vec<String> {
    let name = |kind: Type| {
        bias.type_names
            .get(usize::from(kind).wrapping_sub(1))
            .map_or("any", String::as_str)
    };
    let shown = |used: &Signature| format!("{}/{}", used.name, used.types.len());
    let has = |kinds: &FxHashSet<Type>, kind| kinds.iter().any(|&known| agree(known, kind));
    let closure = |start: u64, joins: &dyn Fn(&FxHashSet<Type>, &Signature) -> bool| {
        let mut kinds: FxHashSet<_> = members(start)
            .map(|column| bias.head.types[column])
            .collect();
        while let Some(used) = (bias.body.iter())
            .find(|used| joins(&kinds, used) && used.types.iter().any(|kind| !kinds.contains(kind)))
        {
            kinds.extend(&used.types);
        }
        kinds
    };
    let is_linked =
        |kinds: &FxHashSet<Type>, used: &Signature| used.types.iter().any(|&kind| has(kinds, kind));
    let lacking = |kinds: &FxHashSet<Type>, used: &Signature| {
        members(used.inputs.unwrap_or(0))
            .map(|column| used.types[column])
            .find(|&kind| !has(kinds, kind))
    };
    let all = first(bias.head.types.len());
    let linked = closure(all, &is_linked);
    let bound = closure(bias.head.inputs.unwrap_or(all), &|kinds, used| {
        lacking(kinds, used).is_none()
    });

    let mut faults = Vec::new();
    let in_body: FxHashSet<_> = bias
        .body
        .iter()
        .flat_map(|used| used.types.clone())
        .collect();
    if let Some(&kind) = bias.head.types.iter().find(|&&kind| !has(&in_body, kind))
        && !bias.non_datalog
        && bias.slips.is_empty()
    {
        faults.push(format!("no body_pred has the head's type {}", name(kind)));
    }
    for used in bias.body.iter().filter(|used| !used.types.is_empty()) {
        let others = || {
            bias.body
                .iter()
                .chain([&bias.head])
                .filter(|other| !std::ptr::eq(*other, used))
        };
        let mut own =
            (used.types.iter()).filter(|kind| !others().any(|other| other.types.contains(kind)));
        let meant = own.find_map(|&kind| {
            let own = name(kind);
            let is_close =
                |other: &&String| *other != own && own.len() > 3 && slips(own, other).is_some();
            Some((own, bias.type_names.iter().find(is_close)?))
        });
        faults.extend(if let Some((own, meant)) = meant {
            Some(format!(
                "only {} has the type {own}, which may be meant as {meant}",
                shown(used)
            ))
        } else if !is_linked(&linked, used) {
            Some(format!("no type links {} to the head", shown(used)))
        } else {
            lacking(&bound, used).map(|kind| {
                format!(
                    "nothing gives {} its input of type {}",
                    shown(used),
                    name(kind)
                )
            })
        });
    }
    faults
}
