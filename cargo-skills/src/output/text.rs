//! Findings with their source lines, without drawing the same thing many times.

use std::collections::HashMap;

use skills_core::escape::terminal_line;
use skills_read::diagnostic::Diagnostic;
use skills_read::render;

use super::terminal::Printer;

/// A finding that is made this often is drawn once.
const MIN_REPEATS: usize = 4;
/// How many of its other places are named.
const MAX_PLACES: usize = 10;
/// After this many, the findings of a rule get one line each.
const MAX_DRAWN: usize = 20;

/// A finding, and the others that say the same elsewhere.
struct RepeatedFinding<'a> {
    first: &'a Diagnostic,
    others: Vec<&'a Diagnostic>,
}

/// The findings as `check` draws them.
pub fn print_diagnostics(diagnostics: &[Diagnostic], out: &mut Printer) {
    let mut counts_by_rule = HashMap::<_, usize>::new();
    let mut brief_lines = Vec::new();
    for finding in group_repeats(diagnostics) {
        let count = counts_by_rule.entry(finding.first.rule.id).or_default();
        *count += 1;
        if *count > MAX_DRAWN {
            brief_lines.push(finding.line());
        } else {
            finding.draw(out);
        }
    }
    if !brief_lines.is_empty() {
        out.lines(&(brief_lines.join("\n") + "\n"));
    }
}

/// The findings in their order. One that is made often stands only where it is first made.
fn group_repeats(diagnostics: &[Diagnostic]) -> Vec<RepeatedFinding<'_>> {
    let key = |found: &Diagnostic| (found.rule.id, found.severity, found.message.clone());
    let mut by_key = HashMap::<_, Vec<_>>::new();
    for found in diagnostics {
        by_key.entry(key(found)).or_default().push(found);
    }
    let mut groups = Vec::new();
    for found in diagnostics {
        let alike = &by_key[&key(found)];
        if alike.len() < MIN_REPEATS {
            groups.push(RepeatedFinding { first: found, others: Vec::new() });
        } else if std::ptr::eq(alike[0], found) {
            groups.push(RepeatedFinding { first: found, others: alike[1..].to_vec() });
        }
    }
    groups
}

impl RepeatedFinding<'_> {
    fn line(&self) -> String {
        let mut line = render::line(self.first);
        if !self.others.is_empty() {
            line += &format!(" (and in {} more places)", self.others.len());
        }
        line
    }

    fn draw(&self, out: &mut Printer) {
        out.lines(&render::snippet(self.first, out.style()));
        if !self.others.is_empty() {
            out.lines(&format!("The same in {} more places:", self.others.len()));
        }
        for other in self.others.iter().take(MAX_PLACES) {
            out.lines(&format!("    {}", terminal_line(&render::place(other))));
        }
        if self.others.len() > MAX_PLACES {
            out.lines("    and others, which `--format short` lists");
        }
        out.lines("");
    }
}
