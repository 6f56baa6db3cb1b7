//! A scratch folder that holds a copy of `samples/`, and runs the command there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use assert_cmd::Command;
use tempfile::TempDir;
use walkdir::WalkDir;

/// A command that takes this long on a tiny file is taken to hang.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Desk(TempDir);

/// How a command ended. A signal gives no status.
#[derive(Debug)]
pub struct Ending {
    pub status: Option<i32>,
    pub printed: String,
    pub said: String,
}

/// The binary under test. `GLYPHLOG` may name another build.
pub fn binary() -> PathBuf {
    std::env::var_os("GLYPHLOG").map_or(env!("CARGO_BIN_EXE_glyphlog").into(), PathBuf::from)
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        for (name, content) in
            files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/robust/samples"))
        {
            desk.write(name, content);
        }
        desk
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Runs glyphlog with arguments that spaces part.
    pub fn run(&self, line: &str) -> Ending {
        self.finish(Command::new(binary()).args(line.split(' ')))
    }

    /// Runs a script of the shell, in which `$0` is glyphlog.
    #[cfg(target_os = "linux")]
    pub fn script(&self, script: &str) -> Ending {
        self.finish(Command::new("sh").args(["-c", script]).arg(binary()))
    }

    /// What a command prints, which must succeed.
    pub fn out(&self, line: &str) -> String {
        let ending = self.run(line);
        assert_eq!(ending.status, Some(0), "{line}: {}", ending.said);
        ending.printed
    }

    fn finish(&self, command: &mut Command) -> Ending {
        command
            .current_dir(self.path())
            .timeout(PATIENCE)
            .output()
            .unwrap()
            .into()
    }
}

impl From<Output> for Ending {
    fn from(output: Output) -> Self {
        let [printed, said] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Self {
            status: output.status.code(),
            printed,
            said,
        }
    }
}

impl Ending {
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(
            self.status == Some(2) && self.said.contains(cause),
            "expected `{cause}`: {self:?}"
        );
    }
}

/// Each file's path below `folder`, and its content.
pub fn files_under(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let with_content = |path: PathBuf| {
        (
            path.strip_prefix(folder).unwrap().to_owned(),
            fs::read(path).unwrap(),
        )
    };
    paths
        .filter(|path| path.is_file())
        .map(with_content)
        .collect()
}
