//! Labels in the JSON of the COCO data set.

use std::collections::HashMap;
use std::path::Path;

use kurbo::{Affine, Rect};
use serde::Deserialize;
use serde_json::Value;

use super::{Kind, Label, LabelsError};

#[derive(Deserialize)]
struct File {
    images: Vec<Image>,
    annotations: Vec<Annotation>,
    categories: Vec<Category>,
}

/// Some tools write ids as strings.
#[derive(Deserialize)]
struct Image {
    id: Value,
    file_name: String,
    width: Option<f64>,
    height: Option<f64>,
    page: Option<usize>,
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

pub(super) fn read(path: &Path, text: &str) -> Result<Vec<Label>, LabelsError> {
    let file: File = serde_json::from_str(text)
        .map_err(|cause| LabelsError::new(path.display(), format!("no COCO labels: {cause}")))?;
    let images: HashMap<_, _> = file.images.iter().map(|one| (&one.id, one)).collect();
    let classes: HashMap<_, _> = (file.categories.iter().map(|one| (&one.id, one))).collect();
    let label = |(index, annotation): (usize, &Annotation)| {
        let origin = format!("{}: annotation {}", path.display(), index + 1);
        let unknown = |what, id| LabelsError::new(&origin, format!("no {what} has the id {id}"));
        let (image, class) = (&annotation.image_id, &annotation.category_id);
        let image = images.get(image).ok_or_else(|| unknown("image", image))?;
        let class = (classes.get(class)).ok_or_else(|| unknown("category", class))?;
        let [x, y, width, height] = annotation.bbox;
        // The labels may have been drawn on a copy of the page at another resolution.
        let size = (image.width.zip(image.height)).filter(|(width, height)| width * height > 0.0);
        let to_shares = size.map_or(Affine::IDENTITY, |(width, height)| {
            Affine::scale_non_uniform(width.recip(), height.recip())
        });
        let is_crowd = annotation.iscrowd == 1 || annotation.iscrowd == true;
        Ok(Label {
            file: image.file_name.replace('\\', "/").into(),
            page: image.page.unwrap_or(1),
            kind: if is_crowd { Kind::Ignore } else { Kind::Symbol },
            class: class.name.clone(),
            bounds: to_shares.transform_rect_bbox(Rect::from_origin_size((x, y), (width, height))),
            is_relative: size.is_some(),
            origin,
            ..Label::default()
        })
    };
    file.annotations.iter().enumerate().map(label).collect()
}
