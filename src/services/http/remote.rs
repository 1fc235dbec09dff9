//! Requests to the repository's own server. Git and GitHub's API share its rules for tokens, redirects and deadlines.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use secrecy::{ExposeSecret, SecretString};
use ureq::http::header::{AUTHORIZATION, LOCATION};
use ureq::http::{HeaderMap, HeaderValue, Method, Request, StatusCode};
use url::Url;

use super::deadline::{self, Deadline, Timer};
use super::{Failure, Reply, agent, read_whole, run};
use crate::formats::limits::Limits;

const MOST_REDIRECTS: usize = 5;
const PIECE_BYTES: usize = 64 << 10;
const PIECES_AHEAD: usize = 16;

#[derive(Clone)]
pub struct Remote {
    agent: ureq::Agent,
    server: Url,
    authorization: Option<SecretString>,
    proxy: Option<String>,
    deadline: &'static Deadline,
}

/// A reply whose body is still arriving.
pub struct Download {
    /// Where the redirects ended.
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    piece: Cursor<Vec<u8>>,
    pieces: Receiver<io::Result<Vec<u8>>>,
    timer: Timer,
}

impl Remote {
    /// `authorization` goes with every request to `server`, from the first, and never elsewhere.
    pub fn new(server: Url, authorization: Option<SecretString>) -> Self {
        Self { agent: agent(None, 0), server, authorization, proxy: None, deadline: &deadline::OF_THE_RUN }
    }

    pub fn through(self, proxy: Option<String>) -> Self {
        Self { proxy, ..self }
    }

    /// Whether the run has waited so long that it sends nothing more.
    pub fn is_given_up(&self) -> bool {
        self.deadline.has_passed()
    }

    /// Any status is a reply. Redirects are followed within the server, as a renamed repository needs.
    pub fn send(&self, request: &Request<Vec<u8>>) -> Result<Download, Failure> {
        let mut url = Url::parse(&request.uri().to_string()).map_err(|_| Failure::Invalid)?;
        for _ in 0..=MOST_REDIRECTS {
            if !self.serves(&url) {
                break;
            }
            let download = self.send_to(url, request)?;
            match download.redirect() {
                Some(next) => url = next,
                None => return Ok(download),
            }
        }
        Err(Failure::Redirected)
    }

    /// Follows redirects to other servers too. Those get no authorization, and nor does any request after them.
    pub fn download(&self, url: &str) -> Result<Download, Failure> {
        let (mut url, mut remote) = (Url::parse(url).map_err(|_| Failure::Invalid)?, self.clone());
        for _ in 0..=MOST_REDIRECTS {
            remote.authorization.take_if(|_| !self.serves(&url));
            let download = remote.send_to(url, &Request::new(Vec::new()))?;
            match download.redirect() {
                Some(next) if next.scheme() == "https" || next.scheme() == download.url.scheme() => url = next,
                Some(_) => break,
                None => return Ok(download),
            }
        }
        Err(Failure::Redirected)
    }

    /// A server may move from plain HTTP to HTTPS, and never back.
    fn serves(&self, url: &Url) -> bool {
        let is_upgrade =
            url.scheme() == "https" && url.host() == self.server.host() && url.port() == self.server.port();
        is_upgrade || url.origin() == self.server.origin()
    }

    /// Another thread does the blocking calls, since the library cannot bound a trickle without bounding a large download.
    fn send_to(&self, url: Url, request: &Request<Vec<u8>>) -> Result<Download, Failure> {
        let mut request = request.clone();
        *request.uri_mut() = url.as_str().parse().map_err(|_| Failure::Invalid)?;
        if let Some(authorization) = &self.authorization {
            let mut value = HeaderValue::from_str(authorization.expose_secret()).map_err(|_| Failure::Invalid)?;
            value.set_sensitive(true);
            request.headers_mut().insert(AUTHORIZATION, value);
        }
        let mut timer = self.deadline.start(request.body().len())?;
        let ((head_sender, head), (piece_sender, pieces)) = (sync_channel(1), sync_channel(PIECES_AHEAD));
        let (agent, proxy) = (self.agent.clone(), self.proxy.clone());
        std::thread::Builder::new().spawn(move || {
            let reply = match *request.method() {
                Method::GET => run(&agent, request.map(drop), proxy.as_deref()),
                _ => run(&agent, request, proxy.as_deref()),
            };
            match reply.map(ureq::http::Response::into_parts) {
                Ok((head, body)) => {
                    let _ = head_sender.send(Ok(head));
                    forward(body.into_reader(), &piece_sender);
                }
                Err(failure) => drop(head_sender.send(Err(failure))),
            }
        })?;
        let head = timer.receive(&head)?.ok_or(Failure::Invalid)??;
        Ok(Download { url, status: head.status, headers: head.headers, piece: Cursor::default(), pieces, timer })
    }
}

/// Stops at the body's end, at an error, and when no one listens any more.
fn forward(mut body: impl Read, pieces: &SyncSender<io::Result<Vec<u8>>>) {
    let mut buffer = vec![0; PIECE_BYTES];
    loop {
        let piece = body.read(&mut buffer).map(|length| buffer[..length].to_vec());
        let is_last = !piece.as_ref().is_ok_and(|piece| !piece.is_empty());
        if pieces.send(piece).is_err() || is_last {
            return;
        }
    }
}

impl Download {
    fn redirect(&self) -> Option<Url> {
        let location = self.headers.get(LOCATION).filter(|_| self.status.is_redirection())?;
        self.url.join(location.to_str().ok()?).ok()
    }

    pub fn whole(mut self, limits: Limits) -> Result<Reply, Failure> {
        Ok(Reply { body: read_whole(&mut self, limits)?, status: self.status, headers: self.headers })
    }
}

impl Read for Download {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64 {
            let piece = self.timer.receive(&self.pieces).map_err(io::Error::other)?.transpose()?.unwrap_or_default();
            self.timer.count(piece.len());
            self.piece = Cursor::new(piece);
        }
        self.piece.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpListener;
    use std::time::Duration;

    use super::*;

    /// Asks a server that sends `opening` and then `drip` without end.
    fn ask(opening: &'static str, drip: &'static str) -> (Remote, Result<Reply, Failure>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = Url::parse(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(opening.as_bytes()).unwrap();
            for _ in 0..2000 {
                std::thread::sleep(Duration::from_millis(10));
                let _ = stream.write_all(drip.as_bytes());
            }
        });
        let deadline = Box::leak(Box::new(Deadline::new(Duration::from_millis(100), Duration::from_millis(20))));
        let remote = Remote { deadline, ..Remote::new(url.clone(), None).through(Some(String::new())) };
        let request = Request::get(url.as_str()).body(Vec::new()).unwrap();
        let reply = remote.send(&request).and_then(|download| download.whole(Limits::default()));
        (remote, reply)
    }

    #[test]
    fn silence_and_every_kind_of_trickle_use_up_the_runs_allowance() {
        for (opening, drip) in [
            ("", ""),
            ("HTTP/1.1 200 OK\r\nx-endless: ", "a"),
            ("HTTP/1.1 200 OK\r\ncontent-length: 100000\r\n\r\n", "a"),
            ("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n", "1\r\na\r\n"),
        ] {
            let (remote, reply) = ask(opening, drip);
            assert!(matches!(reply, Err(Failure::Timeout)) && remote.is_given_up(), "{opening}: {reply:?}");
        }
    }
}
