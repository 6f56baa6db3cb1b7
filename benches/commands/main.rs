//! Times every command, the shell, the review server, the library and the Python package on a small input and on one ten times larger,
//! and prints a Markdown table.
//!
//! ```sh
//! cargo bench                  # every job
//! cargo bench -- spot nets     # the jobs whose names hold one of these words
//! ```
//!
//! The inputs are drawn from the seed in `BENCH_SEED`, or else 1, and stay in `target/tmp/bench`.
//! `GLYPHLOG` names another binary to time, such as one from before a change. The Python rows need the
//! package, installed for `python3` or for the interpreter in `PYTHON`.

mod cost;
mod drawings;
mod inputs;
mod jobs;
mod server;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, iter};

use cost::Cost;
use jobs::{JOBS, LIBRARY, PYTHON, RECIPES, REVIEW, STEPS};
use server::Server;

const SIZES: [usize; 2] = [1, 10];
/// The first word of the command that writes the inputs.
const INPUTS: &str = "write-inputs";
/// The quickest of so many runs counts, but no more are started after so many seconds.
const MOST_RUNS: usize = 5;
const ENOUGH_SECONDS: f64 = 0.6;
const MESSAGES: &str = "messages.txt";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match words[..] {
        [INPUTS, times] => {
            let seed = env::var("BENCH_SEED").map_or(Ok(1), |seed| seed.parse())?;
            inputs::write_all(times.parse()?, seed);
        }
        [LIBRARY, legend, sheets] => jobs::library(legend, sheets)?,
        // `cargo test --all-targets` starts this too, without the option.
        _ if words.contains(&"--bench") => table(&words),
        _ => {}
    }
    Ok(())
}

fn table(arguments: &[&str]) {
    let filters: Vec<_> = arguments
        .iter()
        .filter(|word| !word.starts_with("--"))
        .collect();
    let is_wanted =
        |name: &str| filters.is_empty() || filters.iter().any(|word| name.contains(*word));
    let folders = SIZES.map(folder_of_inputs);
    println!(
        "| Job | Small input | Wall s | CPU s | MB | Wall s, 10× | CPU s, 10× | MB, 10× | Growth of CPU |"
    );
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    let mut jobs = Vec::from_iter(JOBS.iter().filter(|(name, ..)| is_wanted(name)));
    if jobs.iter().any(|job| job.2.starts_with(PYTHON)) && !has_package() {
        eprintln!("The Python rows are left out: run `pip install . numpy pillow` first.");
        jobs.retain(|job| !job.2.starts_with(PYTHON));
    }
    for (name, input, line) in jobs {
        let least = |folder: &PathBuf| least_costs(folder, line, || vec![run(folder, line)])[0];
        print_row(name, input, folders.each_ref().map(least));
    }
    if STEPS.iter().any(|(name, ..)| is_wanted(name)) {
        let least = |folder: &PathBuf| least_costs(folder, REVIEW, || sitting(folder));
        let [small, large] = folders.each_ref().map(least);
        for (at, (name, ..)) in STEPS
            .iter()
            .enumerate()
            .filter(|(_, step)| is_wanted(step.0))
        {
            print_row(name, "50 symbols", [small[at], large[at]]);
        }
    }
}

fn print_row(name: &str, input: &str, costs: [Cost; 2]) {
    let cells = costs.map(|cost| {
        format!(
            "{:.3} | {:.3} | {:.0}",
            cost.wall_seconds, cost.processor_seconds, cost.peak_megabytes
        )
    });
    let growth = costs[1].processor_seconds / costs[0].processor_seconds;
    println!("| {name} | {input} | {} | {growth:.1} |", cells.join(" | "));
}

fn python() -> Command {
    Command::new(env::var_os("PYTHON").unwrap_or("python3".into()))
}

fn has_package() -> bool {
    let imported = python()
        .args(["-c", "import glyphlog, numpy, PIL"])
        .output();
    imported.is_ok_and(|output| output.status.success())
}

fn folder_of_inputs(times: usize) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("bench/{times}"));
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    run(&folder, &format!("{INPUTS} {times}"));
    folder
}

/// The least cost of each step of some work, which starts with the command `line`.
fn least_costs(folder: &Path, line: &str, work: impl Fn() -> Vec<Cost>) -> Vec<Cost> {
    make_what_it_reads(folder, line);
    let mut spent = 0.0;
    let next = || {
        (spent < ENOUGH_SECONDS).then(|| {
            let costs = work();
            spent += costs.iter().map(|cost| cost.wall_seconds).sum::<f64>();
            costs
        })
    };
    let quicker = |(one, other): (Cost, Cost)| {
        if other.wall_seconds < one.wall_seconds {
            other
        } else {
            one
        }
    };
    let runs = iter::from_fn(next).take(MOST_RUNS);
    (runs.reduce(|least, costs| iter::zip(least, costs).map(quicker).collect())).unwrap()
}

fn make_what_it_reads(folder: &Path, line: &str) {
    for &(file, recipe) in RECIPES {
        let is_read = line.split([' ', '+']).any(|word| word == file);
        if recipe != line && is_read && !folder.join(file).exists() {
            make_what_it_reads(folder, recipe);
            run(folder, recipe);
        }
    }
}

/// Makes `out.pl` and its marks those of some `rules`, or else removes them, since `learn` would build on them.
fn reset_output(folder: &Path, rules: Option<&str>) {
    for ending in ["pl", "labels.csv"] {
        let output = folder.join("out").with_extension(ending);
        let _ = fs::remove_file(&output);
        let source = rules.map(|rules| folder.join(rules).with_extension(ending));
        if let Some(source) = source.filter(|source| source.exists()) {
            fs::copy(source, output).unwrap();
        }
    }
}

fn command(folder: &Path, line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = if line.starts_with(PYTHON) {
        let mut python = python();
        python.arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/benches/commands/calls.py"
        ));
        words.next();
        python
    } else if line.starts_with(INPUTS) || line.starts_with(LIBRARY) {
        Command::new(env::current_exe().unwrap())
    } else {
        Command::new(env::var_os("GLYPHLOG").unwrap_or(env!("CARGO_BIN_EXE_glyphlog").into()))
    };
    command
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null());
    command.stderr(File::create(folder.join(MESSAGES)).unwrap());
    reset_output(
        folder,
        words.clone().find_map(|word| word.strip_prefix('+')),
    );
    for word in words {
        match word.split_at(1) {
            ("<", file) => command.stdin(File::open(folder.join(file)).unwrap()),
            (">", file) => command.stdout(File::create(folder.join(file)).unwrap()),
            ("+", _) => command.arg("out.pl"),
            _ => command.arg(word),
        };
    }
    command
}

fn run(folder: &Path, line: &str) -> Cost {
    let (status, mut cost) = cost::of(&mut command(folder, line));
    let said = fs::read_to_string(folder.join(MESSAGES)).unwrap();
    assert!(status.success(), "`{line}` ended with {status}: {said}");
    if line.starts_with(PYTHON) {
        let (wall, processor) = said.lines().last().unwrap().split_once(' ').unwrap();
        cost.wall_seconds = wall.parse().unwrap();
        cost.processor_seconds = processor.parse().unwrap();
    }
    cost
}

fn sitting(folder: &Path) -> Vec<Cost> {
    let server = Server::start(&mut command(folder, REVIEW));
    let step = |(_, request, body): &(&str, &str, &str)| server.cost_of(request, body);
    STEPS.iter().map(step).collect()
}
