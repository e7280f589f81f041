//! What of a skill is packed, and its zip.

use std::io::{Cursor, Write};

use anyhow::{Context, Result};
use skills_core::text::quoted;
use skills_runtime::__private::portable_files;
use skills_runtime::Skill;
use skills_write::WantedFiles;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

/// What the binary would embed, less the answers to the skill's own tests.
pub(super) fn packed_files(skill: &Skill) -> Result<WantedFiles<'_>> {
    portable_files(skill).with_context(|| format!("cannot read the skill {}", quoted(skill.name())))
}

/// The files, each under `prefix`. No time, owner or system shows in the bytes.
pub(super) fn zip(files: &WantedFiles, prefix: &str) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, file) in files {
        let mode = if file.is_executable { 0o755 } else { 0o644 };
        zip.start_file(format!("{prefix}{path}"), options.unix_permissions(mode))?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
