//! The review page: its server, whole jobs in a browser, and what can go wrong in them.

mod jobs;
mod mishaps;
mod one_file;
mod reasons;
mod server;

use std::fs::File;

use lopdf::{Document, Object, Stream, dictionary};
use serde_json::{Value, json};

use crate::browser::{Browser, ENTER, Running, SHIFT, http};
use crate::drawing::*;
use crate::project::*;

struct Served {
    port: u16,
    secret: String,
    _program: Running,
}

impl Served {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut program = Running::start(&mut project.command(&format!("review {arguments}")));
        let address = program.after("http://127.0.0.1:");
        let (port, secret) = address.trim_end_matches('/').split_once('/').unwrap();
        Self {
            port: port.parse().unwrap(),
            secret: secret.to_owned(),
            _program: program,
        }
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// The page, once it shows its first sheet.
    fn browse(&self) -> Browser {
        let browser = Browser::chromium(&self.url());
        browser.sees("#status", "found");
        browser
    }

    fn ask(&self, method: &str, path: &str, headers: &str, body: &str) -> (u16, String, String) {
        http(
            self.port,
            &format!("{method} /{}/{path}", self.secret),
            headers,
            body,
        )
    }

    fn json(&self, method: &str, path: &str, body: &Value) -> Value {
        let (status, _, answer) = self.ask(method, path, "", &body.to_string());
        assert_eq!(status, 200, "{path}: {answer}");
        serde_json::from_str(&answer).unwrap()
    }

    fn get(&self, path: &str) -> Value {
        self.json("GET", path, &Value::Null)
    }

    /// Marks a box of the first sheet.
    fn mark(&self, kind: &str, label: &str, bounds: Value) -> Value {
        let mark = json!({"kind": kind, "label": label, "box": bounds});
        self.json("POST", "0/step", &json!({"step": "mark", "add": [mark]}))
    }
}

/// What is done on a sheet of 900 by 600 pixels.
impl Browser {
    /// Where a point of the sheet is on the canvas, while all of the sheet is shown.
    fn on_canvas([x, y]: [u32; 2]) -> String {
        format!(
            "(own => (zoom => [own.width / 2 + ({x} - 450) * zoom, own.height / 2 + ({y} - 300) * zoom])\
             (Math.min(own.width / 900, own.height / 600)))(document.querySelector('canvas').getBoundingClientRect())"
        )
    }

    fn drag_on_sheet(&self, from: [u32; 2], to: [u32; 2]) {
        let [from, to] = [from, to].map(|point| {
            let corner = "document.querySelector('canvas').getBoundingClientRect()";
            let at = Self::on_canvas(point);
            self.value(&format!(
                "(([x, y], own) => [x + own.x, y + own.y].map(Math.round))({at}, {corner})"
            ))
        });
        self.drag(&from, &to);
    }

    fn point_at(&self, at: [u32; 2]) {
        self.click("#fit", "");
        self.drag_on_sheet(at, at);
    }

    /// Draws a box, which opens the dialog.
    fn draw_box(&self, [x0, y0, x1, y1]: [u32; 4]) {
        self.click("#fit", "");
        self.holding(&[SHIFT], || self.drag_on_sheet([x0, y0], [x1, y1]));
    }

    fn answer(&self, name: &str) {
        self.sees("dialog", "Cancel");
        self.press(&format!("{name}{ENTER}"));
    }

    /// An expression for how many pixels of the canvas, within a box of the sheet, pass a `test` of `r`, `g` and `b`.
    fn pixels([x0, y0, x1, y1]: [u32; 4], test: &str) -> String {
        let [from, to] = [[x0, y0], [x1, y1]].map(Self::on_canvas);
        format!(
            "(([x0, y0], [x1, y1]) => {{
                const all = document.querySelector('canvas').getContext('2d').getImageData(x0, y0, x1 - x0, y1 - y0).data;
                let count = 0;
                for (let at = 0; at < all.length; at += 4) count += ((r, g, b) => {test})(all[at], all[at + 1], all[at + 2]);
                return count;
            }})({from}, {to})"
        )
    }
}

/// Steps wait, as if they were learning, until this is dropped.
fn hold_steps(project: &Project) -> File {
    let folder = File::open(project.path("")).unwrap();
    folder.lock().unwrap();
    folder
}

/// Three diodes, of which two are zeners, and two resistors that nothing counts.
fn circuit() -> Project {
    Project::of(&[
        DIODE.at(200, 100),
        ZENER.at(500, 100),
        ZENER.at(500, 300),
        RESISTOR.at(200, 300),
        RESISTOR.at(200, 500),
        // A diode with no bar.
        r#"<path transform="translate(700 500)" d="M-65 0h50M15 0h50M-15-16v32L15 0z"/>"#
            .to_owned(),
    ])
    .with_legend(&[DIODE])
}

/// Symbols about the origin, as PDF operators. Each lies within 40 by 30 pixels of it.
const VALVE: &str = "-32 -20 m 32 20 l 32 -20 l -32 20 l s";
const DAMPER: &str = "-28 -22 56 44 re -28 -22 m 28 22 l S";

fn plotted(symbol: &str, places: &[[u32; 2]]) -> String {
    places
        .iter()
        .map(|[x, y]| format!("q 1 0 0 1 {x} {y} cm {symbol} Q\n"))
        .collect()
}

/// Writes a PDF whose pages are 900 by 600 pixels. Each has its content, and a mark-up unless that is empty.
fn write_pdf(project: &Project, name: &str, pages: &[(String, String)]) {
    let mut pdf = Document::with_version("1.7");
    let (tree, size) = (
        pdf.new_object_id(),
        Object::from([0, 0, 216, 144].map(Object::from).to_vec()),
    );
    let in_pixels =
        |content: &str| format!("0.24 0 0 -0.24 0 144 cm 2.2 w 1 j\n{content}").into_bytes();
    let mut kids = Vec::new();
    for (content, mark_up) in pages {
        let content = pdf.add_object(Stream::new(dictionary! {}, in_pixels(content)));
        let form = dictionary! { "Subtype" => "Form", "BBox" => size.clone() };
        let look = pdf.add_object(Stream::new(form, in_pixels(mark_up)));
        let stamp = dictionary! { "Subtype" => "Stamp", "F" => 4, "Rect" => size.clone(), "AP" => dictionary! { "N" => look } };
        let stamps =
            Vec::from_iter((!mark_up.is_empty()).then(|| Object::from(pdf.add_object(stamp))));
        kids.push(Object::from(pdf.add_object(dictionary! {
            "Type" => "Page", "Parent" => tree, "MediaBox" => size.clone(), "Contents" => content, "Annots" => stamps,
        })));
    }
    let all = dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids };
    pdf.objects.insert(tree, all.into());
    let root = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", root);
    project.write(name, "");
    pdf.save(project.path(name)).unwrap();
}
