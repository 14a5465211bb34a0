//! What the program printed on one platform, and how that compares with the others.

use super::Platform;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub struct Report {
    platform: Platform,
    simd_levels: String,
    /// By case.
    hashes: BTreeMap<String, String>,
    /// The hash of all the cases.
    total: String,
}

impl Report {
    pub(super) fn parse(platform: Platform, printed: &str) -> Result<Self> {
        let mut lines = printed.lines();
        let simd_levels = lines.next().unwrap_or_default().to_owned();
        let simd = platform.simd();
        ensure!(simd_levels.split(' ').any(|level| level == simd), "{simd} is not among {simd_levels:?}");
        let cases = lines.filter_map(|line| line.split_once(' '));
        let mut hashes: BTreeMap<_, _> =
            cases.map(|(hash, case)| (case.to_owned(), hash.to_owned())).collect();
        let total = hashes.remove("in all").context("the program ended early")?;
        Ok(Self { platform, simd_levels, hashes, total })
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:8} {}  {}", self.platform.name(), self.total, self.simd_levels)
    }
}

pub fn as_json(reports: &[Report]) -> Value {
    reports.iter().map(|report| (report.platform.name(), report.total.as_str())).collect()
}

/// Fails with every case in which a platform differs from the first.
pub fn compare(reports: &[Report]) -> Result<()> {
    let mut differences = Vec::new();
    let (first, others) = reports.split_first().context("no platform ran")?;
    for other in others {
        let cases: BTreeSet<_> = first.hashes.keys().chain(other.hashes.keys()).collect();
        for case in cases.into_iter().filter(|&case| first.hashes.get(case) != other.hashes.get(case)) {
            differences.push(format!(
                "{} differs from {} in {case}",
                other.platform.name(),
                first.platform.name()
            ));
        }
    }
    ensure!(differences.is_empty(), "{}", differences.join("; "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beside_x86_64(arm: &str) -> Result<[Report; 2]> {
        let native = Report::parse(Platform::X86_64, "scalar sse2\naa the wood\nbb edits\ncc in all")?;
        Ok([native, Report::parse(Platform::Aarch64, arm)?])
    }

    #[test]
    fn equal_hashes_pass_and_are_printed_by_platform() {
        let reports = beside_x86_64("scalar neon\r\naa the wood\r\nbb edits\r\ncc in all").unwrap();
        compare(&reports).unwrap();
        assert_eq!(as_json(&reports), serde_json::json!({ "x86_64": "cc", "aarch64": "cc" }));
    }

    #[test]
    fn a_case_that_differs_or_is_missing_is_named() {
        let reports = beside_x86_64("scalar neon\nab the wood\ncd in all").unwrap();
        assert_eq!(
            compare(&reports).unwrap_err().to_string(),
            "aarch64 differs from x86_64 in edits; aarch64 differs from x86_64 in the wood"
        );
    }

    #[test]
    fn a_run_without_its_simd_level_or_its_end_fails() {
        assert!(beside_x86_64("scalar\naa the wood\nbb edits\ncc in all").is_err());
        assert!(beside_x86_64("scalar neon\naa the wood\nbb edits").is_err());
    }
}
