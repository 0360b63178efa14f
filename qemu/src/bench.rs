//! Speed on the era profiles, and the count of instructions that CI holds steady.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};

use crate::{Pc, profile::Profile, terminal::between};

const RECORDED: &str = include_str!("../instructions.ron");
const ALLOWED_GROWTH: f64 = 1.05;

/// The name of every profile that has a speed, the slowest first.
pub fn era_names() -> Result<Vec<String>> {
    let all: BTreeMap<String, Profile> = ron::from_str(include_str!("../profiles.ron"))?;
    let mut timed: Vec<_> =
        all.into_iter().filter_map(|(name, profile)| Some((profile.shift?, name))).collect();
    timed.sort_by_key(|(shift, _)| std::cmp::Reverse(*shift));
    Ok(timed.into_iter().map(|(_, name)| name).collect())
}

impl Pc {
    /// The tokens a second that `program --perf` reports, when run in `folder`, which has `MODEL`.
    pub fn perf(&mut self, program: &str, folder: &Path) -> Result<f64> {
        self.mount('E', folder)?;
        self.patience *= 3;
        let output = self.run(&[format!("E:\n{program} --perf")])?.remove(0).output;
        let summary = between(&output, "PERF_SUMMARY", "\n")
            .with_context(|| format!("{program} printed:\n{output}"))?;
        Ok(summary.rsplit('=').next().unwrap_or_default().trim().parse()?)
    }

    /// The figures of `DOSSIER bench`, by their JSON names.
    pub fn bench(&self, arguments: &str) -> Result<BTreeMap<String, f64>> {
        let output = self.run(&[format!("DOSSIER bench --json {arguments}")])?.remove(0).output;
        let all: BTreeMap<String, serde_json::Value> =
            serde_json::from_str(&output).with_context(|| output.clone())?;
        Ok(all.into_iter().filter_map(|(name, value)| Some((name, value.as_f64()?))).collect())
    }

    /// Fails if a token takes 5% more instructions than `instructions.ron` records. Gives the counts.
    pub fn check_instructions(&self) -> Result<BTreeMap<String, u64>> {
        let each_second =
            1e9 / f64::from(1 << self.profile.shift.context("this profile has no speed")?);
        let (mut counts, figures): (BTreeMap<String, u64>, _) =
            (ron::from_str(RECORDED)?, self.bench("")?);
        for (name, count) in &mut counts {
            let found = each_second / figures.get(name).context("the benchmark lacks a figure")?;
            ensure!(
                found <= *count as f64 * ALLOWED_GROWTH,
                "{name}: {found:.0} instructions a token, up from {count}"
            );
            *count = found as u64;
        }
        Ok(counts)
    }
}
