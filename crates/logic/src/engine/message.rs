//! Exceptions in English.

use crate::syntax::{TermRef, View};

/// A culprit longer than this many characters is cut short.
const LONGEST_CULPRIT: usize = 200;

/// One line that says what an uncaught ball means.
pub fn describe(ball: TermRef<'_>) -> String {
    let Some([formal, context]) = ball.args_of("error") else {
        return format!("uncaught exception: {}", shown(ball));
    };
    match context.args_of("context") {
        Some([predicate, _]) if predicate.is_ground() => format!("{predicate}: {}", cause(formal)),
        _ => cause(formal),
    }
}

fn cause(formal: TermRef<'_>) -> String {
    let args: Vec<_> = formal.args().collect();
    let word = |index: usize| text(args[index]).replace('_', " ");
    match (
        formal.functor().map_or("", |functor| functor.0),
        args.as_slice(),
    ) {
        ("instantiation_error", []) => "an argument is unbound where a value is needed".into(),
        ("uninstantiation_error", &[found]) => {
            format!("expected a variable, found {}", shown(found))
        }
        ("type_error", &[_, found]) if word(0) == "evaluable" => {
            format!("{} is not an arithmetic function", shown(found))
        }
        ("type_error" | "domain_error", &[_, found]) => {
            format!("expected {}, found {}", word(0), shown(found))
        }
        ("existence_error", &[_, missing]) => match word(0).as_str() {
            "procedure" => format!("unknown predicate {missing}"),
            "source sink" => format!("no such file: {}", text(missing)),
            kind => format!("no such {kind}: {}", shown(missing)),
        },
        ("permission_error", &[_, _, file]) if word(1) == "sandboxed file" => {
            format!(
                "loaded code may not {} {} without --allow-io",
                word(0),
                shown(file)
            )
        }
        ("permission_error", &[_, _, culprit]) => {
            format!(
                "no permission to {} {} {}",
                word(0),
                word(1),
                shown(culprit)
            )
        }
        ("evaluation_error", [_]) if word(0) == "zero divisor" => "division by zero".into(),
        ("evaluation_error", [_]) => format!("arithmetic: {}", word(0)),
        ("representation_error", [_]) if word(0) == "acyclic term" => "the term is cyclic".into(),
        ("representation_error", [_]) => format!("beyond the limit of {}", word(0)),
        ("resource_error", [_]) if word(0) == "memory" => {
            "out of memory: the query may recurse or collect without end".into()
        }
        ("resource_error", [_]) => format!("limit exceeded: {}", word(0)),
        ("syntax_error", &[detail]) => format!("syntax error: {}", text(detail)),
        ("format" | "io_error" | "system_error" | "consult_error", &[detail]) => text(detail),
        _ => shown(formal),
    }
}

fn text(term: TermRef<'_>) -> String {
    match term.view() {
        View::Atom(text) | View::String(text) => text.into(),
        _ => shown(term),
    }
}

fn shown(term: TermRef<'_>) -> String {
    let mut text = term.to_string();
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_CULPRIT) {
        text.replace_range(cut.., "...");
    }
    text
}
