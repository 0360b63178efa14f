//! Downloads from Hugging Face, or from the mirror that `HF_ENDPOINT` names.

use std::{
    env, fs,
    io::{self, Write},
    path::Path,
    time::Duration,
};

use dossier_storage::{Cause, Error, Host, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Deserialize;
use sha1::Sha1;
use sha2::{Digest, Sha256};
use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
};

use crate::convert::{WEIGHTS, begin};

const USUAL_HUB: &str = "https://huggingface.co";
/// In the order that they are fetched, and whether each is needed.
const FILES: [(&str, bool); 5] = [
    ("config.json", true),
    ("tokenizer.json", true),
    ("tokenizer_config.json", false),
    ("chat_template.jinja", false),
    (WEIGHTS, true),
];
const PATIENCE: Duration = Duration::from_secs(60);
/// A request that is still going after this is made again from where it got to, so a stall ends.
const LONGEST_REQUEST: Duration = Duration::from_secs(120);

/// A file in a repository. A large one has its SHA-256, and a small one git's SHA-1.
#[derive(Deserialize)]
struct Listed {
    path: String,
    #[serde(default)]
    size: u64,
    oid: String,
    lfs: Option<Large>,
}

#[derive(Deserialize)]
struct Large {
    oid: String,
}

/// Puts the files of `repository`, such as `openai-community/gpt2`, in `folder`, and checks each
/// against the hub's hash. It goes on from whatever an earlier call left there.
pub fn download(repository: &str, folder: &Path) -> Result<()> {
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| USUAL_HUB.into());
    let hub = hub.trim_end_matches('/');
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let settings = Agent::config_builder().tls_config(tls).timeout_connect(Some(PATIENCE));
    let agent: Agent = settings.timeout_global(Some(LONGEST_REQUEST)).build().into();
    let fault = |problem: String| Error::new(repository, Cause::System(problem));

    let listing = agent.get(format!("{hub}/api/models/{repository}/tree/main")).call();
    let listing = listing.and_then(|mut reply| reply.body_mut().read_to_string());
    let listing = listing.map_err(|error| match error {
        ureq::Error::StatusCode(401 | 403 | 404) => {
            fault(format!("{hub} has no public model of that name"))
        }
        error => fault(format!("cannot reach {hub}: {error}")),
    })?;
    let listed: Vec<Listed> = serde_json::from_str(&listing)
        .map_err(|_| fault(format!("{hub} did not answer as a model hub does")))?;
    for (name, is_needed) in FILES {
        if name == WEIGHTS {
            // A model that cannot run is refused before its weights are fetched.
            begin(&Host::folder(folder), name, None)?;
        }
        match listed.iter().find(|file| file.path == name) {
            Some(file) => {
                fetch(&agent, &format!("{hub}/{repository}/resolve/main/{name}"), file, folder)?
            }
            None if is_needed => return Err(fault(format!("has no {name}, which Dossier needs"))),
            None => {}
        }
    }
    Ok(())
}

fn fetch(agent: &Agent, url: &str, listed: &Listed, folder: &Path) -> Result<()> {
    let path = folder.join(&listed.path);
    let blame = |cause: Cause| Error::new(&path.to_string_lossy(), cause);
    let disk = |error: io::Error| blame(error.into());
    fs::create_dir_all(folder).map_err(disk)?;
    let mut file = fs::File::options().create(true).append(true).open(&path).map_err(disk)?;
    let progress = ProgressBar::new(listed.size).with_message(listed.path.clone());
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}");
    progress.set_style(style.expect("a fixed template"));

    loop {
        let had = file.metadata().map_err(disk)?.len();
        if had >= listed.size {
            break;
        }
        let mut reason = String::from("it ended early");
        match agent.get(url).header("Range", format!("bytes={had}-")).call() {
            Ok(reply) => {
                // A server may ignore the range, and send it all.
                let start = if reply.status() == 206 { had } else { 0 };
                file.set_len(start).map_err(disk)?;
                progress.set_position(start);
                let mut body = io::Read::take(reply.into_body().into_reader(), listed.size - start);
                let mut buffer = vec![0; 1 << 16];
                while let Ok(count @ 1..) =
                    io::Read::read(&mut body, &mut buffer).inspect_err(|e| reason = e.to_string())
                {
                    file.write_all(&buffer[..count]).map_err(disk)?;
                    progress.inc(count as u64);
                }
            }
            Err(ureq::Error::StatusCode(401 | 403)) => {
                let advice =
                    "the hub wants a login for it; download the model yourself, and import it";
                return Err(blame(Cause::System(advice.into())));
            }
            Err(error) => reason = error.to_string(),
        }
        if file.metadata().map_err(disk)?.len() <= had {
            return Err(blame(Cause::System(format!(
                "the download broke off ({reason}); pull again to go on from here"
            ))));
        }
    }
    progress.finish_and_clear();
    if !has_its_hash(&path, listed).map_err(disk)? {
        fs::remove_file(&path).map_err(disk)?;
        return Err(blame(Cause::Invalid(
            "the download is damaged, and has been deleted; pull again".into(),
        )));
    }
    Ok(())
}

fn has_its_hash(path: &Path, listed: &Listed) -> io::Result<bool> {
    let mut file = fs::File::open(path)?;
    Ok(if let Some(Large { oid }) = &listed.lfs {
        let mut hash = Sha256::new();
        io::copy(&mut file, &mut hash)?;
        format!("{:x}", hash.finalize()) == *oid
    } else {
        let mut hash = Sha1::new_with_prefix(format!("blob {}\0", listed.size));
        io::copy(&mut file, &mut hash)?;
        format!("{:x}", hash.finalize()) == listed.oid
    })
}
