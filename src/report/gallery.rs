//! A contact sheet of every find by class, as one page that also prints. A stranger stands out among its class.

use kurbo::Rect;

use super::embed::data_url;
use super::review::tiles::{THUMBNAIL, thumbnail};
use super::text::escaped;
use crate::ink::read::Page;
use crate::project::{Classes, Counted, Findings, pages};
use crate::symbols::Source;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Every find, by class</title>
<style>
body { font: 14px system-ui, sans-serif; margin: 24px }
h2 { border-bottom: 1px solid #ccd2da; break-after: avoid }
h2 small { color: #5a6472; font-weight: normal }
figure { display: inline-block; margin: 4px; width: 100px; vertical-align: top; font-size: 10px; overflow-wrap: anywhere }
img { display: block; width: 96px; border: 2px solid #ccd2da }
.doubtful img { border: 2px dashed #c01818 }
.user img { border-color: #1565d8 }
</style>
<h1>Every find, by class</h1>
<p>A dashed red frame is a doubtful find, and those come first. A blue frame is a symbol that only a mark vouches for.</p>
"#;

/// A square PNG of what lies in some `bounds` of a page. Of a vector file, no more than that is painted.
pub fn picture(page: &Page, bounds: Rect) -> Vec<u8> {
    let area = page.to_units().inverse().transform_rect_bbox(bounds);
    thumbnail(page, area, THUMBNAIL)
}

struct Figure {
    class: usize,
    is_sure: bool,
    html: String,
}

#[derive(Default)]
pub struct Gallery(Vec<Figure>);

impl Gallery {
    /// Adds the finds of a sheet with a `name`, given the picture of each.
    pub fn add(
        &mut self,
        findings: &Findings,
        name: &str,
        pictures: &[Option<Vec<u8>>],
        classes: &Classes,
    ) {
        let decimals = pages::decimals(findings.place.size) as usize;
        for (id, (Counted { find, tag, .. }, picture)) in
            (1..).zip(findings.counted().zip(pictures))
        {
            let kind = match find.source {
                Source::User => "user",
                Source::Rule if find.sure => "sure",
                Source::Rule => "doubtful",
            };
            let (middle, tag) = (find.bounds.center(), tag.tag.as_deref().unwrap_or_default());
            let html = format!(
                "<figure class=\"{kind}\"><img alt=\"\" src=\"{}\"><figcaption><b>{}</b> {} #{id} at {:.decimals$},{:.decimals$}</figcaption></figure>\n",
                data_url("image/png", picture.as_deref().unwrap_or_default()),
                escaped(tag),
                escaped(name),
                middle.x,
                middle.y,
            );
            let class = classes.position(&find.label).unwrap_or_default();
            self.0.push(Figure {
                class,
                is_sure: find.sure,
                html,
            });
        }
    }

    pub fn html(mut self, classes: &Classes) -> String {
        self.0.sort_by_key(|figure| (figure.class, figure.is_sure));
        let (mut html, mut figures) = (HEAD.to_owned(), &self.0[..]);
        for (class, name) in classes.names().enumerate() {
            let own;
            (own, figures) =
                figures.split_at(figures.partition_point(|figure| figure.class == class));
            html += &format!("<h2>{} <small>{}</small></h2>\n", escaped(name), own.len());
            html.extend(own.iter().map(|figure| figure.html.as_str()));
        }
        html + "</html>\n"
    }
}
