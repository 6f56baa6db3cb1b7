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

/// Tiles are served by the others while one thread learns.
const THREADS: usize = 8;
/// A mark is about a hundred bytes, and a step may have thousands.
const LONGEST_BODY: u64 = 1 << 20;
/// The page loads nothing but its own files.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'";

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

    fn answer(&self, request: &mut Request, session: &Session) -> Result<Reply, Refusal> {
        let path = self.admit(request)?;
        let reply = match request.method() {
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
        let reply = reply.map_err(|cause| (400, cause.to_string()))?;
        reply.ok_or_else(|| (404, "There is no such thing.".to_owned()))
    }

    fn respond(&self, mut request: Request, session: &Session) {
        let answer = panic::catch_unwind(AssertUnwindSafe(|| self.answer(&mut request, session)));
        let answer = answer.unwrap_or_else(|_| {
            Err((
                500,
                "glyphlog has met a fault of its own. Your earlier steps are safe.".to_owned(),
            ))
        });
        let may_be_kept = matches!(answer, Ok(Reply::Png(_, true)));
        let (status, kind, body) = match answer {
            Ok(Reply::Json(value)) => (200, "application/json", value.to_string().into()),
            Ok(Reply::Png(bytes, _)) => (200, "image/png", bytes),
            Ok(Reply::File(kind, bytes)) => (200, kind, bytes),
            Err((status, cause)) => (status, "text/plain; charset=utf-8", cause.into()),
        };
        let mut response = Response::from_data(body)
            .with_status_code(status)
            .with_chunked_threshold(usize::MAX);
        for (name, value) in [
            ("Content-Type", kind),
            ("Content-Security-Policy", POLICY),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
            ("Referrer-Policy", "same-origin"),
            (
                "Cache-Control",
                if may_be_kept {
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
