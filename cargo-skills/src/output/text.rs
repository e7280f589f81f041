//! Findings with their source lines, without drawing the same thing many times.

use std::collections::HashMap;

use skills_check::diagnostic::Diagnostic;
use skills_check::render;
use skills_core::escape::terminal_line;

use super::terminal::Output;

/// A finding that is made this often is drawn once.
const MIN_REPEATS: usize = 4;
/// How many of its other places are named.
const MAX_PLACES: usize = 10;
/// After this many, the findings of a rule get one line each.
const MAX_DRAWN: usize = 20;

pub(super) fn print(diagnostics: &[Diagnostic], out: &mut Output) {
    let key = |found: &Diagnostic| (found.rule.id, found.severity, found.message.clone());
    let mut alike = HashMap::<_, Vec<_>>::new();
    diagnostics.iter().for_each(|found| alike.entry(key(found)).or_default().push(found));
    let (mut drawn, mut brief) = (HashMap::<_, usize>::new(), Vec::new());
    for found in diagnostics {
        let others = match &alike[&key(found)][..] {
            all if all.len() < MIN_REPEATS => &[],
            [first, others @ ..] if std::ptr::eq(*first, found) => others,
            _ => continue,
        };
        let count = drawn.entry(found.rule.id).or_default();
        *count += 1;
        if *count > MAX_DRAWN {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" (and in {} more places)", others.len())
            };
            brief.push(render::line(found) + &more);
            continue;
        }
        out.lines(&render::snippet(found, out.style()));
        if !others.is_empty() {
            out.lines(&format!("The same in {} more places:", others.len()));
            others.iter().take(MAX_PLACES).for_each(|other| {
                out.lines(&format!("    {}", terminal_line(&render::place(other))))
            });
        }
        if others.len() > MAX_PLACES {
            out.lines("    and others, which `--format short` lists");
        }
        out.lines("");
    }
    if !brief.is_empty() {
        out.lines(&(brief.join("\n") + "\n"));
    }
}
