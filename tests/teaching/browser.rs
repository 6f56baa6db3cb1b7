//! Just enough HTTP and WebDriver to use the review page in headless Chromium, all on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

/// A program that is ended with its test.
pub struct Running(Child, BufReader<ChildStdout>);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let started = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = started.unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    /// What follows `words` in the next line of its output that has them.
    pub fn after(&mut self, words: &str) -> String {
        let rest = |line: String| Some(line.split_once(words)?.1.to_owned());
        (&mut self.1)
            .lines()
            .map(Result::unwrap)
            .find_map(rest)
            .unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// The status, the headers and the body of an answer. A `Host` among the `headers` replaces the true one.
pub fn http(port: u16, request: &str, headers: &str, body: &str) -> (u16, String, String) {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let host = if headers.contains("Host:") {
        String::new()
    } else {
        format!("Host: 127.0.0.1:{port}\r\n")
    };
    let text = format!(
        "{request} HTTP/1.1\r\n{host}{headers}Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(text.as_bytes()).unwrap();
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = (&mut reader)
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = |line: &String| {
        line.to_lowercase()
            .strip_prefix("content-length:")?
            .trim()
            .parse()
            .ok()
    };
    let mut body = vec![0; head.iter().find_map(length).unwrap()];
    reader.read_exact(&mut body).unwrap();
    (
        head[0][9..12].parse().unwrap(),
        head.join("\n"),
        String::from_utf8_lossy(&body).into_owned(),
    )
}

pub struct Browser {
    port: u16,
    session: String,
    _driver: Running,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let mut driver = Running::start(Command::new("chromedriver").arg("--port=0"));
        let port = driver
            .after("successfully on port ")
            .trim_end_matches('.')
            .parse()
            .unwrap();
        let paths = std::env::var_os("PATH").unwrap();
        let chromium = std::env::split_paths(&paths)
            .map(|folder| folder.join("chromium"))
            .find(|path| path.is_file());
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--window-size=1400,900",
        ];
        // Chromium will not start as root with its sandbox.
        let is_root = Command::new("id")
            .arg("-u")
            .output()
            .is_ok_and(|id| id.stdout == b"0\n");
        args.extend(is_root.then_some("--no-sandbox"));
        let options = json!({"binary": chromium.expect("chromium is on the PATH"), "args": args});
        let mut browser = Self {
            port,
            session: String::new(),
            _driver: driver,
        };
        let wanted =
            json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let started = browser.send("POST", "", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", started["sessionId"].as_str().unwrap());
        browser.send("POST", "/url", json!({"url": url}));
        browser
    }

    fn send(&self, method: &str, path: &str, body: Value) -> Value {
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        let (status, _, answer) = http(
            self.port,
            &format!("{method} /session{}{path}", self.session),
            "",
            &body,
        );
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str::<Value>(&answer).unwrap()["value"].take()
    }

    pub fn value(&self, expression: &str) -> Value {
        self.send(
            "POST",
            "/execute/sync",
            json!({"script": format!("return {expression}"), "args": []}),
        )
    }

    /// Waits until the elements of `selector` show `text` between them.
    pub fn sees(&self, selector: &str, text: &str) {
        let shown = format!(
            "[...document.querySelectorAll({selector:?})].filter(one => one.checkVisibility()).map(one => one.textContent).join('|')"
        );
        let start = Instant::now();
        while !self.value(&shown).as_str().unwrap().contains(text) {
            assert!(
                start.elapsed() < PATIENCE,
                "{selector} shows {}, not {text}",
                self.value(&shown)
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|way| json!({"type": way, "value": key})));
        self.send("POST", "/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": strokes.collect::<Vec<_>>()}]}));
    }

    /// Presses the mouse at one point of the sheet, and lets go at another.
    pub fn drag(&self, from: [u32; 2], to: [u32; 2]) {
        let go = |[x, y]: [u32; 2]| {
            let at = self.value(&format!("(own => [own.x + own.width / 2 + ({x} - view.x) * view.zoom, own.y + own.height / 2 + ({y} - view.y) * view.zoom].map(Math.round))(canvas.getBoundingClientRect())"));
            json!({"type": "pointerMove", "x": at[0], "y": at[1]})
        };
        let steps = [
            go(from),
            json!({"type": "pointerDown", "button": 0}),
            go(to),
            json!({"type": "pointerUp", "button": 0}),
        ];
        self.send(
            "POST",
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]}),
        );
    }

    pub fn click(&self, at: [u32; 2]) {
        self.drag(at, at);
    }

    /// How many pixels of the window have a colour.
    pub fn pixels_of(&self, colour: [u8; 3]) -> usize {
        self.send(
            "POST",
            "/execute/async",
            json!({"script": "requestAnimationFrame(arguments[0])", "args": []}),
        );
        let text = self.send("GET", "/screenshot", Value::Null);
        let png = base64::engine::general_purpose::STANDARD
            .decode(text.as_str().unwrap())
            .unwrap();
        let picture = image::load_from_memory(&png).unwrap().into_rgb8();
        picture.pixels().filter(|pixel| pixel.0 == colour).count()
    }

    /// The errors in the console, which has those of the script and all that the page's policy refused.
    pub fn errors(&self) -> Value {
        self.send("POST", "/se/log", json!({"type": "browser"}))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if !self.session.is_empty() {
            http(
                self.port,
                &format!("DELETE /session{}", self.session),
                "",
                "",
            );
        }
    }
}
