//! What of a skill is packed, and its zip.

use std::io::{Cursor, Write};

use anyhow::Result;
use skills_runtime::Skill;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::contents::Contents;

/// What the binary would embed, less the answers to the skill's own tests.
pub(super) fn contents(skill: &Skill) -> Result<Contents> {
    Contents::of(skill, |path| !path.starts_with("evals/"))
}

/// The files, each under `prefix`. No time, owner or system shows in the bytes.
pub(super) fn zip(contents: &Contents, prefix: &str) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, file) in &contents.0 {
        zip.start_file(
            format!("{prefix}{path}"),
            options.unix_permissions(if file.is_executable { 0o755 } else { 0o644 }),
        )?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
