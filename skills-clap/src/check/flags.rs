//! Flags that stand alone in a sentence, as `--force` does.

use std::collections::{BTreeSet, HashSet};

use clap::Command;

use super::fault::{Fault, nearest};
use super::markdown::Inline;

/// What the pages show of other programs.
#[derive(Default)]
pub(super) struct OtherPrograms {
    pub names: HashSet<String>,
    pub flags: HashSet<String>,
}

/// Each long flag of a program, at any depth, without its dashes.
pub(super) struct KnownFlags(BTreeSet<String>);

impl KnownFlags {
    pub fn of(program: &Command) -> Self {
        let mut longs = BTreeSet::new();
        let mut pending = vec![program];
        while let Some(command) = pending.pop() {
            for arg in command.get_arguments() {
                let names =
                    arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
                longs.extend(names.map(String::from));
            }
            let as_flag =
                command.get_long_flag().into_iter().chain(command.get_all_long_flag_aliases());
            longs.extend(as_flag.map(String::from));
            pending.extend(command.get_subcommands());
        }
        Self(longs)
    }

    /// If `inline` starts with flags: a fault for each that the `program` lacks, and that is not another's.
    pub fn judge(
        &self,
        inline: &Inline,
        program: &str,
        others: &OtherPrograms,
        file: &str,
    ) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut start = 0;
        for word in inline.code.text.split([' ', ',', '/', '|']) {
            if !word.is_empty() && !word.starts_with('-') {
                break;
            }
            if let Some(name) = long_flag(word)
                .filter(|name| !self.0.contains(*name) && !others.flags.contains(*name))
            {
                let span = inline.code.origin(start..start + "--".len() + name.len());
                let near = nearest(name, self.0.iter().map(String::as_str))
                    .map(|long| format!("--{long}"));
                let message = format!("no command of `{program}` has the flag `--{name}`");
                faults.push(Fault::new("unknown-flag", span, message).suggesting(near));
            }
            start += word.len() + 1;
        }
        let context = [&inline.paragraph, &inline.heading];
        if !faults.is_empty() && context.iter().any(|&span| others.is_named_in(&file[span.clone()]))
        {
            faults.clear();
        }
        faults
    }
}

impl OtherPrograms {
    fn is_named_in(&self, text: &str) -> bool {
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        text.split(|c| !is_in_name(c)).any(|word| self.names.contains(&word.to_lowercase()))
    }
}

/// `name` of `--name` or `--name=value`.
pub(super) fn long_flag(word: &str) -> Option<&str> {
    let name = word.strip_prefix("--")?.split('=').next()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.ends_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    is_name.then_some(name)
}
