//! A review server, and the requests that its page would make.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::cost::{self, Cost};

pub struct Server {
    process: Child,
    host: String,
    secret: String,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        let printed = process.stdout.as_mut().unwrap();
        BufReader::new(printed).read_line(&mut address).unwrap();
        let parts = Vec::from_iter(address.split('/'));
        let [_, _, host, secret, _] = parts[..] else {
            panic!("the server printed no address");
        };
        Self {
            process,
            host: host.to_owned(),
            secret: secret.to_owned(),
        }
    }

    /// A `request` is a method and a path.
    pub fn cost_of(&self, request: &str, body: &str) -> Cost {
        let (Self { host, secret, .. }, length) = (self, body.len());
        let (method, path) = request.split_once(' ').unwrap();
        let text = format!(
            "{method} /{secret}/{path} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        let mut reply = Vec::new();
        let cost = cost::within(&self.process, || {
            let mut stream = TcpStream::connect(host).unwrap();
            stream.write_all(text.as_bytes()).unwrap();
            stream.read_to_end(&mut reply).unwrap();
        });
        let reply = String::from_utf8_lossy(&reply);
        assert_eq!(reply.split(' ').nth(1), Some("200"), "{request}: {reply}");
        cost
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
