//! Labels in the JSON of the COCO data set.

use std::collections::HashMap;
use std::path::Path;

use kurbo::{Affine, Rect};
use serde::Deserialize;
use serde_json::Value;

use super::{Label, LabelKind, LabelsError};

#[derive(Deserialize)]
struct File {
    images: Vec<Image>,
    annotations: Vec<Annotation>,
    categories: Vec<Category>,
}

#[derive(Deserialize)]
struct Image {
    id: Value,
    file_name: String,
    width: Option<f64>,
    height: Option<f64>,
    page: Option<f64>,
}

#[derive(Deserialize)]
struct Annotation {
    image_id: Value,
    category_id: Value,
    bbox: [f64; 4],
    #[serde(default)]
    iscrowd: Value,
}

#[derive(Deserialize)]
struct Category {
    id: Value,
    name: String,
}

/// Tools write an id as 7, 7.0 or "7", and not always the same way throughout a file.
fn key(id: &Value) -> String {
    let text = id.as_str().map_or_else(|| id.to_string(), str::to_owned);
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

pub(super) fn read(path: &Path, text: &str) -> Result<Vec<Label>, LabelsError> {
    let file: File = serde_json::from_str(text)
        .map_err(|cause| LabelsError::new(path.display(), format!("no COCO labels: {cause}")))?;
    let images: HashMap<_, _> = file.images.iter().map(|one| (key(&one.id), one)).collect();
    let classes: HashMap<_, _> = (file.categories.iter().map(|one| (key(&one.id), one))).collect();
    let mut sizes = HashMap::new();
    for image in &file.images {
        let (name, size) = (&image.file_name, (image.width, image.height));
        if *sizes
            .entry((name, image.page.map(f64::to_bits)))
            .or_insert(size)
            != size
        {
            let cause = format!("two images of different sizes are called {name}: rename one");
            return Err(LabelsError::new(path.display(), cause));
        }
    }
    let label = |(index, annotation): (usize, &Annotation)| {
        let origin = format!("{}: annotation {}", path.display(), index + 1);
        let unknown = |what, id| LabelsError::new(&origin, format!("no {what} has the id {id}"));
        let (image, class) = (&annotation.image_id, &annotation.category_id);
        let image = images
            .get(&key(image))
            .ok_or_else(|| unknown("image", image))?;
        let class = (classes.get(&key(class))).ok_or_else(|| unknown("category", class))?;
        let page = image.page.unwrap_or(1.0);
        if page.fract() != 0.0 {
            return Err(LabelsError::new(
                &origin,
                format!("there is no page {page}"),
            ));
        }
        let [x, y, width, height] = annotation.bbox;
        // The labels may have been drawn on a copy of the page at another resolution.
        let size = (image.width.zip(image.height)).filter(|(width, height)| width * height > 0.0);
        let to_shares = size.map_or(Affine::IDENTITY, |(width, height)| {
            Affine::scale_non_uniform(width.recip(), height.recip())
        });
        let is_crowd = key(&annotation.iscrowd) == "1" || annotation.iscrowd == true;
        Ok(Label {
            file: image.file_name.replace('\\', "/").into(),
            page: page as usize,
            kind: if is_crowd {
                LabelKind::Ignore
            } else {
                LabelKind::Symbol
            },
            class: class.name.clone(),
            bounds: to_shares.transform_rect_bbox(Rect::from_origin_size((x, y), (width, height))),
            is_relative: size.is_some(),
            origin,
            ..Label::default()
        })
    };
    file.annotations.iter().enumerate().map(label).collect()
}
