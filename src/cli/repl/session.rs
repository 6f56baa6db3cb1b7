//! Carries out the user's goals and commands, for as long as one drawing is open.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::Ordering;

use kurbo::Point;

use super::answers::{self, Solution};
use super::command::Command;
use super::input::{Entry, read_line_unless};
use super::stepping::Stepper;
use super::{Drawing, Shell, picture, planned, proof, vocabulary};
use crate::cli::diagnosis::{diagnose, halt_status, report_warnings};
use crate::cli::found::Finder;
use crate::cli::output::{claim_svg, stdout};

use crate::cli::{Error, Status, message};
use crate::logic::engine::{Machine, Program, Source};
use crate::logic::syntax::{Reader, TermRef};
use crate::report::explanation::in_english;
use crate::report::overlay::overlay;

const NO_PARSE: &str = "nothing has been parsed: use `parse GRAMMAR --step`";
const NO_DRAWING: &str = "no drawing is open: use `open FILE`";

/// What the shell does after a goal or a command.
enum Next {
    Prompt,
    Open(Box<Drawing>),
    Quit,
}

pub struct Session<'a> {
    shell: &'a mut Shell,
    machine: Machine<'a>,
    drawing: Option<(&'a Drawing, Rc<Finder<'a>>)>,
    last_answers: Vec<Solution>,
    stepper: Option<Stepper>,
    /// What was typed last, for errors to point into.
    typed: Source,
}

impl<'a> Session<'a> {
    pub fn new(shell: &'a mut Shell, program: &Program, drawing: Option<&'a Drawing>) -> Self {
        let mut machine = Machine::new(program);
        machine.interrupt_on(shell.interrupt.clone());
        if shell.input.is_terminal() {
            let interrupt = shell.interrupt.clone();
            machine.read_with(move |text| read_line_unless(&interrupt, text));
        }
        crate::cli::induce::define_induce(&mut machine, shell.interrupt.clone());
        let drawing = drawing.map(|drawing| (drawing, Finder::install(drawing, &mut machine)));
        let typed = Source {
            name: "input".into(),
            text: String::new(),
        };
        Self {
            shell,
            machine,
            drawing,
            last_answers: Vec::new(),
            stepper: None,
            typed,
        }
    }

    pub fn into_program(self) -> Program {
        self.machine.program().clone()
    }

    /// Loads `sources`, and then serves the user until they quit or open another drawing.
    pub fn run(&mut self, sources: Vec<PathBuf>) -> Result<Option<Drawing>, Error> {
        self.attempt(|session| session.load(sources).map(|()| Next::Prompt))?;
        while let Some(entry) = self.shell.input.entry(&self.machine)? {
            match entry {
                Entry::Goals(text) => self.answer_all(&text)?,
                Entry::Command(line) => {
                    match self.attempt(|session| session.obey(Command::read(&line)?))? {
                        Next::Prompt => {}
                        Next::Open(drawing) => return Ok(Some(*drawing)),
                        Next::Quit => break,
                    }
                }
            }
        }
        Ok(None)
    }

    /// Does some work and reports its error. Only `halt` and a closed output end the session.
    fn attempt(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<Next, Error>,
    ) -> Result<Next, Error> {
        let outcome = work(self);
        self.shell.interrupt.store(false, Ordering::Relaxed);
        report_warnings(&mut self.machine);
        if let Some((_, finder)) = &self.drawing {
            finder.follow_rules(&mut self.machine);
        }
        let Err(error) = outcome else { return outcome };
        if halt_status(&error).is_some() || error.is::<io::Error>() {
            return Err(error);
        }
        match error.downcast_ref::<clap::Error>() {
            Some(help) if !help.use_stderr() => write!(stdout(), "{help}")?,
            usage => {
                self.shell.has_failed = true;
                let diagnosis = || {
                    diagnose(
                        &error,
                        &self.machine,
                        &self.typed,
                        "It asks about a drawing: open one with `open FILE`.",
                    )
                };
                message::say(&usage.map_or_else(diagnosis, ToString::to_string));
            }
        }
        Ok(Next::Prompt)
    }

    fn answer_all(&mut self, text: &str) -> Result<(), Error> {
        self.typed.text = text.into();
        let mut reader = Reader::new("input", text).without_full_stop();
        while let Some(goal) = reader.next_clause(&self.machine.program().dialect) {
            self.attempt(|session| {
                let goal = goal?;
                let prompted = goal
                    .root()
                    .args_of("?-")
                    .or_else(|| goal.root().args_of(":-"));
                session
                    .answer(prompted.map_or(goal.root(), |[goal]| goal))
                    .map(|()| Next::Prompt)
            })?;
        }
        Ok(())
    }

    fn answer(&mut self, goal: TermRef<'_>) -> Result<(), Error> {
        let Self {
            shell,
            machine,
            last_answers,
            ..
        } = self;
        let operators = machine.program().dialect.operators.clone();
        last_answers.clear();
        if let Some((drawing, finder)) = &self.drawing
            && let Some(question) = finder.plan(goal, machine.program())
        {
            let next = planned::answers(question, goal, drawing.sheet.clone(), &shell.interrupt);
            return answers::show(next, &shell.input, &operators, last_answers);
        }
        let mut query = machine.solve(goal).keeping_witnesses();
        answers::show(
            || Solution::next_of(&mut query),
            &shell.input,
            &operators,
            last_answers,
        )
    }

    fn obey(&mut self, command: Command) -> Result<Next, Error> {
        self.typed.text.clear();
        match command {
            Command::Open {
                drawings,
                selection,
            } => {
                let drawing = Drawing::open(&drawings, &selection)?;
                let strokes = drawing.sheet.scene.drawing().strokes.len();
                message::say(&format!(
                    "Opened {}: {strokes} strokes.",
                    drawing.files[0].display()
                ));
                return Ok(Next::Open(Box::new(drawing)));
            }
            Command::Load { files } => self.load(files)?,
            Command::Reload if self.machine.loaded_files().next().is_none() => {
                return Err("no file has been loaded".into());
            }
            Command::Reload => self.machine.reload()?,
            Command::Learn { learn, written } => {
                self.shell.has_failed |= learn.run()? == Status::Error;
                self.load(vec![written])?;
            }
            Command::Vocabulary { word: None } => write!(stdout(), "{}", vocabulary::overview())?,
            Command::Vocabulary { word: Some(word) } => {
                write!(stdout(), "{}", vocabulary::describe(&word)?)?
            }
            Command::Why { question } => write!(stdout(), "{}", self.why(&question)?)?,
            Command::Parse {
                grammar,
                facts,
                step,
            } => {
                let finder = self.drawing.as_ref().map(|(_, finder)| &**finder);
                let stepper =
                    Stepper::new(&grammar, facts.as_deref(), finder, &self.shell.interrupt)?;
                self.stepper
                    .insert(stepper)
                    .start(step, &mut self.machine)?;
            }
            Command::Step { count, to } => self.stepper.as_mut().ok_or(NO_PARSE)?.step(
                count,
                to.as_deref(),
                &mut self.machine,
            )?,
            Command::Store => self.stepper.as_ref().ok_or(NO_PARSE)?.list()?,
            Command::Draw { output } => self.draw(&output)?,
            Command::Quit => return Ok(Next::Quit),
        }
        Ok(Next::Prompt)
    }

    fn load(&mut self, files: Vec<PathBuf>) -> Result<(), Error> {
        for file in files {
            self.machine.consult_file(&file)?;
            if self.shell.input.is_terminal() {
                message::say(&format!("Loaded {}.", file.display()));
            }
        }
        Ok(self.machine.run_main()?)
    }

    fn why(&mut self, question: &str) -> Result<String, Error> {
        let negated = question.strip_prefix("not ").map(str::trim_start);
        let subject = negated.unwrap_or(question);
        if let Some((class, at)) = place_in(subject) {
            return self.why_there(class, 0, at);
        }
        if let Some((class, page, at)) = self.symbol_named(subject.trim_matches('\''))? {
            return self.why_there(Some(&class), page, at);
        }
        self.typed.text = subject.into();
        let goal = Reader::new("input", subject).single_term(&self.machine.program().dialect)?;
        if let Some(stepper) = &self.stepper
            && let Some(tree) = stepper.why(&goal, &mut self.machine)?
        {
            return Ok(negated.map_or("", |_| "It does hold:\n").to_owned() + &tree);
        }
        let drawing = self
            .drawing
            .as_ref()
            .map(|(drawing, _)| drawing.sheet.notation());
        Ok(proof::explain(
            &mut self.machine,
            &goal,
            negated.is_none(),
            drawing,
        )?)
    }

    /// The class, the page and the middle of the found symbol with a name.
    fn symbol_named(&self, name: &str) -> Result<Option<(String, usize, Point)>, Error> {
        let is_goal = name.contains(['(', ',']) || self.machine.program().defines(name, 0);
        let finder = self.drawing.as_ref().map(|(_, finder)| finder);
        let Some(finder) = finder.filter(|finder| finder.has_rules() && !is_goal) else {
            return Ok(None);
        };
        let set = finder.spotted()?;
        Ok(set.position(name).map(|at| {
            let find = &set.at(at).find;
            (find.label.clone(), at.0, find.bounds.center())
        }))
    }

    fn why_there(&self, class: Option<&str>, page: usize, at: Point) -> Result<String, Error> {
        let (_, finder) = self.drawing.as_ref().ok_or(NO_DRAWING)?;
        let set = finder.spotted()?;
        class.map(|class| set.check_class(class)).transpose()?;
        let (sheet, symbols) = (&set.pages[page].sheet, &set.pages[page].symbols);
        if !sheet.bounds.contains(at) {
            return Err(format!("{},{} is off the page", at.x, at.y).into());
        }
        // Of several rules files, that with the class that is asked about, or found there, is heard first.
        let there = symbols.finds.iter().find(|find| find.bounds.contains(at));
        let meant = class.or(there.map(|find| &*find.label));
        let mut all: Vec<_> = set.projects.iter().map(|project| &project.rules).collect();
        all.retain(|rules| class.is_none_or(|class| rules.classes.contains_key(class)));
        all.sort_by_key(|rules| !meant.is_some_and(|class| rules.classes.contains_key(class)));
        for rules in all {
            if let Some(explanation) = rules.explain(sheet, at, class)? {
                return Ok(in_english(&explanation));
            }
        }
        Ok("No rule has a shape to start from there.\n".into())
    }

    fn draw(&self, output: &Path) -> Result<(), Error> {
        let (drawing, finder) = self.drawing.as_ref().ok_or(NO_DRAWING)?;
        let marks = picture::marks(
            &self.last_answers,
            drawing,
            finder.spotted_so_far().as_deref(),
        );
        if marks.is_empty() {
            return Err("the last answers hold no symbol, part or point to draw".into());
        }
        let inputs = self.machine.loaded_files().chain(&drawing.files);
        claim_svg(output, inputs)?.write(overlay(&drawing.page, &marks))?;
        let plural = if marks.len() == 1 { "" } else { "s" };
        message::say(&format!(
            "Drew {} answer{plural} in {}.",
            marks.len(),
            output.display()
        ));
        Ok(())
    }
}

/// The class and the point that `[CLASS] at X,Y` stands for.
fn place_in(subject: &str) -> Option<(Option<&str>, Point)> {
    let (class, numbers) = subject
        .rsplit_once("at ")
        .filter(|(class, _)| class.is_empty() || class.ends_with(' '))?;
    let class = Some(class.trim()).filter(|class| !class.is_empty());
    Some((class, crate::cli::explain::point(numbers).ok()?))
}
