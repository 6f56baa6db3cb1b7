//! Errors that point at a place in a source text.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::term::Span;

/// A mistake, before it is tied to a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fault {
    pub span: Span,
    pub cause: String,
}

impl Fault {
    pub fn new(span: Span, cause: impl Into<String>) -> Self {
        Self {
            span,
            cause: cause.into(),
        }
    }
}

/// A mistake at a known place in a source. It displays as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
pub struct SourceError {
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    /// Counts characters from 1.
    pub column: usize,
    pub cause: String,
    excerpt: String,
    marked: Span,
}

impl SourceError {
    /// An error about `span` of `text`, which is the content of `file`.
    pub fn new(file: &str, text: &str, span: Span, cause: impl Into<String>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let before = text[..start].trim_start_matches('\u{feff}');
        let indent = before.rsplit('\n').next().unwrap_or_default();
        let rest = text[start..].lines().next().unwrap_or_default();
        Self {
            file: file.to_owned(),
            line: before.matches('\n').count() + 1,
            column: indent.chars().count() + 1,
            cause: cause.into(),
            excerpt: format!("{indent}{rest}"),
            marked: indent.len()..indent.len() + rest.floor_char_boundary(span.len()),
        }
    }

    /// The same, as a warning about a clause that is left out.
    pub fn skipped(mut self) -> Self {
        self.cause += "; this clause is skipped";
        self
    }

    /// The cause over the offending line, with the place underlined.
    pub fn render(&self) -> String {
        let snippet = Snippet::source(&self.excerpt)
            .path(&self.file)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.marked.clone()));
        Renderer::plain().render(&[Level::ERROR.primary_title(&self.cause).element(snippet)])
    }
}
