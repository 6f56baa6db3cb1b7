//! Holds the modules' imports to the layers of `docs/architecture.md`.

use std::path::Path;

use walkdir::WalkDir;

/// The two stacks, which know nothing of each other. Each layer may use those before it.
const STACKS: [&[&str]; 2] = [
    &[
        "ink::threads",
        "ink::bitmap",
        "ink::geometry",
        "ink::read",
        "ink::trace",
        "ink::plot",
        "ink::sketch",
        "ink::scene",
        "ink::shape",
        "ink::write",
    ],
    &[
        "logic::syntax",
        "logic::engine",
        "logic::plan",
        "logic::induce",
        "logic::rewrite",
    ],
];

/// The layers over both stacks. Each may use the stacks and the layers before it.
const ABOVE: [&str; 9] = [
    "model", "spot", "facts", "symbols", "score", "project", "report", "facade", "cli",
];

/// Files that only introduce and export their modules.
const ROOTS: [&str; 2] = ["lib", "main"];

/// The source of each crate, and the stack that it is.
const CRATES: [(&str, Option<&str>); 3] = [
    ("crates/ink/src", Some("ink")),
    ("crates/logic/src", Some("logic")),
    ("src", None),
];

/// The layers of one stack and those above it, lowest first.
fn columns() -> [Vec<&'static str>; 2] {
    STACKS.map(|stack| [stack, &ABOVE].concat())
}

fn layer_of(path: &[&str]) -> Option<&'static str> {
    let holds = |layer: &&str| path.starts_with(&layer.split("::").collect::<Vec<_>>());
    columns().into_iter().flatten().find(holds)
}

fn may_use(user: &str, used: &str) -> bool {
    columns().iter().any(|column| {
        column
            .iter()
            .skip_while(|&&layer| layer != used)
            .any(|&layer| layer == user)
    })
}

/// The words and single marks of some source, less its comments.
fn tokens(source: &str) -> Vec<&str> {
    let is_mark = |character: char| !character.is_alphanumeric() && character != '_';
    let code = source
        .lines()
        .map(|line| line.split("//").next().unwrap_or(line));
    code.flat_map(|line| line.split_inclusive(is_mark))
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(is_mark).len())))
        .filter(|token| !token.trim().is_empty())
        .collect()
}

/// Every path that starts with `crate` or `super` in a module's source, in full, with groups
/// such as `a::{b, c}` spread out.
fn paths_in<'a>(module: &[&'a str], source: &'a str) -> Vec<Vec<&'a str>> {
    let tokens = tokens(source);
    let mut rest = tokens.as_slice();
    let mut module = module.to_vec();
    let mut paths = Vec::new();
    loop {
        match rest {
            [] => return paths,
            ["crate" | "super", ":", ":", ..] => rest = follow(module.clone(), rest, &mut paths),
            ["mod", "tests", "{", tail @ ..] => {
                // Tests sit below the code, so their module lasts to the end of the file.
                module.push("tests");
                rest = tail;
            }
            [_, tail @ ..] => rest = tail,
        }
    }
}

/// Extends `path` by the path or group that `tokens` start with, and gives the tokens after it.
fn follow<'a, 't>(
    mut path: Vec<&'a str>,
    tokens: &'t [&'a str],
    paths: &mut Vec<Vec<&'a str>>,
) -> &'t [&'a str] {
    let [first, rest @ ..] = tokens else {
        return tokens;
    };
    match *first {
        "{" => return follow_group(&path, rest, paths),
        "crate" => path.truncate(usize::from(matches!(path[0], "ink" | "logic"))),
        "super" => drop(path.pop()),
        name => path.push(name),
    }
    if let [":", ":", tail @ ..] = rest {
        return follow(path, tail, paths);
    }
    paths.push(path);
    rest
}

fn follow_group<'a, 't>(
    path: &[&'a str],
    mut tokens: &'t [&'a str],
    paths: &mut Vec<Vec<&'a str>>,
) -> &'t [&'a str] {
    loop {
        tokens = match tokens {
            [] => return tokens,
            ["}", tail @ ..] => return tail,
            [",", tail @ ..] | ["as", _, tail @ ..] => tail,
            _ => follow(path.to_vec(), tokens, paths),
        };
    }
}

/// What is wrong with one module's place or imports.
fn faults(module: &[&str], source: &str) -> Vec<String> {
    let name = module.join("::");
    let Some(layer) = layer_of(module) else {
        return vec![format!("{name} is in no layer")];
    };
    paths_in(module, source)
        .into_iter()
        .filter(|path| !layer_of(path).is_some_and(|used| may_use(layer, used)))
        .map(|path| format!("{name} uses {}", path.join("::")))
        .collect()
}

#[test]
fn every_module_uses_only_the_layers_before_it() {
    let mut found = Vec::new();
    let mut checked = 0;
    for (folder, stack) in CRATES {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let files = WalkDir::new(&root)
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        for file in files.filter(|file| file.extension() == Some("rs".as_ref())) {
            let stem = file.strip_prefix(&root).unwrap().with_extension("");
            let own = stem.iter().map(|part| part.to_str().unwrap());
            let module: Vec<_> = (stack.into_iter().chain(own))
                .filter(|&part| part != "mod")
                .collect();
            if !ROOTS.contains(&stem.to_str().unwrap()) {
                found.extend(faults(&module, &std::fs::read_to_string(&file).unwrap()));
                checked += 1;
            }
        }
    }

    assert!(checked > 0);
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_forbidden_import_is_seen_however_it_is_written() {
    let source = "
        // crate::cli in a comment is no import
        use crate::{bitmap::Bitmap as Bits, scene, shape::{hull}};
        pub(crate) fn f() { super::super::write::vec(); super::thin(); }
        mod tests { use super::super::super::read::read; }";

    assert_eq!(
        faults(&["ink", "trace", "arcs"], source),
        ["ink::scene", "ink::shape::hull", "ink::write::vec"]
            .map(|path| format!("ink::trace::arcs uses {path}"))
    );
    assert_eq!(faults(&["stray"], ""), ["stray is in no layer"]);
}
