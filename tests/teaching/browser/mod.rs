//! Using a page as a person does, with the mouse and the keys of a headless browser.

mod chromium;
mod firefox;
mod process;

pub use process::{Running, http};

use std::process::Command;
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';
pub const SHIFT: char = '\u{e008}';
pub const CONTROL: char = '\u{e009}';

/// The commands of WebDriver that are used.
enum Order {
    Navigate,
    Execute,
    Act,
    Print,
}

trait Driver {
    fn send(&self, order: Order, body: Value) -> Value;

    /// Those of the scripts and all that the page's policy refused, if the browser tells.
    fn console_errors(&self) -> Vec<Value> {
        Vec::new()
    }
}

/// Tries until there is a result, or else fails with the last complaint.
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(result) => return result,
            Err(complaint) => assert!(start.elapsed() < PATIENCE, "{complaint}"),
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Browser {
    driver: Box<dyn Driver>,
    downloads: TempDir,
}

impl Browser {
    pub fn chromium(url: &str) -> Self {
        let downloads = TempDir::new().unwrap();
        let driver = Box::new(chromium::Chromium::start(downloads.path()));
        Self { driver, downloads }.at(url)
    }

    pub fn firefox(url: &str) -> Self {
        let downloads = TempDir::new().unwrap();
        let driver = Box::new(firefox::Firefox::start(downloads.path()));
        Self { driver, downloads }.at(url)
    }

    pub fn at(self, url: &str) -> Self {
        self.driver.send(Order::Navigate, json!({"url": url}));
        self
    }

    pub fn value(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        self.driver
            .send(Order::Execute, json!({"script": script, "args": []}))
    }

    /// The texts of the visible elements of a `selector`, with a bar between each two.
    pub fn text(&self, selector: &str) -> String {
        let texts = self.value(&format!(
            "{}.map(one => one.textContent).join('|')",
            visible(selector)
        ));
        texts.as_str().unwrap().to_owned()
    }

    /// Waits until they have some `words`.
    pub fn sees(&self, selector: &str, words: &str) {
        eventually(|| match self.text(selector) {
            text if text.contains(words) => Ok(()),
            text => Err(format!(
                "{selector} shows {text:?}, not {words:?}. {}",
                self.text("#faults p")
            )),
        });
    }

    pub fn waits_for(&self, condition: &str) {
        eventually(|| {
            (self.value(condition) == true)
                .then_some(())
                .ok_or(format!("never: {condition}"))
        });
    }

    fn act(&self, mut source: Value, actions: Vec<Value>) {
        source["actions"] = actions.into();
        self.driver.send(Order::Act, json!({"actions": [source]}));
    }

    fn move_keys(&self, moves: impl Iterator<Item = (&'static str, char)>) {
        let actions = moves.map(|(way, key)| json!({"type": way, "value": key}));
        self.act(json!({"type": "key", "id": "keys"}), actions.collect());
    }

    pub fn press(&self, keys: &str) {
        self.move_keys(
            keys.chars()
                .flat_map(|key| [("keyDown", key), ("keyUp", key)]),
        );
    }

    pub fn holding(&self, keys: &[char], deed: impl FnOnce()) {
        self.move_keys(keys.iter().map(|&key| ("keyDown", key)));
        deed();
        self.move_keys(keys.iter().map(|&key| ("keyUp", key)));
    }

    /// Presses the mouse at one point of the window, and lets go at another.
    pub fn drag(&self, from: &Value, to: &Value) {
        let go = |at: &Value| json!({"type": "pointerMove", "x": at[0], "y": at[1]});
        let button = |way: &str| json!({"type": way, "button": 0});
        let actions = vec![go(from), button("pointerDown"), go(to), button("pointerUp")];
        self.act(json!({"type": "pointer", "id": "mouse"}), actions);
    }

    /// Clicks the first visible element of a `selector` that has some `words`, once there is one.
    pub fn click(&self, selector: &str, words: &str) {
        let middle = format!(
            "{}.filter(one => one.textContent.includes({words:?}) && !one.disabled).slice(0, 1).map(one => {{
                one.scrollIntoView({{block: 'nearest'}});
                const box = one.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }})[0]",
            visible(selector)
        );
        let at = eventually(|| {
            Some(self.value(&middle))
                .filter(Value::is_array)
                .ok_or(format!("no {selector} has {words:?}"))
        });
        self.drag(&at, &at);
    }

    /// The file of this name, once it has been downloaded.
    pub fn downloaded(&self, name: &str) -> Vec<u8> {
        eventually(|| {
            let bytes = std::fs::read(self.downloads.path().join(name)).unwrap_or_default();
            Some(bytes)
                .filter(|bytes| !bytes.is_empty())
                .ok_or(format!("{name} does not arrive"))
        })
    }

    /// The text of each page, as it is printed on paper that is as narrow as A4 and as short as US Letter.
    pub fn printed(&self) -> Vec<String> {
        let encoded = self.driver.send(
            Order::Print,
            json!({"page": {"width": 21.0, "height": 27.94}}),
        );
        let pdf = base64::engine::general_purpose::STANDARD.decode(encoded.as_str().unwrap());
        let file = self.downloads.path().join("printed.pdf");
        std::fs::write(&file, pdf.unwrap()).unwrap();
        let output = Command::new("pdftotext")
            .arg("-layout")
            .arg(&file)
            .arg("-")
            .output();
        let text = String::from_utf8(output.expect(".ci/run installs poppler").stdout).unwrap();
        let words = |page: &str| Vec::from_iter(page.split_whitespace()).join(" ");
        text.split_terminator('\u{c}').map(words).collect()
    }

    pub fn assert_no_errors(&self) {
        assert_eq!(self.driver.console_errors(), [] as [Value; 0]);
        assert_eq!(self.text("#faults p"), "");
    }
}

fn visible(selector: &str) -> String {
    format!("[...document.querySelectorAll({selector:?})].filter(one => one.checkVisibility())")
}
