//! Times every command, the shell and the library on a small input and on one ten times larger,
//! and prints a Markdown table.
//!
//! ```sh
//! cargo bench                  # every job
//! cargo bench -- spot nets     # the jobs whose names hold one of these words
//! ```
//!
//! The inputs are drawn from the seed in `BENCH_SEED`, or else 1, and stay in `target/tmp/bench`.
//! `GLYPHLOG` names another binary to time, such as one from before a change.

mod cost;
mod drawings;
mod inputs;
mod jobs;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, iter};

use cost::Cost;
use jobs::{JOBS, LIBRARY, RECIPES};

const SIZES: [usize; 2] = [1, 10];
/// The first word of the command that writes the inputs.
const INPUTS: &str = "write-inputs";
/// The quickest of so many runs counts, but no more are started after so many seconds.
const MOST_RUNS: usize = 5;
const ENOUGH_SECONDS: f64 = 0.6;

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
    for (name, input, line) in JOBS.iter().filter(|(name, ..)| is_wanted(name)) {
        let costs = folders.each_ref().map(|folder| least_cost(folder, line));
        let cells = costs.map(|cost| {
            format!(
                "{:.3} | {:.3} | {:.0}",
                cost.wall_seconds, cost.processor_seconds, cost.peak_megabytes
            )
        });
        let growth = costs[1].processor_seconds / costs[0].processor_seconds;
        println!("| {name} | {input} | {} | {growth:.1} |", cells.join(" | "));
    }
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

fn least_cost(folder: &Path, line: &str) -> Cost {
    make_what_it_reads(folder, line);
    let mut spent = 0.0;
    let next = || {
        (spent < ENOUGH_SECONDS).then(|| {
            // `learn` would build on an earlier output.
            let _ = fs::remove_file(folder.join("out.pl"));
            let cost = run(folder, line);
            spent += cost.wall_seconds;
            cost
        })
    };
    let costs = iter::from_fn(next).take(MOST_RUNS);
    costs
        .min_by(|one, other| one.wall_seconds.total_cmp(&other.wall_seconds))
        .unwrap()
}

fn make_what_it_reads(folder: &Path, line: &str) {
    for &(file, recipe) in RECIPES {
        if recipe != line && line.split(' ').any(|word| word == file) && !folder.join(file).exists()
        {
            make_what_it_reads(folder, recipe);
            run(folder, recipe);
        }
    }
}

fn run(folder: &Path, line: &str) -> Cost {
    let program = if line.starts_with(INPUTS) || line.starts_with(LIBRARY) {
        env::current_exe().unwrap()
    } else {
        env::var_os("GLYPHLOG").map_or(env!("CARGO_BIN_EXE_glyphlog").into(), PathBuf::from)
    };
    let messages = folder.join("messages.txt");
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null());
    command.stderr(File::create(&messages).unwrap());
    for word in line.split(' ') {
        match word.split_at(1) {
            ("<", file) => command.stdin(File::open(folder.join(file)).unwrap()),
            (">", file) => command.stdout(File::create(folder.join(file)).unwrap()),
            _ => command.arg(word),
        };
    }
    let (status, cost) = cost::of(&mut command);
    assert!(
        status.success(),
        "`{line}` ended with {status}: {}",
        fs::read_to_string(messages).unwrap()
    );
    cost
}
