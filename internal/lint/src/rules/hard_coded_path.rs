use std::ops::Range;
use std::path::Path;

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_read::load::{
    Correction, Document, Fields, LoadedSkill, OutwardPath, PathForm, installed_path,
};
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::rules::support::offer;
use skills_read::syntax::markdown::is_within;
use skills_read::text_file::words_around;

rule! {
    /// The skill names one of its own files through the place where it is installed, or through its
    /// repository.
    ///
    /// That path does not exist where the skill is embedded, or installed for another client.
    /// Agents take a relative path from the skill's folder. The fix writes that in a link. It leaves a
    /// command alone, since a shell reads a relative path from whatever folder it is in. Only the
    /// `SKILL.md` and the pages that it names are read. A page that lists several places for one file,
    /// or also names that folder of skills by itself, is not reported.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Run `python3 ~/.claude/skills/notes/scripts/fill.py`.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Run `python3 scripts/fill.py`.
    /// ```
    "hard-coded-path", Warn;
    Skill(check)
}

/// A path that leads to one of the skill's own files through a folder of skills.
struct InstalledPath<'a> {
    span: Range<usize>,
    written: &'a str,
    /// The path of that file in the skill.
    file: &'a str,
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    if skill.files.is_empty() {
        return;
    }
    let name = skill.fields.as_ref().and_then(Fields::name);
    let names: Vec<_> = name.into_iter().chain(skill.place.folder.as_deref()).collect();
    for document in skill.documents() {
        let found = installed_paths(skill, &names, document);
        if found.is_empty() || !is_for_the_model(skill, document) {
            continue;
        }
        let install_folders = places_to_install(document);
        for path in &found {
            let is_dead_link =
                |dead: &OutwardPath| dead.form == PathForm::Link && dead.span == path.span;
            let is_excused = document.outward.iter().any(is_dead_link)
                || is_within(&document.markdown().comments, path.span.start)
                || install_folders.iter().any(|folder| path.written.starts_with(folder))
                || has_several_places(path.file, &found);
            if !is_excused {
                report_path(document, path, report);
            }
        }
    }
}

/// The paths in `document` that read a file of `skill` through a folder with one of its `names`.
fn installed_paths<'a>(
    skill: &LoadedSkill,
    names: &[&str],
    document: &'a Document,
) -> Vec<InstalledPath<'a>> {
    let text = &document.file.text;
    let mut found = Vec::new();
    for span in words_with_skills(document) {
        let written = &text[span.clone()];
        let Some(file) = installed_path(written, names) else { continue };
        let is_bundled = skill.files.binary_search_by(|own| own.path.as_str().cmp(file)).is_ok();
        if is_bundled {
            found.push(InstalledPath { span, written, file });
        }
        if found.len() == MAX_FINDINGS {
            break;
        }
    }
    found
}

/// A README, or a page that the `SKILL.md` never names, is for the people who keep the skill.
fn is_for_the_model(skill: &LoadedSkill, document: &Document) -> bool {
    let name = document.file.path.file_name().unwrap_or_default().to_string_lossy();
    let is_named = skill.body.as_ref().is_some_and(|body| body.body().contains(&*name));
    name.eq_ignore_ascii_case(SKILL_MD) || (is_named && name != "README.md")
}

fn report_path(document: &Document, path: &InstalledPath, report: &mut Report) {
    let is_link =
        document.markdown().links.iter().any(|link| link.path_span.as_ref() == Some(&path.span));
    // A link starts at its own file, and any other path at the skill's folder.
    let start = if is_link { document.folder.as_str() } else { "" };
    let near = Correction {
        path: path::between(Path::new(start), Path::new(path.file)),
        is_certain: true,
    };
    let message = format!("{} is there only if the skill is in that place", quoted(path.written));
    let finding = report.at(&document.file, path.span.clone(), message);
    offer(finding, (is_link && !document.is_linked).then(|| path.span.clone()), &near);
}

/// Whether the text gives several places for `file`, as a list of where to look for it does.
fn has_several_places(file: &str, found: &[InstalledPath]) -> bool {
    let same_file = found.iter().filter(|path| path.file == file);
    let mut places = same_file.filter_map(|path| {
        let (above, _) = path.written.rsplit_once("skills/")?;
        Some(above.replace("${HOME}", "~").replace("$HOME", "~"))
    });
    let Some(first) = places.next() else { return false };
    places.any(|place| place != first)
}

/// The folders of skills that the page names by themselves, as it does to say where to install one.
fn places_to_install(document: &Document) -> Vec<&str> {
    let words = words_with_skills(document).into_iter().map(|span| &document.file.text[span]);
    words.filter(|word| word.ends_with("/skills/")).take(MAX_FINDINGS).collect()
}

/// Each word of the body that has `skills/` in it.
fn words_with_skills(document: &Document) -> Vec<Range<usize>> {
    let text = &document.file.text;
    let is_part = |c: char| c.is_ascii_graphic() && !"`\"'()[],;=|*#".contains(c);
    let mut words = Vec::new();
    let slashes = text.match_indices('/').map(|(at, _)| at);
    let after_skills = slashes.filter(|&slash| text[..slash].ends_with("skills"));
    for Range { start, end } in words_around(text, document.body_start(), after_skills, is_part) {
        let before = &text[..start];
        let word = text[start..end].trim_end_matches(['.', ':']);
        // As in `$(pwd)/skills` and `"$ROOT"/skills`.
        let is_tail =
            word.starts_with('/') && before.ends_with([')', '"', '*']) && !before.ends_with(" \"");
        if is_tail {
            continue;
        }
        // `@path` includes a file and `<path` reads one, but `<repo>` is part of the path.
        let has_sign = word.starts_with('@') || (word.starts_with('<') && !word.contains('>'));
        words.push(start + usize::from(has_sign)..start + word.len());
    }
    words
}
