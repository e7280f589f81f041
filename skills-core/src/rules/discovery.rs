//! Finding skills, and reading their files.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::report::Report;
use crate::settings::{MAX_DEPTH, Profile, show_size};
use crate::skill::File;

const MAX_UPLOAD_BYTES: u64 = 30_000_000;

rule! {
    /// No `SKILL.md` was found at all.
    ///
    /// A wrong path would otherwise build a program with no skills. Check the path, which is
    /// relative to the package's `Cargo.toml`, or add a skill with `cargo skills new NAME`.
    NO_SKILLS = "no-skills", Deny
}

rule! {
    /// A file or folder cannot be read: an I/O error, a link that cannot be resolved, a pipe or a
    /// device, or a name that is not UTF-8.
    ///
    /// The skill would ship without it. Mend it, or leave it out with `exclude`. A waiver drops an
    /// unreadable resource, and does not apply to a `SKILL.md`.
    UNREADABLE = "unreadable", Deny
}

rule! {
    /// Something is larger or deeper than the limits allow.
    ///
    /// The limits keep a stray file from stalling a build: `SKILL.md` 4 MiB, frontmatter 64 KiB, a
    /// file 64 MiB, a skill 512 MiB or 50,000 files, 50,000 skills, YAML and folders 32 deep, and
    /// 10,000 YAML nodes or 64 times the text after aliases. Raise a size in
    /// `[package.metadata.skills.limits]`. A waiver does not apply.
    LIMIT_EXCEEDED = "limit-exceeded", Deny
}

rule! {
    /// A resource is a link that resolves outside both its skill and the skills directory.
    ///
    /// It could carry any file of the build machine into the binary. Copy the file into the skill.
    /// With a waiver the link is followed. A skill's own folder may be a link to anywhere.
    SYMLINK_ESCAPE = "symlink-escape", Deny
}

pub(crate) fn no_skills(root: &Path, is_missing: bool) -> Diagnostic {
    let message = match is_missing {
        true => "this folder does not exist, so there are no skills",
        false => "no SKILL.md was found in this folder",
    };
    Diagnostic::new(&NO_SKILLS, root, message)
        .help("check the path, or add a skill with `cargo skills new NAME`")
}

pub(crate) fn too_many(dir: &Path, limit: usize, things: &str) -> Diagnostic {
    Diagnostic::new(
        &LIMIT_EXCEEDED,
        dir,
        format!("this folder holds more than the limit of {limit} {things}"),
    )
    .help("leave some out with `exclude`")
    .blocking()
}

pub(crate) fn too_deep(dir: &Path) -> Diagnostic {
    Diagnostic::new(
        &LIMIT_EXCEEDED,
        dir,
        format!("folders nest deeper than the limit of {MAX_DEPTH} levels"),
    )
    .help("move it up, or leave it out with `exclude`")
    .blocking()
}

/// Drops each file that is too large. Returns whether what is left may be read.
pub(crate) fn within_limits(
    skill_md: &Path,
    size: u64,
    files: &mut Vec<File>,
    report: &mut Report,
) -> bool {
    let settings = &report.options.settings;
    let limits = settings.limits;
    let dir = skill_md.parent().unwrap_or(skill_md);
    for file in files.extract_if(.., |file| file.size > limits.file.bytes) {
        limits
            .file
            .check("this file", &dir.join(&file.path), file.size)
            .into_iter()
            .for_each(|fault| report.push(fault));
    }
    let total = files.iter().fold(size, |total, file| total.saturating_add(file.size));
    if settings.levels.profile == Profile::Anthropic && total >= MAX_UPLOAD_BYTES {
        let message =
            format!("this skill has {}, and an upload must be under 30 MB", show_size(total));
        report.push(Diagnostic::new(&LIMIT_EXCEEDED, dir, message));
    }
    let fault = limits.skill_md.check("this SKILL.md", skill_md, size);
    let fault = fault.or_else(|| limits.skill.check("this skill", dir, total));
    fault.map(|fault| report.push(fault)).is_none()
}
