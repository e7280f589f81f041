//! One skill as the extension shows it: an entry, and a tree of files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    DIRECTORY_MIME_TYPE, Resource, ResourceContents, SKILL_MD, Skill as SkillEntry,
    SkillFrontmatter, SkillResource, SkillResources,
};
use skills_runtime::Skill;

use crate::omission::{Cause, OmissionKind};
use crate::{frontmatter, uri};

/// The extension's limits on one skill, its `SKILL.md` included.
const MAX_FILES: usize = 512;
const MAX_BYTES: u64 = 16 * 1024 * 1024;
const UNKNOWN_MEDIA_TYPE: &str = "application/octet-stream";

/// A skill that passes every check that needs no file to be read.
pub(crate) struct ServedSkill<'a> {
    skill: &'a Skill,
    frontmatter: SkillFrontmatter,
}

impl<'a> ServedSkill<'a> {
    pub fn new(skill: &'a Skill) -> Result<Self, Cause> {
        let frontmatter = frontmatter::of(skill)?;
        check_size(skill)?;
        check_paths(skill)?;
        Ok(Self { skill, frontmatter })
    }

    /// Reads and hashes every file. Nothing is kept, since a file on disk can change at any time.
    pub fn entry(self) -> Result<SkillEntry, Cause> {
        let mut files = Vec::new();
        for path in self.paths() {
            if let Some(bytes) = self.read(path) {
                files.push(SkillResource::from_bytes(self.uri(path), &bytes?));
            }
        }
        let entry =
            SkillEntry::new(self.uri(SKILL_MD), self.frontmatter, SkillResources::Files(files));
        // rmcp would fail the whole page, and a later release of it may check more.
        entry.validate().map_err(|error| {
            OmissionKind::Frontmatter.because(format!("rmcp refuses it: {:?}", error.to_string()))
        })?;
        Ok(entry)
    }

    /// The bytes of the file at `path`, if the skill has one there.
    pub fn read(&self, path: &str) -> Option<Result<Cow<'a, [u8]>, Cause>> {
        if path == SKILL_MD {
            return Some(Ok(self.skill.skill_md().into()));
        }
        let file = self.skill.served_resource(path)?;
        Some(file.read().map_err(|error| {
            OmissionKind::Unreadable.because(format!("its file {path:?} cannot be read: {error}"))
        }))
    }

    /// The direct children of the folder at `path`, sorted by URI. There are none if it is no folder.
    pub fn children(&self, path: &str) -> Vec<Resource> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let mut children = BTreeMap::new();
        for file in self.paths() {
            let Some(inside) = file.strip_prefix(&prefix) else { continue };
            let child = match inside.split_once('/') {
                Some((folder, _)) => Resource::new(self.uri(&format!("{prefix}{folder}")), folder)
                    .with_mime_type(DIRECTORY_MIME_TYPE),
                None if file == SKILL_MD => self.skill_md(),
                None => Resource::new(self.uri(file), inside)
                    .with_mime_type(media_type(file).unwrap_or(UNKNOWN_MEDIA_TYPE)),
            };
            children.insert(child.uri.clone(), child);
        }
        children.into_values().collect()
    }

    /// The `SKILL.md` in a listing of resources, where it stands for the skill.
    pub fn skill_md(&self) -> Resource {
        Resource::new(self.uri(SKILL_MD), &self.frontmatter.name)
            .with_description(&self.frontmatter.description)
            .with_mime_type("text/markdown")
    }

    fn uri(&self, path: &str) -> String {
        uri::format(self.skill.name(), path)
    }

    fn paths(&self) -> impl Iterator<Item = &'a str> {
        iter::once(SKILL_MD).chain(self.skill.served_resources().map(|file| file.path()))
    }
}

fn check_size(skill: &Skill) -> Result<(), Cause> {
    let files = skill.served_resources().count() + 1;
    let bytes = skill.served_resources().map(|file| file.size()).sum::<u64>()
        + skill.skill_md().len() as u64;
    if files <= MAX_FILES && bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(OmissionKind::TooLarge.because(format!(
        "it has {files} files and {bytes} bytes, and the limits are {MAX_FILES} and {MAX_BYTES}"
    )))
}

fn check_paths(skill: &Skill) -> Result<(), Cause> {
    for file in skill.served_resources() {
        let path = file.path();
        if !is_portable(path) {
            return Err(OmissionKind::Path.because(format!(
                "clients refuse the file name {path:?}, which means something else on Windows"
            )));
        }
    }
    Ok(())
}

/// The Python client takes `\` for a separator and `c:` for a drive, on every system.
fn is_portable(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !has_drive && !path.contains('\\')
}

/// A file as it travels: text where that gives back the same bytes, and base64 otherwise.
pub(crate) fn contents(uri: &str, path: &str, bytes: &[u8]) -> ResourceContents {
    let (contents, fallback) = match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => (ResourceContents::text(text, uri), "text/plain"),
        _ => (ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri), UNKNOWN_MEDIA_TYPE),
    };
    contents.with_mime_type(media_type(path).unwrap_or(fallback))
}

/// The types that skills commonly bundle. General tables take `.ts` for video.
fn media_type(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "md" | "markdown" => "text/markdown",
        "txt" => "text/plain",
        "css" => "text/css",
        "csv" => "text/csv",
        "htm" | "html" => "text/html",
        "cjs" | "js" | "mjs" => "text/javascript",
        "ts" | "tsx" => "text/x-typescript",
        "py" => "text/x-python",
        "rs" => "text/x-rust",
        "bash" | "sh" => "text/x-shellscript",
        "json" => "application/json",
        "toml" => "application/toml",
        "xml" | "xsd" => "application/xml",
        "yaml" | "yml" => "application/yaml",
        "gz" => "application/gzip",
        "pdf" => "application/pdf",
        "zip" => "application/zip",
        "gif" => "image/gif",
        "jpeg" | "jpg" => "image/jpeg",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "webp" => "image/webp",
        "otf" => "font/otf",
        "ttf" => "font/ttf",
        "woff2" => "font/woff2",
        _ => return None,
    })
}
