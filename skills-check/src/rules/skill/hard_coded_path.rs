use std::ops::Range;
use std::path::Path;

use skills_core::path;
use skills_core::text::{head, quoted};

use super::support::paths::correct_path;
use crate::load::{Document, Fields, LoadedSkill, Near, installed_path, is_written_to};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};
use crate::syntax::markdown::is_within;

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

fn check(skill: &LoadedSkill, report: &mut Report) {
    let name = skill.fields.as_ref().and_then(Fields::name);
    let names: Vec<_> = name.into_iter().chain(skill.place.folder.as_deref()).collect();
    // A README tells people how to install the skill.
    let for_model = skill
        .documents()
        .filter(|file| !file.is_record && !file.source.path.ends_with("README.md"));
    for document in for_model.filter(|_| !skill.files.is_empty()) {
        let text = &document.source.text;
        let found = words_with_skills(document).filter_map(|span| {
            let own = installed_path(&text[span.clone()], &names)?;
            let is_bundled =
                skill.files.binary_search_by(|file| file.path.as_str().cmp(own)).is_ok();
            (is_bundled && !is_written_to(line_before(text, span.start))).then_some((span, own))
        });
        let found: Vec<_> = found.take(MAX_FINDINGS).collect();
        let homes = if found.is_empty() { Vec::new() } else { places_to_install(document) };
        for (span, own) in found.iter().cloned() {
            let is_installed_there = homes.iter().any(|home| text[span.clone()].starts_with(home));
            if is_within(&document.comments, span.start)
                || is_installed_there
                || is_one_of_several(text, &found, own)
            {
                continue;
            }
            let message = format!(
                "{} is there only if the skill is in that place",
                quoted(&text[span.clone()])
            );
            let finding = report.at(&document.source, span.clone(), message);
            let before = line_before(text, span.start);
            let is_link = before.trim_end().ends_with("]:") || before.ends_with("](");
            let folder = Path::new(if is_link { document.folder.as_str() } else { "" });
            let near = Near {
                path: path::between(folder, Path::new(own)),
                is_certain: document
                    .links
                    .iter()
                    .any(|(link, _)| link.path_span == Some(span.clone())),
            };
            let is_whole = text[span.clone()].starts_with(['~', '$', '/']) || !ends_in_path(before);
            correct_path(finding, document, is_whole.then_some(span), &near);
        }
    }
}

/// Whether the text gives several places for the file `own`, as a list of where to look for it does.
fn is_one_of_several(text: &str, found: &[(Range<usize>, &str)], own: &str) -> bool {
    let same_file = found.iter().filter(|(_, other)| *other == own);
    let mut places = same_file.filter_map(|(span, _)| {
        let (above, _) = text[span.clone()].rsplit_once("skills/")?;
        Some(above.replace("${HOME}", "~").replace("$HOME", "~"))
    });
    let first = places.next();
    places.any(|place| Some(place) != first)
}

/// The folders of skills that the page tells people to copy something into.
fn places_to_install(document: &Document) -> Vec<&str> {
    let text = &document.source.text;
    let targets =
        words_with_skills(document).filter(|span| is_written_to(line_before(text, span.start)));
    targets
        .map(|span| &text[span])
        .filter(|word| word.ends_with("skills/"))
        .take(MAX_FINDINGS)
        .collect()
}

/// The line up to `at`, or the end of a long one.
fn line_before(text: &str, at: usize) -> &str {
    text[head(text, at.saturating_sub(200)).len()..at].rsplit('\n').next().unwrap_or_default()
}

/// Whether `before` may end in the first part of a path with a space in it.
fn ends_in_path(before: &str) -> bool {
    let since_quote = before.rsplit(['"', '\'', '`']).next().unwrap_or_default();
    since_quote.split(' ').any(|word| word.starts_with(['/', '~', '$']) && word.contains('/'))
}

/// Each word of the body that has `skills/` in it.
fn words_with_skills(document: &Document) -> impl Iterator<Item = Range<usize>> {
    let text = &document.source.text;
    let mut passed = text.len() - document.body().len();
    let is_part = |c: char| c.is_ascii_graphic() && !"`\"'()[],;=|*#".contains(c);
    text.match_indices('/').filter_map(move |(found, _)| {
        if found < passed || !text[..found].ends_with("skills") {
            return None;
        }
        let start = passed + text[passed..found].trim_end_matches(is_part).len();
        passed = text.len() - text[found..].trim_start_matches(is_part).len();
        let (before, word) = (&text[..start], text[start..passed].trim_end_matches(['.', ':']));
        // As in `$(pwd)/skills` and `"$ROOT"/skills`.
        let is_tail =
            word.starts_with('/') && before.ends_with([')', '"', '*']) && !before.ends_with(" \"");
        // `@path` includes a file and `<path` reads one, but `<repo>` is part of the path.
        let has_sign = word.starts_with('@') || (word.starts_with('<') && !word.contains('>'));
        (!is_tail).then(|| start + usize::from(has_sign)..start + word.len())
    })
}
