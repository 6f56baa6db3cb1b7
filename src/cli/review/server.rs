//! Serving the review page to this machine's user and to nobody else.
//!
//! It listens on loopback only. Every path starts with a secret, so neither another site nor another
//! user can guess one. The `Host` is checked against DNS rebinding, and the `Origin` against forms.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{self, AssertUnwindSafe};

use tiny_http::{Header, Method, Request, Response, Server};

use super::requests::Reply;
use super::session::Session;
use crate::cli::output::stdout;
use crate::cli::{Error, Status, message};
use crate::report::review::page;

/// Tiles are served by the others while one thread learns.
const THREADS: usize = 6;
/// A correction is a few dozen bytes.
const LONGEST_BODY: u64 = 16 * 1024;

struct Guard {
    port: u16,
    secret: String,
}

/// A status, and why.
type Refusal = (u16, String);

pub fn serve(session: &Session, port: u16) -> Result<Status, Error> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
        format!("cannot listen on port {port}: {cause}; choose another with --port")
    })?;
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|cause| format!("no secret can be made: {cause}"))?;
    let guard = Guard {
        port: listener.local_addr()?.port(),
        secret: format!("{:032x}", u128::from_le_bytes(random)),
    };
    let server = Server::from_listener(listener, None)?;
    writeln!(
        stdout(),
        "http://127.0.0.1:{}/{}/",
        guard.port,
        guard.secret
    )?;
    message::say(&format!(
        "Open that address in a browser. {} Stop with Ctrl+C.",
        session.where_saved()
    ));
    std::thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                server
                    .incoming_requests()
                    .for_each(|request| guard.respond(request, session))
            });
        }
    });
    Ok(Status::Done)
}

impl Guard {
    /// The path behind the secret, if the request is the page's own.
    fn admit(&self, request: &Request) -> Result<String, Refusal> {
        let header = |name: &'static str| {
            let mut headers = request.headers().iter();
            headers
                .find(|header| header.field.equiv(name))
                .map(|header| header.value.as_str())
        };
        let is_own = |host: &str| {
            ["127.0.0.1", "localhost"]
                .iter()
                .any(|own| host == format!("{own}:{}", self.port))
        };
        let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_own);
        let path = request.url().strip_prefix(&format!("/{}/", self.secret));
        path.filter(|_| {
            header("Host").is_some_and(is_own) && header("Origin").is_none_or(is_own_origin)
        })
        .map(str::to_owned)
        .ok_or_else(|| {
            (
                403,
                "Open the address that `glyphlog review` printed.".to_owned(),
            )
        })
    }

    fn answer(
        &self,
        request: &mut Request,
        session: &Session,
    ) -> Result<(&'static str, Vec<u8>), Refusal> {
        let path = self.admit(request)?;
        let reply = match request.method() {
            Method::Get if path.is_empty() => {
                return Ok(("text/html; charset=utf-8", page(&self.secret, None).into()));
            }
            Method::Get => session.get(&path),
            Method::Post => {
                let mut body = Vec::new();
                let read = request
                    .as_reader()
                    .take(LONGEST_BODY + 1)
                    .read_to_end(&mut body);
                if read.is_err() || body.len() as u64 > LONGEST_BODY {
                    return Err((413, "The request is too long.".to_owned()));
                }
                session.post(&path, &body)
            }
            _ => Ok(None),
        };
        match reply.map_err(|cause| (400, cause.to_string()))? {
            Some(Reply::Json(value)) => Ok(("application/json", value.to_string().into())),
            Some(Reply::Png(bytes)) => Ok(("image/png", bytes)),
            None => Err((404, "There is no such thing.".to_owned())),
        }
    }

    fn respond(&self, mut request: Request, session: &Session) {
        let answer = panic::catch_unwind(AssertUnwindSafe(|| self.answer(&mut request, session)));
        let answer = answer.unwrap_or_else(|_| {
            Err((
                500,
                "An internal fault. Your corrections are saved; Undo takes back the last."
                    .to_owned(),
            ))
        });
        // The policy names the secret, which a refusal must not give away.
        let own = if answer.is_ok() {
            format!("'nonce-{}'", self.secret)
        } else {
            "'none'".to_owned()
        };
        let (status, kind, body) = match answer {
            Ok((kind, body)) => (200, kind, body),
            Err((status, cause)) => (status, "text/plain; charset=utf-8", cause.into()),
        };
        let policy = format!(
            "default-src 'none'; script-src {own}; style-src {own}; img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'"
        );
        let mut response = Response::from_data(body)
            .with_status_code(status)
            .with_chunked_threshold(usize::MAX);
        for (name, value) in [
            ("Content-Type", kind),
            ("Content-Security-Policy", &policy),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
            ("Referrer-Policy", "same-origin"),
            (
                "Cache-Control",
                if kind == "image/png" {
                    "private, max-age=86400"
                } else {
                    "no-store"
                },
            ),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("the headers are ASCII"));
        }
        // A browser drops its requests for tiles that have scrolled away.
        let _ = request.respond(response);
    }
}
