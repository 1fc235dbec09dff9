//! The token with which GitHub's command-line tool, `gh`, is signed in to a host.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use secrecy::SecretString;
use serde::Deserialize;
use wait_timeout::ChildExt;

use crate::process::environment::{home, path};

/// A locked keyring may wait for a person.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// With one of these set, `gh` prints it for any host, even one that is not GitHub.
const TOKEN_VARIABLES: [&str; 4] = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/// As its extensions look: in its file of hosts, and then through `gh` itself, which can open the keyring.
pub fn gh_token(host: &str) -> Option<SecretString> {
    static KNOWN: Mutex<BTreeMap<String, Option<SecretString>>> = Mutex::new(BTreeMap::new());
    let is_token = |text: &String| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
    let find =
        || in_file(host).filter(is_token).or_else(|| from_program(host).filter(is_token)).map(SecretString::from);
    KNOWN.lock().ok()?.entry(host.to_owned()).or_insert_with(find).clone()
}

fn in_file(host: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Host {
        oauth_token: Option<String>,
    }
    let folder = path("GH_CONFIG_DIR")
        .or_else(|| Some(path("XDG_CONFIG_HOME")?.join("gh")))
        .or_else(|| Some(path("AppData").filter(|_| cfg!(windows))?.join("GitHub CLI")))
        .or_else(|| Some(home()?.join(".config/gh")))?;
    let text = std::fs::read_to_string(folder.join("hosts.yml")).ok()?;
    serde_yaml::from_str::<BTreeMap<String, Option<Host>>>(&text).ok()?.remove(host)??.oauth_token
}

fn from_program(host: &str) -> Option<String> {
    let mut command = Command::new(path("GH_PATH").unwrap_or_else(|| PathBuf::from("gh")));
    command
        .args(["auth", "token", "--hostname", host])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    TOKEN_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
    let mut child = command.spawn().ok()?;
    let Ok(Some(status)) = child.wait_timeout(LONGEST_WAIT) else {
        let _ = child.kill().and_then(|()| child.wait());
        return None;
    };
    let mut printed = String::new();
    child.stdout?.read_to_string(&mut printed).ok().filter(|_| status.success())?;
    Some(printed.trim().to_owned())
}
