//! Bounds on what is read, each checked before the step that it protects.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::rules::LIMIT_EXCEEDED;

/// How deep folders, and YAML values, may nest.
pub const MAX_DEPTH: usize = 32;
/// The most YAML nodes in one frontmatter, counting each use of an alias.
pub const MAX_YAML_NODES: usize = 10_000;
/// The most files in one skill.
pub const MAX_FILES: usize = 50_000;
/// The most skills in one run.
pub const MAX_SKILLS: usize = 50_000;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// A size that the settings can raise.
#[derive(Clone, Copy, Debug)]
pub struct SizeLimit {
    /// Its key in `[package.metadata.skills.limits]`.
    pub key: &'static str,
    /// The largest size that passes.
    pub bytes: u64,
}

impl SizeLimit {
    /// The refusal for `what`, if its `size` is past this limit.
    pub(crate) fn check(self, what: &str, path: &Path, size: u64) -> Option<Diagnostic> {
        (size > self.bytes).then(|| {
            let limit = show_size(self.bytes);
            let message = format!("{what} has {size} bytes, over the limit of {limit}");
            let key = self.key;
            Diagnostic::new(&LIMIT_EXCEEDED, path, message)
                .help(format!("shrink it, or raise `{key}` in [package.metadata.skills.limits]"))
                .blocking()
        })
    }
}

/// The sizes that the settings can raise.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// One `SKILL.md`.
    pub skill_md: SizeLimit,
    /// One frontmatter.
    pub frontmatter: SizeLimit,
    /// One resource.
    pub file: SizeLimit,
    /// All the files of one skill.
    pub skill: SizeLimit,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            skill_md: SizeLimit { key: "skill-md-size", bytes: 4 * MIB },
            frontmatter: SizeLimit { key: "frontmatter-size", bytes: 64 * KIB },
            file: SizeLimit { key: "file-size", bytes: 64 * MIB },
            skill: SizeLimit { key: "skill-size", bytes: 512 * MIB },
        }
    }
}

/// A size in the largest unit that it fills.
pub fn show_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        MIB.. => (MIB, "MiB"),
        KIB.. => (KIB, "KiB"),
        _ => (1, "B"),
    };
    let decimals = usize::from(!bytes.is_multiple_of(unit));
    format!("{:.decimals$} {name}", bytes as f64 / unit as f64)
}

/// Reads a size such as `128 MiB`.
pub(super) fn parse_size(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let unit = match unit.trim() {
        "B" => 1,
        "KiB" => KIB,
        "MiB" => MIB,
        "GiB" => KIB * MIB,
        _ => return None,
    };
    number.parse::<u64>().ok()?.checked_mul(unit)
}
