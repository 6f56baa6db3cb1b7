//! Headless Firefox, by its own Marionette protocol, for Debian has no `geckodriver`.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Driver, Order, PATIENCE, Running, eventually};

pub struct Firefox {
    stream: RefCell<BufReader<TcpStream>>,
    _program: Running,
    _profile: TempDir,
}

impl Firefox {
    pub fn start(downloads: &Path) -> Self {
        let profile = TempDir::new().unwrap();
        let preferences = [
            ("marionette.port", json!(0)),
            ("network.dns.disabled", json!(true)),
            ("browser.download.folderList", json!(2)),
            ("browser.download.dir", json!(downloads)),
            ("browser.download.alwaysOpenPanel", json!(false)),
            ("pdfjs.disabled", json!(true)),
        ];
        let lines = preferences.map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
        std::fs::write(profile.path().join("user.js"), lines.concat()).unwrap();
        let mut command = Command::new("firefox-esr");
        command
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(profile.path());
        let program = Running::start(command.env("HOME", profile.path()));
        let port: u16 = eventually(|| {
            let written = std::fs::read_to_string(profile.path().join("MarionetteActivePort"));
            written
                .unwrap_or_default()
                .trim()
                .parse()
                .map_err(|_| "Firefox does not listen".to_owned())
        });
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let firefox = Self {
            stream: BufReader::new(stream).into(),
            _program: program,
            _profile: profile,
        };
        firefox.receive();
        firefox.call("NewSession", json!({}));
        firefox.call("SetWindowRect", json!({"width": 1400, "height": 900}));
        firefox
    }

    /// A message is JSON after its length and a colon.
    fn receive(&self) -> Value {
        let (mut stream, mut length) = (self.stream.borrow_mut(), Vec::new());
        stream.read_until(b':', &mut length).unwrap();
        let mut message = vec![
            0;
            String::from_utf8_lossy(&length)
                .trim_end_matches(':')
                .parse()
                .unwrap()
        ];
        stream.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&self, name: &str, body: Value) -> Value {
        let message = json!([0, 1, format!("WebDriver:{name}"), body]).to_string();
        let framed = format!("{}:{message}", message.len());
        self.stream
            .borrow_mut()
            .get_mut()
            .write_all(framed.as_bytes())
            .unwrap();
        let answer = self.receive();
        assert!(answer[2].is_null(), "{name}: {}", answer[2]);
        answer[3]["value"].clone()
    }
}

impl Driver for Firefox {
    fn send(&self, order: Order, body: Value) -> Value {
        let name = match order {
            Order::Navigate => "Navigate",
            Order::Execute => "ExecuteScript",
            Order::Act => "PerformActions",
            Order::Print => "Print",
        };
        self.call(name, body)
    }
}
