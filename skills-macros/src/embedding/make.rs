//! Turns checked skills into an [`Embedding`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_core::catalog::{self, Format};
use skills_core::path;
use skills_read::load::UsableSkill;
use skills_read::text_file::TextFile;

use super::blobs::{self, Compression};
use super::checkout::checkout_paths;
use super::data::{EmbeddedBytes, Embedding, SkillRow};
use super::paths::{is_watchable, path_text};
use super::table::{FileRanges, FileTable};
use crate::build::Build;
use crate::input::EmbedRequest;
use crate::load::{Loaded, load};

/// Reads and checks the skills of `request`, and lays them out.
pub(crate) fn make(request: &EmbedRequest, build: &Build) -> Embedding {
    let mut loaded = load(request, build);
    let mut embedding = match lay_out(request, build, &loaded) {
        Ok(embedding) => Embedding { skills: loaded.skills, ..embedding },
        Err(error) => {
            loaded.messages.errors.push(error);
            Embedding::default()
        }
    };
    embedding.errors = loaded.messages.errors;
    embedding.warnings = loaded.messages.warnings;
    embedding.sources = loaded.sources;
    embedding
}

fn lay_out(request: &EmbedRequest, build: &Build, loaded: &Loaded) -> Result<Embedding, String> {
    let Loaded { skills, settings, .. } = loaded;
    let package_dir = settings.package_dir();
    let table = FileTable::of(skills, package_dir);

    let mut embedding = Embedding { package_dir: path_text(package_dir)?, ..Embedding::default() };
    for (skill, ranges) in skills.iter().zip(&table.ranges) {
        embedding.rows.push(skill_row(skill, ranges, package_dir)?);
    }
    if !loaded.messages.errors.is_empty() {
        // That is enough for `#[skills]` to report the names that cannot be variants too.
        return Ok(embedding);
    }

    let is_compressed = settings.compress && request.is_release && request.can_inflate;
    let compression = if is_compressed { Compression::Deflate } else { Compression::Off };
    let stored = blobs::store(build.fs, &table.files, compression)?;
    embedding.files = stored.rows;
    embedding.blobs = stored.blobs;
    embedding.watched = watched_files(loaded, stored.unincluded)?;
    embedding.catalogs = catalogs(skills);
    embedding.variables = settings.variables.clone().into_iter().collect();
    embedding.unset_variables = settings.unset_variables.iter().cloned().collect();
    embedding.checkout = checkout_paths(build, loaded);
    Ok(embedding)
}

fn skill_row(
    skill: &UsableSkill,
    ranges: &FileRanges,
    package_dir: &Path,
) -> Result<SkillRow, String> {
    let source = &skill.source;
    let mut row = SkillRow {
        path: path_text(&source.path)?,
        relative_path: path_in_package(skill, package_dir),
        text: None,
        original: None,
        own: ranges.own.clone(),
        shared: ranges.shared.clone(),
    };
    let can_be_included = source.filled_vars.is_empty() && is_watchable(&source.path);
    if !can_be_included {
        row.text = Some(source.text.clone());
        row.original = source.original.clone().map(EmbeddedBytes::Literal);
    } else if !is_saved_as_it_reads(source) {
        row.text = Some(source.text.clone());
        row.original = Some(EmbeddedBytes::File(row.path.clone()));
    }
    Ok(row)
}

fn path_in_package(skill: &UsableSkill, package_dir: &Path) -> Option<String> {
    if skill.place.is_generated {
        return None;
    }
    skill.source.path.strip_prefix(package_dir).ok().map(path::display)
}

/// Whether the file's bytes are those of its text, apart from a byte-order mark.
fn is_saved_as_it_reads(file: &TextFile) -> bool {
    let Some(saved) = &file.original else { return true };
    saved.strip_prefix("\u{feff}".as_bytes()) == Some(file.text.as_bytes())
}

/// The files that the result depends on, and that rustc would not see otherwise.
fn watched_files(
    loaded: &Loaded,
    unincluded_resources: BTreeSet<PathBuf>,
) -> Result<Vec<String>, String> {
    let mut files = unincluded_resources;
    for skill in &loaded.skills {
        if !skill.source.filled_vars.is_empty() {
            files.insert(skill.source.path.clone());
        }
    }
    files.extend(loaded.settings.manifests.iter().cloned());
    files.extend(loaded.watched.iter().cloned());
    files.iter().filter(|path| is_watchable(path)).map(|path| path_text(path)).collect()
}

fn catalogs(skills: &[UsableSkill]) -> Vec<String> {
    let mut catalogs = Vec::new();
    for format in [Format::Xml, Format::Markdown, Format::List] {
        let entries = skills.iter().filter_map(UsableSkill::catalog_entry);
        catalogs.push(catalog::render(format, entries));
    }
    catalogs
}
