//! Programs that a test starts, and just enough HTTP to talk to them on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use super::PATIENCE;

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
