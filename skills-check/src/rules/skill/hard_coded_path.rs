use std::ops::Range;

use skills_core::text::{head, quoted};

use super::support::paths::correct_path;
use crate::load::{Document, Fields, LoadedSkill, Near, installed_path, is_written_to};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

rule! {
    /// The skill names one of its own files through the place where it is installed, or through its
    /// repository.
    ///
    /// That path does not exist where the skill is embedded, or installed for another client.
    /// Agents take a relative path from the skill's folder, and the fix writes that.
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
            let before = &text[head(text, span.start.saturating_sub(200)).len()..span.start];
            (is_bundled && !is_written_to(before)).then_some((span, own))
        });
        for (span, own) in found.take(MAX_FINDINGS) {
            let message = format!(
                "{} is there only if the skill is in that place",
                quoted(&text[span.clone()])
            );
            let finding = report.at(&document.source, span.clone(), message);
            correct_path(
                finding,
                document,
                Some(span),
                &Near { path: own.into(), is_certain: true },
            );
        }
    }
}

/// Each word that has `skills/` in it.
fn words_with_skills(document: &Document) -> impl Iterator<Item = Range<usize>> {
    let (text, mut passed) =
        (&document.source.text, document.source.text.len() - document.body().len());
    let is_part = |c: char| c.is_ascii_graphic() && !"`\"'()[],;=|*#".contains(c);
    text.match_indices('/').filter_map(move |(slash, _)| {
        if slash < passed || !text[..slash].ends_with("skills") {
            return None;
        }
        let start = passed + text[passed..slash].trim_end_matches(is_part).len();
        passed = text.len() - text[slash..].trim_start_matches(is_part).len();
        let word = text[start..passed].trim_end_matches(['.', ':']);
        // After a `)` or a quote, it is the end of something longer, such as `$(pwd)/skills`.
        let is_whole = !word.starts_with('/')
            || !text[..start].ends_with([')', '"', '*'])
            || text[..start].ends_with(" \"");
        is_whole.then(|| start + usize::from(word.starts_with('@'))..start + word.len())
    })
}
