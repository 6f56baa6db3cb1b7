//! `glyphlog completions` and `glyphlog man`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man as Page;

use super::output::{OutputFile, make_folder, stdout};
use super::{Arguments, Error, Status};

/// Prints a script with which a shell completes commands and options
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog completions bash > ~/.local/share/bash-completion/completions/glyphlog
  glyphlog completions fish > ~/.config/fish/completions/glyphlog.fish")]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status, Error> {
        // The generator panics on a failed write, so it is given memory.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut Arguments::command(),
            "glyphlog",
            &mut script,
        );
        stdout().write_all(&script)?;
        Ok(Status::Done)
    }
}

/// Prints the man page, or writes one for every command
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog man | man -l -
  glyphlog man -o ~/.local/share/man/man1")]
pub struct Man {
    /// The folder for all the pages, which is made if need be
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<Status, Error> {
        let mut command = Arguments::command().disable_help_subcommand(true);
        command.build();
        match &self.output {
            None => Page::new(command).render(&mut stdout())?,
            Some(folder) => {
                make_folder(folder)?;
                write_pages(&command, folder)?;
            }
        }
        Ok(Status::Done)
    }
}

fn write_pages(command: &Command, folder: &Path) -> Result<(), Error> {
    let (page, mut text) = (Page::new(command.clone()), Vec::new());
    page.render(&mut text)?;
    OutputFile::claim(&folder.join(page.get_filename()), None::<&Path>)?.write(text)?;
    (command.get_subcommands()).try_for_each(|command| write_pages(command, folder))
}
