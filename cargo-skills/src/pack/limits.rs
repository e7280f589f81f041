//! What the targets of `pack` are known to refuse, or to drop in silence.

use anyhow::Result;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_runtime::Skill;
use skills_write::WantedFiles;

use super::archive::packed_files;
use super::kind::Kind;

// The limits of `npx skills` 1.7.4.
const MAX_DESCRIPTION_UNITS: usize = 1024;
const MAX_ARCHIVE_FILES: usize = 1000;
const MAX_ARCHIVE_BYTES: usize = 50 << 20;

/// A warning for each such thing in what is packed of `skill`.
pub(super) fn warnings(skill: &Skill, kind: Kind) -> Result<Vec<String>> {
    let files = packed_files(skill)?;
    Ok(match kind {
        Kind::WellKnown => index_warnings(skill, &files),
        Kind::Skill | Kind::Plugin => upload_warnings(skill, &files, kind),
    })
}

fn index_warnings(skill: &Skill, files: &WantedFiles) -> Vec<String> {
    let name = quoted(skill.name());
    let mut warnings = Vec::new();
    let mut warn = |cause: &str| {
        warnings
            .push(format!("`npx skills` will drop the skill {name} in silence, because {cause}"));
    };
    if !skill.name().is_ascii() {
        warn("its name is not ASCII");
    }
    if skill.description().encode_utf16().count() > MAX_DESCRIPTION_UNITS {
        warn("its description has over 1,024 UTF-16 units");
    }
    if files.len() > MAX_ARCHIVE_FILES {
        warn("it has over 1,000 files");
    }
    let bytes: usize = files.values().map(|file| file.bytes.len()).sum();
    if bytes > MAX_ARCHIVE_BYTES {
        warn("it has over 50 MiB");
    }
    warnings
}

fn upload_warnings(skill: &Skill, files: &WantedFiles, kind: Kind) -> Vec<String> {
    let name = quoted(skill.name());
    let mut warnings = Vec::new();
    for file in files.keys() {
        let (folder, file_name) = path::split(file);
        let is_second_skill_md = !folder.is_empty() && file_name.eq_ignore_ascii_case(SKILL_MD);
        // For an archive, the rule `upload-limit` has said so.
        if kind == Kind::Plugin && is_second_skill_md {
            warnings.push(format!(
                "the skill {name} has a second SKILL.md, {}, which is reported to break an upload",
                quoted(file)
            ));
        }
        if !file.is_ascii() {
            warnings.push(format!(
                "the skill {name} has {}, and a file name outside ASCII is reported to break an upload",
                quoted(file)
            ));
        }
    }
    warnings
}
