//! Writes the files that the jobs read. `times` is 1 for the small set and 10 for the large.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use kurbo::Rect;

use crate::drawings::{CLASSES, Drawing};

/// The classes on sheets and in collections.
const COMMON_CLASSES: usize = 10;

/// Writes them all into the current folder.
pub fn write_all(times: usize, seed: u64) {
    let random = &mut Rng::with_seed(seed);
    pictures(times, random);
    sheets(times, random);
    programs(times, random);
    tasks(times, random);
}

fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    let path = path.as_ref();
    fs::create_dir_all(Path::new(".").join(path).with_file_name("")).unwrap();
    fs::write(path, contents).unwrap();
}

fn pictures(times: usize, random: &mut Rng) {
    for class in 0..CLASSES / 10 * times {
        write(format!("classes/s{class}.png"), Drawing::entry(class).png());
    }
    for class in 0..COMMON_CLASSES {
        write(format!("legend/s{class}.png"), Drawing::entry(class).png());
        for number in 0..4 * times {
            write(
                format!("pictures/s{class}/{number}.png"),
                Drawing::picture(class, random).png(),
            );
        }
        for number in 0..2 * times {
            write(
                format!("sketches/s{class}/{number}.png"),
                Drawing::sketch(class, random).png(),
            );
        }
        for number in 0..3 {
            write(
                format!("few/s{class}/{number}.png"),
                Drawing::sketch(class, random).png(),
            );
        }
    }
}

fn sheets(times: usize, random: &mut Rng) {
    let sheet = Drawing::sheet(50 * times, COMMON_CLASSES, random);
    write("sheet.png", sheet.png());
    write("sheet.svg", sheet.svg());
    write("sheet.pdf", sheet.pdf());
    write("sheet.dxf", sheet.dxf());
    let truth = |(class, Rect { x0, y0, x1, y1 }): &(usize, Rect)| {
        format!("{{\"file\":\"sheet.png\",\"label\":\"s{class}\",\"box\":[{x0},{y0},{x1},{y1}]}}\n")
    };
    write(
        "truth.jsonl",
        sheet.symbols.iter().map(truth).collect::<String>(),
    );
    write("revised.png", sheet.revised(COMMON_CLASSES).png());

    let taught = Drawing::sheet(50, 2, random);
    write("taught.png", taught.png());
    let label = |(class, Rect { x0, y0, x1, y1 }): &(usize, Rect)| {
        format!("taught.png,s{class},{x0},{y0},{x1},{y1}\n")
    };
    let labels: String = taught.symbols[..3 * times].iter().map(label).collect();
    write("labels.csv", format!("file,label,x0,y0,x1,y1\n{labels}"));

    for number in 0..2 * times {
        write(
            format!("sheets/{number}.png"),
            Drawing::sheet(50, COMMON_CLASSES, random).png(),
        );
    }
}

fn programs(times: usize, random: &mut Rng) {
    let nodes = 20_000 * times;
    let edge = |node| format!("edge(n{}, n{node}).\n", random.usize(..node));
    let edges: String = (1..nodes).map(edge).collect();
    let reach = ":- table reach/1.\nreach(n0).\nreach(B) :- reach(A), edge(A, B).\n";
    write("graph.pl", format!("{reach}{edges}"));
    write(
        "reverse.pl",
        format!(
            "turns({}).
             join([], L, L).
             join([H|T], L, [H|R]) :- join(T, L, R).
             turned([], []).
             turned([H|T], R) :- turned(T, S), join(S, [H], R).
             run :- turns(N), numlist(1, 30, L), ( between(1, N, _), turned(L, _), fail ; true ).\n",
            10_000 * times
        ),
    );

    let goals =
        (0..500 * times).map(|number| format!("assertz(seen({number})).\nseen({number}).\n"));
    write("goals.txt", goals.collect::<String>());
    write(
        "session.txt",
        "aggregate_all(count, s0(_), N).\nwhy at 300,240\ns1(S).\ndraw drawn.svg\n",
    );

    // Rungs hang from a rail of nodes down to node 1.
    let last = 10_000 * times;
    let rung = |node| {
        let (before, degree) = (
            if node == 2 { 0 } else { node - 1 },
            if node == last { 2 } else { 3 },
        );
        format!(
            "inner({node}, {degree}). resistor({before}, {node}, 1.0). resistor({node}, 1, 1.0).\n"
        )
    };
    let mut rungs: Vec<String> = (2..=last).map(rung).collect();
    random.shuffle(&mut rungs);
    write("rungs.pl", rungs.concat());
    write(
        "ladder.pl",
        include_str!("../../examples/grammars/ladder.pl"),
    );
}

/// One task in the forms of Aleph and Popper: a symbol is good if a red part of it touches a round one.
fn tasks(times: usize, random: &mut Rng) {
    const PARTS: usize = 4;
    const KINDS: [&str; 6] = ["red", "blue", "green", "round", "square", "large"];
    let (mut facts, mut sides) = (Vec::new(), [Vec::new(), Vec::new()]);
    for symbol in 0..1000 * times {
        let kinds = [(); PARTS].map(|()| [random.usize(..3), random.usize(3..6)]);
        let mut is_good = false;
        for (part, own) in kinds.iter().enumerate() {
            let other = (part + random.usize(1..PARTS)) % PARTS;
            is_good |= KINDS[own[0]] == "red" && KINDS[kinds[other][1]] == "round";
            facts.push(format!("has(s{symbol}, p{symbol}_{part}).\n"));
            facts.push(format!("touches(p{symbol}_{part}, p{symbol}_{other}).\n"));
            facts.extend(own.map(|kind| format!("{}(p{symbol}_{part}).\n", KINDS[kind])));
        }
        sides[usize::from(is_good)].push(format!("good(s{symbol})"));
    }
    facts.sort();
    let facts = facts.concat();
    let examples = |side: usize, before: &str, after: &str| -> String {
        sides[side]
            .iter()
            .map(|example| format!("{before}{example}{after}.\n"))
            .collect()
    };

    let modes = KINDS
        .map(|kind| format!(":- modeb(1, {kind}(+part)).\n"))
        .concat();
    let head = ":- set(clauselength, 5).\n:- set(i, 3).\n:- modeh(1, good(+symbol)).
                :- modeb(*, has(+symbol, -part)).\n:- modeb(*, touches(+part, -part)).\n";
    write("aleph.b", format!("{head}{modes}{facts}"));
    write("aleph.f", examples(1, "", ""));
    write("aleph.n", examples(0, "", ""));

    let bias = KINDS
        .map(|kind| format!("body_pred({kind}, 1). type({kind}, (part,)).\n"))
        .concat();
    let head = "max_vars(4). max_body(5).\nhead_pred(good, 1). type(good, (symbol,)).
                body_pred(has, 2). type(has, (symbol, part)).
                body_pred(touches, 2). type(touches, (part, part)).\n";
    write("popper/bias.pl", format!("{head}{bias}"));
    write("popper/bk.pl", facts);
    write(
        "popper/exs.pl",
        examples(1, "pos(", ")") + &examples(0, "neg(", ")"),
    );
}
