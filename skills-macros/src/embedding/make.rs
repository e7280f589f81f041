//! Turns checked skills into an [`Embedding`].

use std::path::Path;

use skills_check::load::{LeftOutReason, UsableSkill, ignore_files};
use skills_core::catalog::{self, Format};

use super::blobs::{self, Compression, is_watchable, path_text};
use super::checkout::checkout;
use super::data::{Contents, Embedding, FileRow, SkillRow};
use super::table::{Rows, Table};
use crate::build::Build;
use crate::input::Request;
use crate::load::{Loaded, load};

/// Reads and checks the skills of `request`.
pub(crate) fn make(request: &Request, build: &Build) -> Embedding {
    let loaded = load(request, build);
    let embedding = lay_out(request, build, &loaded)
        .unwrap_or_else(|error| Embedding { errors: vec![error], ..Embedding::default() });
    let errors = [loaded.errors, embedding.errors].concat();
    Embedding { errors, warnings: loaded.warnings, sources: loaded.sources, ..embedding }
}

fn lay_out(request: &Request, build: &Build, loaded: &Loaded) -> Result<Embedding, String> {
    let Loaded { skills, settings, .. } = loaded;
    let table = Table::of(skills, settings.package_dir());
    let mut embedding =
        Embedding { package_dir: path_text(settings.package_dir())?, ..Embedding::default() };
    for (skill, rows) in skills.iter().zip(&table.rows) {
        embedding.skills.push(skill_row(skill, rows, settings.package_dir())?);
    }
    if !loaded.errors.is_empty() {
        return Ok(embedding);
    }

    let is_compressed = settings.compress && request.is_release && request.can_inflate;
    let compression = if is_compressed { Compression::Deflate } else { Compression::Off };
    let blobs::Blobs { blobs, mut unincluded, stored } =
        blobs::store(build.fs, &table.files, compression)?;
    embedding.blobs = blobs;
    for ((path, (_, file)), stored) in table.paths.iter().zip(&table.files).zip(stored) {
        embedding.files.push(FileRow {
            path: (*path).into(),
            storage: stored.storage,
            unpacked_size: if stored.is_compressed { file.size as usize } else { 0 },
            is_executable: file.is_executable,
        });
    }

    let with_vars_filled =
        skills.iter().map(|skill| &skill.source).filter(|source| !source.filled_vars.is_empty());
    unincluded
        .extend(with_vars_filled.map(|source| &source.path).chain(&settings.manifests).cloned());
    unincluded.extend(loaded.real_sources.iter().flat_map(|dir| ignore_files(build.fs, dir)));
    for path in unincluded.iter().filter(|path| is_watchable(path)) {
        embedding.watched.push(path_text(path)?);
    }

    for format in [Format::Xml, Format::Markdown, Format::List] {
        embedding
            .catalogs
            .push(catalog::render(format, skills.iter().filter_map(UsableSkill::catalog_entry)));
    }
    embedding.variables = settings.variables.clone().into_iter().collect();
    embedding.unset_variables = settings.unset_variables.iter().cloned().collect();
    embedding.checkout = checkout(build, loaded);
    embedding.has_secret = skills
        .iter()
        .flat_map(|skill| &skill.left_out)
        .any(|file| file.reason == LeftOutReason::Secret);
    Ok(embedding)
}

fn skill_row(
    skill: &UsableSkill,
    Rows { own, shared }: &Rows,
    package_dir: &Path,
) -> Result<SkillRow, String> {
    let source = &skill.source;
    let path = path_text(&source.path)?;
    let in_package = source.path.strip_prefix(package_dir).ok();
    let relative_path =
        if skill.place.is_generated { None } else { in_package.map(skills_core::path::display) };
    let is_on_disk = source.filled_vars.is_empty() && is_watchable(&source.path);
    let differs_by_mark =
        |saved: &Vec<u8>| saved.strip_prefix("\u{feff}".as_bytes()) == Some(source.text.as_bytes());
    let (text, original) = if !is_on_disk {
        (Some(source.text.clone()), source.original.clone().map(Contents::Bytes))
    } else if source.original.as_ref().is_none_or(differs_by_mark) {
        (None, None)
    } else {
        (Some(source.text.clone()), Some(Contents::File(path.clone())))
    };
    Ok(SkillRow {
        name: skill.name.clone(),
        description: skill.description.clone(),
        frontmatter: skill.frontmatter.clone(),
        allowed_tools: skill.allowed_tools.clone(),
        links: skill.links.clone(),
        category: skill.place.category.clone(),
        irregularity: skill.irregularity.map(|kind| format!("{kind:?}")),
        model_invocable: skill.model_invocable,
        user_invocable: skill.user_invocable,
        body_start: skill.body_start,
        path,
        relative_path,
        text,
        original,
        own: own.clone(),
        shared: shared.clone(),
    })
}
