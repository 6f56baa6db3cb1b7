//! Telling a file's format, and handing its pages to the reader for that.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::ImageFormat;

use super::limits::{MAX_FILE_BYTES, MAX_PAGES};
use super::{Fault, Filter, Page, ReadError, VecFile, dwg, dxf, pdf, raster, svg, tiff};

/// The file name extensions of drawings.
pub const EXTENSIONS: [&str; 11] = [
    "png", "jpg", "jpeg", "tif", "tiff", "bmp", "svg", "pdf", "dxf", "vec", "dwg",
];

/// An open file, whose pages are drawn one at a time.
pub struct Document {
    path: PathBuf,
    source: Source,
}

enum Source {
    Picture(Arc<Vec<u8>>, ImageFormat),
    /// With the position of each page among its directories.
    Tiff(Arc<Vec<u8>>, Vec<usize>),
    Svg(Arc<str>),
    Vec(VecFile),
    Pdf(pdf::File),
    Dxf(Box<dxf::File>),
}

impl Document {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::opened(path, || Source::open(path))
    }

    /// What a file at `path` would be if it held these bytes.
    pub fn of_bytes(path: &Path, bytes: Arc<Vec<u8>>) -> Result<Self, ReadError> {
        Self::opened(path, || Source::of_bytes(path, bytes))
    }

    fn opened(
        path: &Path,
        open: impl FnOnce() -> Result<Source, Fault>,
    ) -> Result<Self, ReadError> {
        let refused = |fault| ReadError {
            path: path.to_owned(),
            page: None,
            fault,
        };
        let source = contained(open).map_err(refused)?;
        let document = Self {
            path: path.to_owned(),
            source,
        };
        match document.page_count() {
            count if count > MAX_PAGES => Err(refused(Fault::TooManyPages(count))),
            _ => Ok(document),
        }
    }

    /// It is at least 1.
    pub fn page_count(&self) -> usize {
        match &self.source {
            Source::Picture(..) | Source::Svg(_) | Source::Vec(_) => 1,
            Source::Tiff(_, pages) => pages.len(),
            Source::Pdf(file) => file.page_count(),
            Source::Dxf(file) => file.page_count(),
        }
    }

    /// For a page of a PDF, the map from the coordinates of results to the file's own.
    pub fn pdf_space(&self, number: usize) -> Option<kurbo::Affine> {
        match &self.source {
            Source::Pdf(file) if (1..=file.page_count()).contains(&number) => {
                Some(file.upright(number - 1).inverse())
            }
            _ => None,
        }
    }

    /// Draws a page. They count from 1.
    pub fn page(&self, number: usize, filter: &Filter) -> Result<Page, ReadError> {
        let count = self.page_count();
        let exists = (1..=count).contains(&number);
        let page = if exists {
            contained(|| self.source.page(number - 1, filter))
        } else {
            Err(Fault::NoSuchPage {
                wanted: number,
                count,
            })
        };
        let file = self.path.clone();
        page.map(|page| Page {
            file,
            number,
            ..page
        })
        .map_err(|fault| ReadError {
            path: self.path.clone(),
            page: (exists && count > 1).then_some(number),
            fault,
        })
    }
}

impl Source {
    fn open(path: &Path) -> Result<Self, Fault> {
        if path.is_dir() {
            return Err(Fault::Folder);
        }
        if path.metadata()?.len() > MAX_FILE_BYTES {
            return Err(Fault::TooLong);
        }
        Self::of_bytes(path, std::fs::read(path)?.into())
    }

    fn of_bytes(path: &Path, bytes: Arc<Vec<u8>>) -> Result<Self, Fault> {
        let named = (EXTENSIONS.into_iter()).find(|own| has_extension(path, own));
        // Files saved from the web often bear another format's name, so a signature comes first.
        Ok(match (signature(&bytes), named) {
            _ if bytes.is_empty() => return Err(Fault::Empty),
            (Some("dwg"), _) => Self::Dxf(dwg::open(&bytes)?.into()),
            (Some("png"), _) => Self::Picture(bytes, ImageFormat::Png),
            (Some("jpg"), _) => Self::Picture(bytes, ImageFormat::Jpeg),
            (Some("bmp"), _) => Self::Picture(bytes, ImageFormat::Bmp),
            (Some("tif"), _) => {
                let pages = tiff::pages(&bytes)?;
                Self::Tiff(bytes, pages)
            }
            (Some("pdf"), _) | (_, Some("pdf")) => {
                Self::Pdf(pdf::File::open(Arc::unwrap_or_clone(bytes))?)
            }
            (_, Some("vec")) => Self::Vec(VecFile::parse(&bytes)?),
            (_, Some("dxf")) => Self::Dxf(dxf::File::open(&bytes)?.into()),
            (_, Some("svg")) => Self::Svg(svg::decode(&bytes)?),
            _ => return Err(Fault::UnknownFormat),
        })
    }

    fn page(&self, index: usize, filter: &Filter) -> Result<Page, Fault> {
        match self {
            Self::Picture(bytes, format) => {
                let (bytes, format) = (Arc::clone(bytes), *format);
                raster::page(move || raster::decode(&bytes, format), filter)
            }
            Self::Tiff(bytes, pages) => {
                let (bytes, position) = (Arc::clone(bytes), pages[index]);
                raster::page(move || tiff::decode(&bytes, position), filter)
            }
            Self::Vec(file) => file.page(filter),
            Self::Svg(text) => svg::artwork(text, filter)?.draw(filter),
            Self::Pdf(file) => file.artwork(index, filter)?.draw(filter),
            Self::Dxf(file) => file.page(index, filter),
        }
    }
}

/// The format that the first bytes of a file prove.
fn signature(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [b'A', b'C', b'1' | b'2', b'0' | b'.', ..] => "dwg",
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xFF, 0xD8, ..] => "jpg",
        [b'B', b'M', ..] => "bmp",
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => "tif",
        [b'%', b'P', b'D', b'F', ..] => "pdf",
        _ => return None,
    })
}

/// The extension that suits a drawing which has no name. Formats that are text are known by their first words.
pub fn extension_of(bytes: &[u8]) -> Option<&'static str> {
    /// Comments may come first.
    const HEAD: usize = 1 << 16;
    const WORDS: [(&[u8], &str); 5] = [
        (b"<svg", "svg"),
        (b":svg", "svg"),
        (b"%VEC", "vec"),
        (b"%PDF", "pdf"),
        (b"SECTION", "dxf"),
    ];
    let head = &bytes[..bytes.len().min(HEAD)];
    let found = |(word, extension)| Some((memchr::memmem::find(head, word)?, extension));
    signature(bytes).or_else(|| Some(WORDS.into_iter().filter_map(found).min()?.1))
}

/// Makes a decoder's panic the file's fault. One that cannot be told to stop unwinds with a [`Fault`].
fn contained<T>(decode: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|cause| {
        Err(match cause.downcast::<Fault>() {
            Ok(fault) => *fault,
            Err(_) => Fault::Damaged("its content cannot be decoded".to_owned()),
        })
    })
}

/// Reads the whole of a file's first page.
pub fn read(path: &Path) -> Result<Page, ReadError> {
    Document::open(path)?.page(1, &Filter::default())
}

/// Whether the file's name says that it is a drawing.
pub fn is_drawing(path: &Path) -> bool {
    EXTENSIONS
        .iter()
        .any(|extension| has_extension(path, extension))
}

/// In any letter case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::GrayImage;
    use kurbo::Size;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::read::testing::{self, first_page};
    use crate::read::{Choice, Colour};

    fn encoded(format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        let picture = GrayImage::from_fn(40, 30, |x, y| [(x * y * 7) as u8].into());
        picture.write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    #[test]
    fn a_picture_is_known_by_its_content() {
        let page = first_page("photo.PNG", encoded(ImageFormat::Jpeg)).unwrap();

        assert_eq!(page.size, Size::new(40.0, 30.0));
    }

    #[test]
    fn each_bad_file_is_named_with_its_cause() {
        let [png, jpeg] = [ImageFormat::Png, ImageFormat::Jpeg].map(encoded);
        let mut huge = jpeg.clone();
        let frame = huge
            .windows(2)
            .position(|marker| marker == [0xFF, 0xC0])
            .unwrap();
        huge[frame + 5..][..4].fill(0xF0);
        let mut damaged = png.clone();
        damaged[20] ^= 1;

        let cases: [(&str, &[u8], &str); 13] = [
            (
                "a.vec",
                b"L C 0 0 1 1 1",
                "line 1, column 1: expected `%VEC-1.0",
            ),
            (
                "a.vec",
                b"%VEC-1.0 9 9\nL C 0 0 1",
                "line 2, column 1: expected L with 5",
            ),
            ("a.png", b"", "the file is empty"),
            ("a.gif", b"GIF89a", "this is not a PNG, JPEG"),
            ("a.pdf", b"%PDF-1.4", "the file is damaged"),
            (
                "a.dwg",
                b"AC1003 of 1987",
                "this DWG is not read (Unsupported CAD version",
            ),
            ("a.png", &png[..png.len() / 2], "the file ends before"),
            ("a.jpg", &jpeg[..jpeg.len() - 50], "the file ends before"),
            ("a.jpg", &huge, "the picture is 61680 by 61680 pixels"),
            ("a.png", &damaged, "the file is damaged"),
            ("a.svg", b"<svg>\xE9</svg>", "the text is not UTF-8"),
            (
                "a.SVG",
                b"<svg>\n  <g></svg>",
                "line 2, column 6: expected 'g'",
            ),
            ("a.svg", b"<svg>\n<g>", "line 2, column 4: "),
        ];
        for (name, bytes, cause) in cases {
            let message = first_page(name, bytes).unwrap_err().to_string();
            assert!(message.contains(&format!("{name}: {cause}")), "{message}");
        }
    }

    #[test]
    fn a_picture_is_cut_to_a_region_and_a_colour_and_remembers_its_colours() {
        let stripes = [[0, 0, 0], [255, 255, 0], [200, 0, 0], [255, 255, 0]];
        let mut file = Cursor::new(Vec::new());
        image::RgbImage::from_fn(40, 10, |x, _| stripes[x as usize / 10].into())
            .write_to(&mut file, ImageFormat::Png)
            .unwrap();
        let filter = Filter {
            region: Some(kurbo::Rect::new(20.0, -5.0, 99.0, 99.0)),
            colours: Choice {
                only: vec![Colour::Yellow],
                skip: Vec::new(),
            },
            ..Filter::default()
        };
        let page = testing::open("a.png", file.get_ref())
            .unwrap()
            .page(1, &filter)
            .unwrap();

        assert_eq!(
            testing::ink_at(&page, &[5.0, 15.0, 25.0, 35.0].map(|x| (x, 5.0))),
            "...#"
        );
        assert_eq!(
            page.origins.at((15.0, 5.0).into(), 1.0).colour,
            Some(Colour::Yellow)
        );
    }

    #[test]
    fn a_panic_in_a_decoder_is_a_fault_of_the_file() {
        assert!(matches!(
            contained::<()>(|| panic!("bad row")),
            Err(Fault::Damaged(_))
        ));
    }

    #[test]
    fn a_folder_is_not_a_drawing() {
        let folder = tempfile::tempdir().unwrap();

        assert!(matches!(
            read(folder.path()).unwrap_err().fault,
            Fault::Folder
        ));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn a_picture_cut_anywhere_is_refused(share in 0.0..0.9, is_png: bool) {
            let file = encoded(if is_png { ImageFormat::Png } else { ImageFormat::Jpeg });
            let kept = (file.len() as f64 * share) as usize;

            prop_assert!(first_page("cut.png", &file[..kept]).is_err());
        }
    }
}
