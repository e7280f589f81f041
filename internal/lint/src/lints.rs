//! Adds the linter's rules to a run of the checker.

use skills_read::check::{LinkedSet, Linter, Workers};
use skills_read::diagnostic::{Diagnostic, Rule};
use skills_read::load::LoadedSkill;
use skills_read::rules::define::RuleTable;

use crate::renames::keep_used_names;
use crate::rules::missing_file::{self, AbsentPaths, FileOwners};
use crate::rules::unknown_skill::{self, MissingNames, NameMention, name_mentions};
use crate::rules::{self, maybe_missing_file};

/// The build's rules, and then the linter's.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    skills_read::rules::TABLE.iter().chain(rules::TABLE).map(|&(rule, _)| rule)
}

/// The linter, for `Checker::run_with`.
pub struct Lints;

/// What a skill's text has that only the whole set can judge.
#[derive(Default)]
pub struct Notes {
    mentions: Vec<NameMention>,
    absent: AbsentPaths,
}

impl Linter for Lints {
    type Notes = Notes;

    fn rules(&self) -> RuleTable {
        rules::TABLE
    }

    fn notes(&self, skill: &LoadedSkill) -> Notes {
        Notes {
            mentions: skill.documents().flat_map(name_mentions).collect(),
            absent: AbsentPaths::of(skill),
        }
    }

    fn judge(
        &self,
        set: &LinkedSet,
        notes: &[Notes],
        findings: &mut [Vec<Diagnostic>],
        workers: &impl Workers,
    ) {
        let owners = FileOwners::new(set);
        let mentions = notes.iter().flat_map(|notes| &notes.mentions);
        let missing_names = set.names.map(|names| MissingNames::new(set, names, mentions));
        for (index, findings) in findings.iter_mut().enumerate() {
            let skill = &set.skills[index];
            let folder = skill.place.folder.as_deref();
            let Notes { mentions, absent } = &notes[index];

            findings.extend(set.rules.one(&missing_file::RULE, folder, |report| {
                report.findings.extend_from_slice(&absent.near_misses);
                missing_file::report_absent(skill, &absent.certain, &owners, report);
            }));
            findings.extend(set.rules.one(&maybe_missing_file::RULE, folder, |report| {
                missing_file::report_absent(skill, &absent.doubtful, &owners, report);
            }));

            let Some((names, missing_names)) = set.names.zip(missing_names.as_ref()) else {
                continue;
            };
            let missing = missing_names.among(skill, mentions);
            if !missing.is_empty() || !names.renamed.is_empty() {
                findings.extend(set.rules.one(&unknown_skill::RULE, folder, |report| {
                    unknown_skill::check_text(&(set.read_again)(index), &missing, names, report);
                }));
            }
        }
        keep_used_names(set.fs, findings, set.skills, workers);
    }
}
