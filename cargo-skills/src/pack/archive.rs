//! What of a skill is packed, and its zip.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use skills_core::text::quoted;
use skills_runtime::__private::portable_files;
use skills_runtime::Skill;
use skills_write::{WantedFiles, single};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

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

/// Whether [`zip`] made the file at `path`, as release 810769f did without a record. Any other
/// archiver, and any edit, leaves a time in it.
pub(super) fn is_our_zip(path: &Path) -> bool {
    let Ok(Some(bytes)) = single::read(path) else { return false };
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return false };
    for index in 0..archive.len() {
        let Ok(file) = archive.by_index_raw(index) else { return false };
        let has_no_time = file.last_modified() == Some(DateTime::default());
        let has_our_mode = matches!(file.unix_mode(), Some(0o100644 | 0o100755));
        if !has_no_time || !has_our_mode {
            return false;
        }
    }
    !archive.is_empty()
}
