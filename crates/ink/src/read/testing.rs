//! What the readers' tests share.

use kurbo::Point;

use super::{Choice, Document, Filter, Page, ReadError};

pub fn open(name: &str, bytes: impl AsRef<[u8]>) -> Result<Document, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    Document::open(&path)
}

pub fn first_page(name: &str, bytes: impl AsRef<[u8]>) -> Result<Page, ReadError> {
    open(name, bytes)?.page(1, &Filter::default())
}

/// `#` for each point, in the file's coordinates, that has ink within a pixel, and `.` for the rest.
pub fn ink_at(page: &Page, points: &[(f64, f64)]) -> String {
    let sign = |&point: &(f64, f64)| {
        let Point { x, y } = page.to_units().inverse() * Point::from(point);
        let mut around = [-1.0, 0.0, 1.0]
            .into_iter()
            .flat_map(|dx| [-1.0, 0.0, 1.0].map(|dy| (x + dx, y + dy)));
        let is_ink = |(x, y): (f64, f64)| {
            x >= 0.0
                && y >= 0.0
                && page
                    .grey
                    .get_pixel_checked(x as u32, y as u32)
                    .is_some_and(|level| level[0] < 128)
        };
        if around.any(is_ink) { '#' } else { '.' }
    };
    points.iter().map(sign).collect()
}

pub fn texts(page: &Page) -> Vec<&str> {
    page.texts.iter().map(|text| text.text.as_str()).collect()
}

pub fn of_layers(only: &[&str], skip: &[&str]) -> Filter {
    let [only, skip] =
        [only, skip].map(|names| names.iter().map(|&name| name.to_owned()).collect());
    Filter {
        layers: Choice { only, skip },
        ..Filter::default()
    }
}
