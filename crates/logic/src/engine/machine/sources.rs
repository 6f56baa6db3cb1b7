//! The files that a machine consults: where they are, which have changed, and what they export.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{LoadError, Machine};
use crate::engine::database::{LoadedFile, Source};
use crate::engine::store::{Atom, Functor};
use crate::syntax::SourceError;

pub struct OpenFile {
    as_named: PathBuf,
    canonical: PathBuf,
}

impl Machine<'_> {
    /// Like [`Machine::consult_text`], for a file. One that is already being loaded is passed over.
    pub fn consult_file(&mut self, path: &Path) -> Result<(), LoadError> {
        self.load_and_import(path, Atom::USER)
    }

    fn load_and_import(&mut self, path: &Path, importer: Atom) -> Result<(), LoadError> {
        self.load_file(path, importer, true)?;
        self.import_all(importer, self.module_of(path), &path.to_string_lossy());
        Ok(())
    }

    /// Loads a file unless it is being loaded, or has been and is not wanted `again`.
    pub(crate) fn load_file(
        &mut self,
        path: &Path,
        importer: Atom,
        again: bool,
    ) -> Result<(), LoadError> {
        let unreadable = |cause| LoadError::Unreadable {
            path: path.into(),
            cause,
        };
        let canonical = path.canonicalize().map_err(unreadable)?;
        let known = self.program.files.get(&canonical);
        let is_open = (self.loader.files.iter()).any(|file| file.canonical == canonical);
        if is_open || known.is_some() && !again {
            return Ok(());
        }
        let file = LoadedFile {
            path: known.map_or(path, |known| &known.path).into(),
            modified: LoadedFile::time_of(path),
            importer: known.map_or(importer, |known| known.importer),
            module: None,
        };
        let (path, source) = (file.path.clone(), Source::read(&file.path)?);
        Arc::make_mut(&mut self.program.files).insert(canonical, file);
        self.consult_at(&path, source, importer).map(drop)
    }

    /// Consults a `source` that is, or will be, the file at `path`. What it consults is sought beside that.
    pub fn consult_as_file(&mut self, path: &Path, source: Source) -> Result<(), LoadError> {
        let module = self.consult_at(path, source, Atom::USER)?;
        self.import_all(Atom::USER, module, &path.to_string_lossy());
        Ok(())
    }

    fn consult_at(
        &mut self,
        path: &Path,
        source: Source,
        importer: Atom,
    ) -> Result<Option<Atom>, LoadError> {
        let canonical = path.canonicalize().unwrap_or_else(|_| path.into());
        self.loader.files.push(OpenFile {
            as_named: path.into(),
            canonical,
        });
        let outcome = self.consult(source, importer);
        self.loader.files.pop();
        outcome
    }

    /// Adds what was typed for `[user]` to all that was typed before.
    pub(crate) fn consult_input(&mut self, text: String, module: Atom) -> Result<(), LoadError> {
        let name = format!("user#{}", self.program.sources.len());
        self.consult(Source { name, text }, module).map(drop)
    }

    /// Consults every file again.
    pub fn reload(&mut self) -> Result<(), LoadError> {
        self.reload_where(|_| true)
    }

    /// Consults again the files that have changed since they were read.
    pub(crate) fn reload_changed(&mut self) -> Result<(), LoadError> {
        self.reload_where(|file| file.modified != LoadedFile::time_of(&file.path))
    }

    fn reload_where(&mut self, is_due: impl Fn(&LoadedFile) -> bool) -> Result<(), LoadError> {
        for position in 0..self.program.files.len() {
            let file = self.program.files[position].clone();
            if is_due(&file) {
                self.load_and_import(&file.path, file.importer)?;
            }
        }
        Ok(())
    }

    /// The file that a directive or a goal means by `name`: beside the file being loaded or else in
    /// the working folder, and with or without `.pl`.
    pub(crate) fn find_source(&self, name: &str) -> Option<PathBuf> {
        let beside = self
            .loader
            .files
            .last()
            .and_then(|file| file.as_named.parent());
        let folders = beside.into_iter().chain([Path::new("")]);
        let mut paths =
            folders.flat_map(|folder| [folder.join(format!("{name}.pl")), folder.join(name)]);
        paths.find(|path| path.is_file())
    }

    /// Every file that has been consulted, also by a directive, in canonical form.
    pub fn loaded_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.program.files.keys()
    }

    /// The module that clauses now go to, and the file that they come from.
    pub(crate) fn load_context(&self) -> (Atom, Option<&Path>) {
        let file = self.loader.files.last();
        (
            self.loader.module.unwrap_or(Atom::USER),
            file.map(|file| file.canonical.as_path()),
        )
    }

    /// The module that a loaded file declares.
    pub(crate) fn module_of(&self, path: &Path) -> Option<Atom> {
        self.program.files.get(&path.canonicalize().ok()?)?.module
    }

    /// Makes the rest of the source that is being loaded belong to `module`.
    pub(crate) fn enter_module(&mut self, module: Atom) {
        self.loader.module = self.loader.module.and(Some(module));
        (Arc::make_mut(&mut self.program.modules).exports).insert(module, Vec::new());
        if let Some(open) = self.loader.files.last()
            && let Some(file) = Arc::make_mut(&mut self.program.files).get_mut(&open.canonical)
        {
            file.module.get_or_insert(module);
        }
    }

    /// A name that is taken gives a warning about `file`.
    pub(super) fn import_all(&mut self, importer: Atom, module: Option<Atom>, file: &str) {
        let Some(module) = module else { return };
        let exports = self.program.modules.exports.get(&module).cloned();
        for functor in exports.into_iter().flatten() {
            if let Err(cause) = self.import((importer, functor), (module, functor)) {
                self.loader
                    .warnings
                    .push(SourceError::new(file, "", 0..0, cause));
            }
        }
    }

    pub(crate) fn import(
        &mut self,
        local: (Atom, Functor),
        original: (Atom, Functor),
    ) -> Result<(), String> {
        self.links.forget();
        self.program.import(local, original).map_err(|other| {
            let (name, arity) = (local.1.name(), local.1.arity());
            let (module, other) = (original.0.name(), other.name());
            format!("{name}/{arity} is not imported from {module}, as it already is from {other}")
        })
    }

    pub(crate) fn declare_meta(&mut self, predicate: (Atom, Functor), arguments: u64) {
        self.links.forget();
        (Arc::make_mut(&mut self.program.modules).meta_arguments).insert(predicate, arguments);
    }
}
