//! Git's smart HTTP protocol over our own HTTP client, in place of the library's.

use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use git2::transport::{Service, SmartSubtransport, SmartSubtransportStream, Transport};
use ureq::http::header::{ACCEPT, CONTENT_TYPE, USER_AGENT};
use ureq::http::{Request, StatusCode};
use url::Url;

use crate::services::http::{self, Download, Failure, Remote};

/// The library picks a transport by an address's scheme. With one of our own, no `insteadOf` rule reroutes it.
const SCHEME: &str = "signal-verdict";
const LONGEST_REASON: u64 = 1000;

thread_local! {
    /// The library's factory of transports takes no argument, so the one to use is left here.
    static CURRENT: RefCell<Option<Smart>> = const { RefCell::new(None) };
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Http(#[from] Failure),
    #[error("the server answered {status}{reason}")]
    Refused { status: StatusCode, reason: String },
    #[error("what answers there is not a git server")]
    NotGit,
    /// HTTP itself went well.
    #[error("the transfer broke off ({})", .0.message())]
    Git(git2::Error),
}

#[derive(Clone)]
pub struct Smart {
    remote: Remote,
    state: Arc<Mutex<State>>,
}

struct State {
    /// It follows a redirect, so that no pack is sent to an old address.
    address: Url,
    /// The library keeps only an error's text.
    failure: Option<Error>,
}

impl Smart {
    pub fn new(remote: Remote, address: Url) -> Self {
        Self { remote, state: Arc::new(Mutex::new(State { address, failure: None })) }
    }

    pub fn is_given_up(&self) -> bool {
        self.remote.is_given_up()
    }

    /// Gives `exchange` an address that the library reaches through this transport.
    pub fn run<T>(&self, exchange: impl FnOnce(&str) -> Result<T, git2::Error>) -> Result<T, Error> {
        register();
        CURRENT.set(Some(self.clone()));
        let result = exchange(&format!("{SCHEME}://remote"));
        CURRENT.set(None);
        let failure = self.state().failure.take();
        result.map_err(|error| failure.unwrap_or(Error::Git(error)))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, service: Service, body: Vec<u8>) -> Result<Download, Error> {
        let (program, lists) = match service {
            Service::UploadPackLs => ("git-upload-pack", true),
            Service::UploadPack => ("git-upload-pack", false),
            Service::ReceivePackLs => ("git-receive-pack", true),
            Service::ReceivePack => ("git-receive-pack", false),
        };
        let address = self.state().address.as_str().trim_end_matches('/').to_owned();
        let route = if lists { format!("/info/refs?service={program}") } else { format!("/{program}") };
        let expected = format!("application/x-{program}-{}", if lists { "advertisement" } else { "result" });
        let request = if lists {
            Request::get(address + &route)
        } else {
            let content = format!("application/x-{program}-request");
            Request::post(address + &route).header(CONTENT_TYPE, content).header(ACCEPT, &expected)
        };
        // Servers tell git from a browser by this prefix.
        let request = request.header(USER_AGENT, format!("git/2.0 ({})", http::USER_AGENT));
        let download = self.remote.send(&request.body(body).map_err(|_| Failure::Invalid)?)?;
        if !download.status.is_success() {
            return Err(Error::Refused { status: download.status, reason: reason(download) });
        }
        if !has_type(&download, &expected) {
            return Err(Error::NotGit);
        }
        if let Some(moved) = download.url.as_str().strip_suffix(&route).and_then(|moved| Url::parse(moved).ok()) {
            self.state().address = moved;
        }
        Ok(download)
    }
}

fn has_type(download: &Download, expected: &str) -> bool {
    download.headers.get(CONTENT_TYPE).is_some_and(|found| found.as_bytes().starts_with(expected.as_bytes()))
}

/// Like git, we show what a server says in plain text. A longer text is no reason, and cutting it could split a token.
fn reason(download: Download) -> String {
    let mut text = String::new();
    let is_read = has_type(&download, "text/plain") && download.take(LONGEST_REASON).read_to_string(&mut text).is_ok();
    let is_whole = is_read && (text.len() as u64) < LONGEST_REASON;
    if is_whole && !text.trim().is_empty() { format!(": {}", text.trim()) } else { String::new() }
}

#[allow(unsafe_code)]
fn register() {
    static ONCE: Once = Once::new();
    let factory = |remote: &git2::Remote<'_>| {
        let current = CURRENT.with_borrow(Clone::clone).ok_or_else(|| git2::Error::from_str("no remote is open"))?;
        Transport::smart(remote, true, current)
    };
    // SAFETY: no transport may be made meanwhile, and only the thread that delivers makes any.
    ONCE.call_once(|| drop(unsafe { git2::transport::register(SCHEME, factory) }));
}

impl SmartSubtransport for Smart {
    fn action(&self, _address: &str, service: Service) -> Result<Box<dyn SmartSubtransportStream>, git2::Error> {
        Ok(Box::new(Stream { smart: self.clone(), service, request: Vec::new(), reply: None }))
    }

    fn close(&self) -> Result<(), git2::Error> {
        Ok(())
    }
}

/// One request, which is sent when the library turns from writing to reading.
struct Stream {
    smart: Smart,
    service: Service,
    request: Vec<u8>,
    reply: Option<Download>,
}

impl Stream {
    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        let reply = match &mut self.reply {
            Some(reply) => reply,
            unsent => unsent.insert(self.smart.send(self.service, std::mem::take(&mut self.request))?),
        };
        Ok(reply.read(buffer).map_err(Failure::from)?)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.receive(buffer).map_err(|failure| {
            self.smart.state().failure = Some(failure);
            io::ErrorKind::Other.into()
        })
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.request.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
