//! Takes every Markdown file of every skill through the check.

use std::collections::BTreeSet;
use std::{panic, thread};

use clap::Command;
use skills_runtime::Skill;

use super::excerpt::Excerpt;
use super::grammar::Grammar;
use super::judge::judge;
use super::report::{Finding, Report};
use super::{invocation, markdown, shell};
use crate::reference::{HEADER, visible_subcommands};

/// Building a large `Command` in a debug build needs more than the 2 MB of a test's thread.
const STACK_BYTES: usize = 64 << 20;

/// Checks each command line in `skills` that runs `command`, for subcommands, flags and enumerated
/// values that it does not have. Nothing is run, not even the command's value parsers.
///
/// # Panics
///
/// If clap finds `command` itself invalid, or a file of a skill cannot be read.
pub fn check<'a>(skills: impl IntoIterator<Item = &'a Skill>, command: Command) -> Report {
    let skills: Vec<_> = skills.into_iter().collect();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            let mut checker = Checker {
                grammar: Grammar::new(command),
                report: Report::default(),
                mentioned: BTreeSet::new(),
            };
            skills.into_iter().for_each(|skill| checker.check_skill(skill));
            checker.finish()
        });
        worker
            .expect("a thread can be started")
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

struct Checker {
    grammar: Grammar,
    report: Report,
    mentioned: BTreeSet<String>,
}

impl Checker {
    fn check_skill(&mut self, skill: &Skill) {
        let text = decode(skill.skill_md());
        let body_start = text.rfind(decode(skill.body().as_bytes()).trim_end()).unwrap_or(0);
        self.check_page(skill, "SKILL.md", &text, body_start);
        for file in skill.resources().filter(|file| is_markdown(file.path())) {
            let bytes = file
                .read()
                .unwrap_or_else(|error| panic!("{}/{}: {error}", skill.name(), file.path()));
            self.check_page(skill, file.path(), &decode(&bytes), 0);
        }
    }

    fn check_page(&mut self, skill: &Skill, path: &str, text: &str, start: usize) {
        let has_exemption = text.contains(markdown::EXEMPTION);
        let mut faults = Vec::new();
        for words in markdown::scripts(&Excerpt::of(text, start)).iter().flat_map(shell::commands) {
            let Some(arguments) = invocation::arguments(&words, self.grammar.root()) else {
                continue;
            };
            if has_exemption
                && markdown::is_exempt(text, words[0].span.start..words[words.len() - 1].span.end)
            {
                continue;
            }
            let verdict = judge(&mut self.grammar, arguments, text);
            self.report.checked += 1;
            faults.extend(verdict.faults);
            if !text.starts_with(HEADER) {
                self.mentioned
                    .extend((1..=verdict.path.len()).map(|depth| verdict.path[..depth].join(" ")));
            }
        }
        faults.sort_by_key(|fault| fault.span.start);
        self.report
            .findings
            .extend(faults.iter().map(|fault| Finding::new(skill.name(), path, text, fault)));
    }

    fn finish(self) -> Report {
        let root = self.grammar.root();
        let mut unmentioned = subcommand_paths(root);
        unmentioned.retain(|path| !self.mentioned.contains(path));
        Report {
            program: root.get_bin_name().unwrap_or(root.get_name()).into(),
            unmentioned,
            ..self.report
        }
    }
}

fn subcommand_paths(command: &Command) -> Vec<String> {
    let each = visible_subcommands(command).flat_map(|sub| {
        let below =
            subcommand_paths(sub).into_iter().map(|path| format!("{} {path}", sub.get_name()));
        [sub.get_name().to_owned()].into_iter().chain(below)
    });
    each.collect()
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

fn is_markdown(path: &str) -> bool {
    let extension = path.rsplit_once('.').unwrap_or_default().1.to_lowercase();
    matches!(&*extension, "md" | "markdown" | "mdx")
}
