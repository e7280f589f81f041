use std::ops::Range;
use std::path::Path;

use skills_core::path;
use skills_core::text::{head, quoted};

use super::support::paths::correct_path;
use crate::load::{Fields, LoadedSkill, NearPath, SkillDocument, installed_path, is_written_to};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, RuleReport};
use crate::syntax::markdown::is_within;
use crate::text_file::run_around;

rule! {
    /// The skill names one of its own files through the place where it is installed, or through its
    /// repository.
    ///
    /// That path does not exist where the skill is embedded, or installed for another client.
    /// Agents take a relative path from the skill's folder, and the fix writes that. It is safe
    /// only in a link, since a shell reads a relative path from whatever folder it is in. A page
    /// that lists several places for one file, or says to install the skill in that place, is not reported.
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

fn check(skill: &LoadedSkill, report: &mut RuleReport) {
    if skill.files.is_empty() {
        return;
    }
    let name = skill.fields.as_ref().and_then(Fields::name);
    let names: Vec<_> = name.into_iter().chain(skill.place.folder.as_deref()).collect();
    for document in skill.documents() {
        // A README tells people how to install the skill.
        if document.is_history || document.file.path.ends_with("README.md") {
            continue;
        }
        let found = installed_paths(skill, &names, document);
        if found.is_empty() {
            continue;
        }
        let install_folders = places_to_install(document);
        for path in &found {
            let is_excused = is_within(&document.comments, path.span.start)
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
    document: &'a SkillDocument,
) -> Vec<InstalledPath<'a>> {
    let text = &document.file.text;
    let mut found = Vec::new();
    for span in words_with_skills(document) {
        let written = &text[span.clone()];
        let Some(file) = installed_path(written, names) else { continue };
        let is_bundled = skill.files.binary_search_by(|own| own.path.as_str().cmp(file)).is_ok();
        if is_bundled && !is_written_to(line_before(text, span.start)) {
            found.push(InstalledPath { span, written, file });
        }
        if found.len() == MAX_FINDINGS {
            break;
        }
    }
    found
}

fn report_path(document: &SkillDocument, path: &InstalledPath, report: &mut RuleReport) {
    let before = line_before(&document.file.text, path.span.start);
    // A link starts at its own file, and any other path at the skill's folder.
    let is_link = before.trim_end().ends_with("]:") || before.ends_with("](");
    let start = if is_link { document.folder.as_str() } else { "" };
    let near = NearPath {
        path: path::between(Path::new(start), Path::new(path.file)),
        is_certain: document
            .links
            .iter()
            .any(|(link, _)| link.path_span.as_ref() == Some(&path.span)),
    };
    let is_whole = path.written.starts_with(['~', '$', '/']) || !ends_in_path(before);

    let message = format!("{} is there only if the skill is in that place", quoted(path.written));
    let finding = report.at(&document.file, path.span.clone(), message);
    correct_path(finding, document, is_whole.then(|| path.span.clone()), &near);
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

/// The folders of skills that the page tells people to copy something into.
fn places_to_install(document: &SkillDocument) -> Vec<&str> {
    let text = &document.file.text;
    let is_place = |span: &Range<usize>| {
        text[span.clone()].ends_with("skills/") && is_written_to(line_before(text, span.start))
    };
    let places = words_with_skills(document).into_iter().filter(is_place);
    places.take(MAX_FINDINGS).map(|span| &text[span]).collect()
}

/// The line up to `at`, or the end of a long one.
fn line_before(text: &str, at: usize) -> &str {
    let start = head(text, at.saturating_sub(200)).len();
    text[start..at].rsplit('\n').next().unwrap_or_default()
}

/// Whether `before` may end in the first part of a path with a space in it.
fn ends_in_path(before: &str) -> bool {
    let since_quote = before.rsplit(['"', '\'', '`']).next().unwrap_or_default();
    since_quote.split(' ').any(|word| word.starts_with(['/', '~', '$']) && word.contains('/'))
}

/// Each word of the body that has `skills/` in it.
fn words_with_skills(document: &SkillDocument) -> Vec<Range<usize>> {
    let text = &document.file.text;
    let is_part = |c: char| c.is_ascii_graphic() && !"`\"'()[],;=|*#".contains(c);
    let mut words = Vec::new();
    let mut last_word_end = document.body_start();
    for (slash, _) in text.match_indices('/') {
        if slash < last_word_end || !text[..slash].ends_with("skills") {
            continue;
        }
        let Range { start, end } = run_around(text, last_word_end, slash, is_part);
        last_word_end = end;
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
