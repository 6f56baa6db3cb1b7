//! Headless Chromium, by way of `chromedriver`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{Driver, Order, Running, http};

pub struct Chromium {
    port: u16,
    session: String,
    _driver: Running,
}

impl Chromium {
    pub fn start(downloads: &Path) -> Self {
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
        let options = json!({
            "binary": chromium.expect("chromium is on the PATH"),
            "args": args,
            "prefs": {"download.default_directory": downloads},
        });
        let wanted =
            json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let started = post(port, "", &json!({"capabilities": {"alwaysMatch": wanted}}));
        Self {
            port,
            session: format!("/{}", started["sessionId"].as_str().unwrap()),
            _driver: driver,
        }
    }
}

fn post(port: u16, path: &str, body: &Value) -> Value {
    let (status, _, answer) = http(port, &format!("POST /session{path}"), "", &body.to_string());
    assert_eq!(status, 200, "{answer}");
    serde_json::from_str::<Value>(&answer).unwrap()["value"].take()
}

impl Driver for Chromium {
    fn send(&self, order: Order, body: Value) -> Value {
        let path = match order {
            Order::Navigate => "url",
            Order::Execute => "execute/sync",
            Order::Act => "actions",
            Order::Print => "print",
        };
        post(self.port, &format!("{}/{path}", self.session), &body)
    }

    fn console_errors(&self) -> Vec<Value> {
        let log = post(
            self.port,
            &format!("{}/se/log", self.session),
            &json!({"type": "browser"}),
        );
        log.as_array().unwrap().clone()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        http(
            self.port,
            &format!("DELETE /session{}", self.session),
            "",
            "",
        );
    }
}
