//! Git over HTTP, served by `git http-backend` as a private repository.

use std::io::Write;
use std::process::Stdio;

use super::{Hub, REPOSITORY, basic_credentials, git_in};
use crate::support::server::{Reply, Request};

pub fn answer(hub: &Hub, request: &Request) -> Reply {
    let credentials = request.header("authorization").and_then(|header| header.split_once(' '));
    if credentials.is_none_or(|(_, encoded)| encoded != basic_credentials()) {
        return Reply::new(401, "Invalid username or token.").header("www-authenticate", "Basic realm=\"GitHub\"");
    }
    if hub.state().read_only && request.url.ends_with("git-receive-pack") {
        return Reply::new(403, "Write access to repository not granted.");
    }
    let reply = run_backend(hub, request);
    if request.url.ends_with("/git-receive-pack") {
        hub.follow_branches();
    }
    reply
}

fn run_backend(hub: &Hub, request: &Request) -> Reply {
    let (path, query) = request.url.split_once('?').unwrap_or((&request.url, ""));
    let mut command = git_in(hub.folder.path());
    command.arg("http-backend").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command.env("GIT_PROJECT_ROOT", hub.folder.path()).envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("REMOTE_USER", "x-access-token"),
        ("REQUEST_METHOD", &request.method),
        ("PATH_INFO", &path.replace(&format!("{REPOSITORY}.git"), REPOSITORY)),
        ("QUERY_STRING", query),
        ("CONTENT_LENGTH", &request.body.len().to_string()),
        ("CONTENT_TYPE", request.header("content-type").unwrap_or_default()),
        ("HTTP_CONTENT_ENCODING", request.header("content-encoding").unwrap_or_default()),
        ("GIT_PROTOCOL", request.header("git-protocol").unwrap_or_default()),
    ]);
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(&request.body));
        child.wait_with_output().unwrap().stdout
    });
    let end = output.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
    let mut reply = Reply::new(200, &output[end + 4..]);
    for (name, value) in str::from_utf8(&output[..end]).unwrap().lines().filter_map(|line| line.split_once(": ")) {
        match name {
            "Status" => reply.status = value[..3].parse().unwrap(),
            _ => reply = reply.header(name, value),
        }
    }
    reply
}
