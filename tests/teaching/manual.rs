//! The manual says what the program does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::Project;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// The text of each fenced block in one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// A folder with the examples in it, as a checkout has them.
fn checkout() -> Project {
    let project = Project::of(&[]);
    let copied = Command::new("cp")
        .arg("-R")
        .args([Path::new(ROOT).join("examples"), project.path("")])
        .status();
    assert!(copied.unwrap().success());
    project
}

/// What a command line prints on stdout, with this build as `glyphlog`.
fn run(project: &Project, line: &str) -> String {
    let output = Command::new("sh")
        .args(["-c", &format!(r#"glyphlog() {{ "$0" "$@"; }}; {line}"#)])
        .arg(env!("CARGO_BIN_EXE_glyphlog"))
        .current_dir(project.path(""))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{line}: {said}");
    String::from_utf8(output.stdout).unwrap()
}

/// The text without its figures, which depend on fonts and rounding.
fn wording(text: &str) -> String {
    text.replace(|letter: char| letter.is_ascii_digit() || letter == '.', "")
}

#[test]
fn the_readme_counts_the_example_plan_exactly_with_the_commands_and_the_rule_that_it_shows() {
    let (readme, project) = (page("README.md"), checkout());
    let printed = run(&project, r#"GLYPHLOG="$0" examples/count-plan"#);
    let (plan, finds) = (
        page("examples/plan.svg"),
        project.spot("plan.pl", "examples/plan.svg"),
    );

    assert!(readme.contains("\nexamples/count-plan ") && printed.contains("downlight"));
    assert!(page("examples/count-plan").contains(blocks(&readme, "sh")[1]));
    let drawn = plan.split("<use href=\"#").skip(1);
    let mut drawn =
        Vec::from_iter(drawn.filter_map(|rest| Some(rest.split_once('"')?.0.replace('-', " "))));
    let mut found = Vec::from_iter(finds.iter().map(|find| find.rsplit_once(' ').unwrap().0));
    drawn.sort();
    found.sort();
    assert_eq!(found, drawn);
    let (shown, learned) = (blocks(&readme, "prolog")[0], project.read("plan.pl"));
    assert!(wording(&learned).contains(&wording(shown)), "{learned}");
}

#[test]
fn each_command_of_the_tutorial_prints_what_it_shows() {
    let (tutorial, project) = (page("docs/tutorial.md"), checkout());
    let sessions = blocks(&tutorial, "console").concat();
    let steps: Vec<&str> = sessions.split("$ ").skip(1).collect();
    assert!(steps.len() > 5);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap();
        let printed = run(&project, line);
        let mut printed_lines = printed.lines();
        for row in shown.lines().filter(|row| *row != "...") {
            assert!(
                printed_lines.any(|own| own == row),
                "{line}: {row}\n{printed}"
            );
        }
    }
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let docs = docs.map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension() == Some("md".as_ref()))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let kept = words.replace(
            |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter),
            "",
        );
        kept.replace(' ', "-")
    };
    for path in pages() {
        let text = fs::read_to_string(&path).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split_once(')'));
        for (link, _) in links.filter(|(link, _)| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", path.display());
            if !heading.is_empty() {
                let target = fs::read_to_string(target).unwrap();
                let mut headings = target.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|line| anchor(line) == heading),
                    "{}: {link}",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn the_manual_lists_every_page_and_every_command() {
    let (readme, commands) = (page("README.md"), page("docs/commands.md"));
    for path in pages().iter().filter(|path| !path.ends_with("README.md")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(readme.contains(&format!("(docs/{name})")), "{name}");
    }
    let (help, _) = Project::of(&[]).run("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<&str> = listed
        .map_while(|line| line.split_whitespace().next())
        .collect();
    assert!(names.contains(&"spot"));
    for name in names.into_iter().filter(|name| *name != "help") {
        assert!(commands.contains(&format!("`{name}`")), "{name}");
    }
}
