//! PDF to a list of things to paint. hayro interprets the file, and nothing outside this folder
//! knows of it.

mod annotations;
mod content;
mod paint;
mod recorder;
mod strings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent,
    TransformExt, interpret, interpret_page,
};
use kurbo::{Affine, Size};

use super::vector::{Artwork, USUAL_DPI};
use super::{Fault, Filter};
use recorder::Recorder;

const POINTS_AN_INCH: f64 = 72.0;

pub struct File(Pdf);

impl File {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Fault> {
        let ends_properly = bytes.windows(5).rev().any(|window| window == b"%%EOF");
        match Pdf::new(bytes) {
            Err(LoadPdfError::Decryption(_)) => Err(Fault::Encrypted),
            // hayro would rebuild what it can, and say nothing of what is lost.
            Ok(_) if !ends_properly => Err(Fault::Truncated),
            Ok(pdf) if !pdf.pages().is_empty() => Ok(Self(pdf)),
            _ => Err(Fault::Damaged("no PDF page can be found in it".to_owned())),
        }
    }

    pub fn page_count(&self) -> usize {
        self.0.pages().len()
    }

    /// The map from a page's own space to points as a viewer shows them.
    pub fn upright(&self, index: usize) -> Affine {
        let page = &self.0.pages()[index];
        page.initial_transform(true)
            .to_kurbo()
            .then_scale(unit(page))
    }

    /// A page in points, cropped and turned as a viewer shows it.
    pub fn artwork(&self, index: usize, filter: &Filter) -> Result<Artwork, Fault> {
        let page = &self.0.pages()[index];
        let mut warnings = BTreeSet::new();
        let content = content::operators(page, filter, &mut warnings)?;
        let (width, height) = page.render_dimensions();
        let size = Size::new(width.into(), height.into()) * unit(page);

        let reported = Arc::new(Mutex::new(warnings));
        let sink = Arc::clone(&reported);
        let settings = InterpreterSettings {
            warning_sink: Arc::new(move |warning| {
                sink.lock()
                    .expect("no holder panics")
                    .insert(describe(warning).to_owned());
            }),
            render_content: RenderContent::ANNOTATIONS,
            ..InterpreterSettings::default()
        };
        let cache = InterpreterCache::new();
        let upright = self.upright(index);
        let mut context = Context::new(upright, size.to_rect(), &cache, self.0.xref(), settings);
        let mut recorder = Recorder::new(filter);
        // The interpreter cannot be told to stop, so the recorder unwinds out of it at a limit.
        interpret(
            TypedIter::new(&content),
            page.resources(),
            &mut context,
            &mut recorder,
        );
        if filter.annotations {
            interpret_page(page, &mut context, &mut recorder);
        }

        let mut artwork = recorder.finish(annotations::shx_texts(page, upright, filter));
        artwork
            .warnings
            .append(&mut reported.lock().expect("no holder panics"));
        let mark_ups = annotations::mark_ups(page);
        if mark_ups > 0 && !filter.annotations {
            artwork.warnings.insert(format!(
                "{MARK_UPS_LEFT_OUT} ({mark_ups}); --annotations draws them"
            ));
        }
        Ok(Artwork {
            size,
            usual_scale: USUAL_DPI / POINTS_AN_INCH,
            ..artwork
        })
    }
}

/// How the warning starts that a page has mark-ups which were not asked for.
pub const MARK_UPS_LEFT_OUT: &str = "mark-up annotations were left out";

/// The points in one of the page's units.
fn unit(page: &Page) -> f64 {
    let own = page.raw().get::<f64>("UserUnit");
    own.filter(|&unit| unit > 0.0).unwrap_or(1.0)
}

fn describe(warning: InterpreterWarning) -> &'static str {
    match warning {
        InterpreterWarning::UnsupportedFont => {
            "a font could not be read, so some text may be wrong or missing"
        }
        InterpreterWarning::ImageDecodeFailure => {
            "an embedded picture is damaged, and was left out"
        }
        InterpreterWarning::UnresolvedAnnotationAppearance => "an annotation could not be drawn",
        _ => "part of the page could not be read",
    }
}
