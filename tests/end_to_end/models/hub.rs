//! `model pull`, from a hub that the test itself runs on the loopback address.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::Command,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::json;
use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::fixture::Pretrained;
use crate::support::{PROGRAM, User, assert_has};

const WEIGHTS: &str = "model.safetensors";
const CUT: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    None,
    /// It serves nothing of the weights past [`CUT`].
    Cuts,
    Corrupts,
    IgnoresRanges,
    HangsUp,
}

struct Hub {
    address: String,
    /// What goes wrong, and where each request for the weights started.
    state: Arc<Mutex<(Fault, Vec<usize>)>>,
}

impl Hub {
    fn start() -> Self {
        let (listener, files) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Pretrained::new("llama").files());
        let hub = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::new(Mutex::new((Fault::None, Vec::new()))),
        };
        let listing = files.each_ref().map(|(name, bytes)| {
            let small = Sha1::new_with_prefix(format!("blob {}\0", bytes.len()))
                .chain_update(bytes)
                .finalize();
            let large = (*name == WEIGHTS)
                .then(|| json!({ "oid": format!("{:x}", Sha256::digest(bytes)) }));
            json!({ "path": name, "size": bytes.len(), "oid": format!("{small:x}"), "lfs": large })
        });
        let state = hub.state.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<String> = BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty())
                    .collect();
                let range = head.iter().find_map(|line| {
                    line.to_lowercase()
                        .strip_prefix("range: bytes=")?
                        .trim_end_matches('-')
                        .parse()
                        .ok()
                });
                let (path, (fault, starts)) =
                    (head[0].split(' ').nth(1).unwrap(), &mut *state.lock().unwrap());
                let start = range.filter(|_| *fault != Fault::IgnoresRanges).unwrap_or(0);
                let (status, mut body) = match files
                    .iter()
                    .find(|(name, _)| path == format!("/me/tiny/resolve/main/{name}"))
                {
                    _ if *fault == Fault::HangsUp => continue,
                    Some((_, bytes)) => {
                        (if start > 0 { 206 } else { 200 }, bytes[start..].to_vec())
                    }
                    None if path == "/api/models/me/tiny/tree/main" => {
                        (200, json!(listing).to_string().into_bytes())
                    }
                    None => (404, Vec::new()),
                };
                let reply = format!(
                    "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                    body.len()
                );
                if path.ends_with(WEIGHTS) {
                    starts.push(start);
                    body[9000] ^= u8::from(*fault == Fault::Corrupts);
                    body.truncate(if *fault == Fault::Cuts { CUT - start } else { usize::MAX });
                }
                let _ = stream.write_all(&[reply.as_bytes(), &body].concat());
            }
        });
        hub
    }

    /// Gives what was printed, and how many models the user then has. `blocks` limits a file's size.
    fn pull(&self, user: &User, repository: &str, fault: Fault, blocks: &str) -> (String, usize) {
        *self.state.lock().unwrap() = (fault, Vec::new());
        let mut shell = Command::new("/bin/sh");
        shell
            .args([
                "-c",
                &format!(
                    "trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" model pull {repository} 2>&1"
                ),
            ])
            .arg(&*PROGRAM);
        let done = shell
            .env_clear()
            .env("DOSSIER_HOME", user.folder())
            .env("HF_ENDPOINT", &self.address)
            .output()
            .unwrap();
        let listed = user.type_line("model list --json");
        assert_eq!(listed.errors, "");
        (String::from_utf8(done.stdout).unwrap(), listed.output.lines().count() - 1)
    }
}

#[test]
fn a_broken_download_goes_on_from_where_it_stopped() {
    for (second, start) in [(Fault::None, CUT), (Fault::IgnoresRanges, 0)] {
        let (hub, user) = (Hub::start(), User::new());
        let (said, count) = hub.pull(&user, "me/tiny", Fault::Cuts, "unlimited");
        assert!(said.contains("broke off") && count == 0, "{said}");
        let (said, count) = hub.pull(&user, "me/tiny", second, "unlimited");
        assert!(said.contains("Installed tiny") && count == 1, "{said}");
        assert_eq!(hub.state.lock().unwrap().1, [start]);
        assert!(!user.folder().join("DOWNLOAD/me--tiny").exists());
        assert_eq!(user.type_line("model check me/tiny").status, 0);
    }
}

#[test]
fn each_fault_is_told_and_installs_nothing() {
    let (hub, user) = (Hub::start(), User::new());
    for (repository, fault, blocks, message) in [
        ("me/tiny", Fault::HangsUp, "unlimited", "cannot reach"),
        ("me/other", Fault::None, "unlimited", "no public model"),
        ("../tiny", Fault::None, "unlimited", "not a repository"),
        ("me/tiny", Fault::Corrupts, "unlimited", "damaged"),
        ("me/tiny", Fault::None, "100", "model.safetensors: File too large"),
    ] {
        let (said, count) = hub.pull(&user, repository, fault, blocks);
        assert_has(&said, &[message]);
        assert_eq!((said.lines().count(), count), (1, 0));
    }
    assert_eq!(hub.pull(&user, "me/tiny", Fault::None, "unlimited").1, 1);
}
