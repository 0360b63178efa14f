//! Question files, and the program that they are put to.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use wait4::Wait4;

pub(crate) struct Question {
    pub(crate) pack: String,
    pub(crate) text: String,
    /// A pattern for the key fact, or nothing if the right reply is to decline.
    pub(crate) must: Option<String>,
}

pub(crate) fn read(path: &Path) -> Result<Vec<Question>> {
    let parse = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [pack, kind, text, must] => {
            let must = (kind == "answer").then(|| must.into());
            Ok(Question { pack: pack.into(), text: text.into(), must })
        }
        _ => bail!("{}: expected a pack, a kind, a question and a pattern", path.display()),
    };
    fs::read_to_string(path)?.lines().skip(1).map(parse).collect()
}

/// Questions of every sort, for timing.
pub(crate) fn sample(count: usize) -> Result<Vec<String>> {
    let all = read(&Path::new(crate::ASSETS).join("recipe/tuning/a.tsv"))?;
    Ok(all.into_iter().take(count).map(|question| question.text).collect())
}

/// Prints how long `job` takes for each question.
pub(crate) fn time(
    name: &str,
    questions: &[String],
    job: impl Fn(&str) -> Result<()>,
) -> Result<()> {
    let timed = |question: &String| {
        let start = Instant::now();
        job(question).map(|()| start.elapsed())
    };
    let mut times: Vec<Duration> = questions.iter().map(timed).collect::<Result<_>>()?;
    times.sort();
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!("{name}: median {median:.1?}, 99th percentile {slow:.1?}");
    Ok(())
}

/// The release build, as a new user has it.
pub(crate) struct Program {
    path: PathBuf,
    home: TempDir,
}

impl Program {
    pub(crate) fn build() -> Result<Self> {
        let build = escargot::CargoBuild::new().package("dossier-shell").bin("dossier").release();
        Ok(Self { path: build.run()?.path().into(), home: tempfile::tempdir()? })
    }

    pub(crate) fn ask(&self, question: &str) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&self.run(&["ask", "--json", question])?.0)?)
    }

    /// Its data folder, which is also its current one.
    pub(crate) fn home(&self) -> &Path {
        self.home.path()
    }

    /// Gives its output, and the most bytes of memory that it held.
    pub(crate) fn run(&self, arguments: &[&str]) -> Result<(String, u64)> {
        let mut command = Command::new(&self.path);
        command.args(arguments).current_dir(self.home()).env("DOSSIER_HOME", self.home());
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let output = io::read_to_string(child.stdout.take().context("no output")?)?;
        let ended = child.wait4()?;
        ensure!(ended.status.success(), "dossier failed on {arguments:?}");
        Ok((output, ended.rusage.maxrss))
    }
}
