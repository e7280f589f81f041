//! References from a skill's Markdown to its files.

use std::collections::HashSet;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Source, quoted};
use crate::fix::{Change, Edit, Safety};
use crate::references::{Index, LinkFault, Near, Scan, links};
use crate::report::Report;

/// Findings about references that are reported in one file.
const MAX_FINDINGS: usize = 100;

rule! {
    /// A Markdown link or image names a file that is not in the skill, with case counting on every
    /// system.
    ///
    /// The model will ask for the file and get an error. Links in code, placeholders, and links in
    /// files under `assets/`, `templates/` or `examples/` are taken for samples unless they nearly
    /// match a file. The fix corrects case and slashes; other guesses are unsafe.
    BROKEN_LINK = "broken-link", Warn
}

rule! {
    /// A Markdown link leads out of the skill's folder.
    ///
    /// A skill is embedded, extracted and installed alone, so the target will not be there. Bundle
    /// the file, or name the other skill in words.
    LINK_LEAVES_SKILL = "link-leaves-skill", Warn
}

rule! {
    /// A path in prose or in a command nearly matches a bundled file: `FORMS.md` for `forms.md`, or
    /// `scripts/fill` for `scripts/fill.py`.
    ///
    /// The model will use it as written, and fail. Paths that are like no bundled file are taken to
    /// be the user's own. The fix corrects the case of a Markdown file, a reference or a script.
    /// Other guesses are unsafe.
    MISSING_FILE = "missing-file", Warn
}

/// Checks the Markdown from `start` on, in a file whose folder inside the skill is `folder`.
pub(crate) fn check_references(
    source: Source,
    start: usize,
    folder: &str,
    index: &Index,
    report: &mut Report,
) {
    let markdown = &source.text[start..];
    let scan = Scan::new(markdown, folder, index);
    let with_fix = |finding: Diagnostic, span: Option<Range<usize>>, near: Near| {
        let finding = finding.help(format!("write {}", quoted(&near.path)));
        let safety = if near.is_certain { Safety::Safe } else { Safety::Unsafe };
        match span {
            Some(span) => finding.fix(safety, Change::Body(vec![Edit::new(span, near.path)])),
            None => finding,
        }
    };
    let moved = |span: &Range<usize>| start + span.start..start + span.end;

    if scan.has_doubtful_link && (report.wants(&BROKEN_LINK) || report.wants(&LINK_LEAVES_SKILL)) {
        // One target that is wrong in many places is one fault, unless each can be fixed.
        let mut seen = HashSet::new();
        let faults = links(markdown).into_iter().filter_map(|link| {
            let fault = index.judge_link(folder, &link.target)?;
            let is_fixable = matches!(fault, LinkFault::Broken(Some(_)));
            (is_fixable || seen.insert(link.path().to_owned())).then_some((link, fault))
        });
        for (link, fault) in faults.take(MAX_FINDINGS) {
            let span = moved(link.path_span.as_ref().unwrap_or(&link.span));
            let target = quoted(link.path());
            report.push(match fault {
                LinkFault::Leaves => source
                    .finding(
                        &LINK_LEAVES_SKILL,
                        span,
                        format!("the link to {target} leads out of the skill"),
                    )
                    .help("bundle the file, or name the other skill in words"),
                LinkFault::Broken(near) => {
                    let finding = source.finding(
                        &BROKEN_LINK,
                        span,
                        format!("the link to {target} names no file in the skill"),
                    );
                    match near {
                        Some(near) => {
                            with_fix(finding, link.path_span.as_ref().map(moved), near.for_link())
                        }
                        None => finding.help("add the file, or remove the link"),
                    }
                }
            });
        }
    }
    if report.wants(&MISSING_FILE) {
        for (span, near) in scan.near_misses.into_iter().take(MAX_FINDINGS) {
            let message = format!(
                "the skill has no {}, but it has {}",
                quoted(&markdown[span.clone()]),
                quoted(&near.path)
            );
            report.push(with_fix(
                source.finding(&MISSING_FILE, moved(&span), message),
                Some(moved(&span)),
                near,
            ));
        }
    }
}
