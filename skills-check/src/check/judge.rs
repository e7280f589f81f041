//! Runs rules, and turns what they find into diagnostics.

use std::path::Path;

use crate::config::Levels;
use crate::diagnostic::{Diagnostic, Fix, Level, Location, Rule, Severity};
use crate::load::{Cause, LoadedSkill, PackageFacts, Problem, Reference, Roster};
use crate::rules::CHECKS;
use crate::rules::define::{Check, Set};
use crate::rules::report::{Finding, Overlap, Report};

pub(super) struct Judge<'a> {
    pub levels: &'a Levels,
    pub base: &'a Path,
    pub package_dir: &'a Path,
    pub package: Option<&'a PackageFacts>,
}

impl Judge<'_> {
    /// What is wrong with one skill.
    pub fn skill(&self, skill: &LoadedSkill) -> Vec<Diagnostic> {
        let (folder, is_usable) = (skill.place.folder.as_deref(), skill.is_usable());
        self.run(folder, |rule, check, report| match (check, &skill.fields, self.package) {
            (Check::Problem(check), ..) => {
                skill.problems.iter().for_each(|problem| check(problem, report))
            }
            // The rest find nothing fatal in such a skill, so nobody would see their work.
            _ if is_usable && self.levels.of(rule, folder) == Level::Allow => {}
            (Check::Skill(check), ..) => check(skill, report),
            (Check::Fields(check), Some(fields), _) => check(fields, report),
            (Check::PackagedSkill(check), _, Some(package)) => check(package, skill, report),
            _ => {}
        })
    }

    /// What is wrong with the paths that leave the skill in `folder`.
    pub fn references(&self, references: &[Reference], folder: Option<&str>) -> Vec<Diagnostic> {
        self.run(folder, |_, check, report| {
            if let Check::References(check) = check {
                check(references, report);
            }
        })
    }

    /// What is wrong with the names of other skills in `skill`.
    pub fn names(&self, skill: &LoadedSkill, roster: &Roster) -> Vec<Diagnostic> {
        self.run(skill.place.folder.as_deref(), |_, check, report| {
            if let Check::Names(check) = check {
                check(skill, roster, report);
            }
        })
    }

    /// What is wrong beyond any one skill. `problems` are those of the search for them.
    pub fn set(&self, set: &Set, problems: &[Problem]) -> Vec<Diagnostic> {
        let has_missing_root = set.empty_roots.iter().any(|(_, exists)| !exists)
            || problems.iter().any(|problem| matches!(problem.cause, Cause::MissingRoot));
        self.run(None, |_, check, report| match (check, self.package) {
            (Check::Problem(check), _) => {
                problems.iter().for_each(|problem| check(problem, report))
            }
            (Check::Set(check), _) => check(set, report),
            // Watching a folder that is not there would rebuild the package every time.
            (Check::Package(check), Some(package)) if !has_missing_root => {
                check(package, report);
            }
            _ => {}
        })
    }

    fn run(
        &self,
        folder: Option<&str>,
        run: impl Fn(&Rule, Check, &mut Report),
    ) -> Vec<Diagnostic> {
        let mut report = Report {
            profile: self.levels.profile,
            base: self.base,
            package_dir: self.package_dir,
            findings: Vec::new(),
        };
        let mut diagnostics = Vec::new();
        for &(rule, checks) in CHECKS {
            for &check in checks {
                run(rule, check, &mut report);
            }
            if !report.findings.is_empty() {
                diagnostics.extend(
                    report
                        .findings
                        .drain(..)
                        .filter_map(|finding| self.weigh(rule, finding, folder)),
                );
            }
        }
        diagnostics
    }

    fn weigh(
        &self,
        rule: &'static Rule,
        finding: Finding,
        folder: Option<&str>,
    ) -> Option<Diagnostic> {
        let Finding {
            location,
            mut message,
            help,
            mut fix,
            is_fatal,
            overlaps,
            shared_cause,
            folder: own,
        } = finding;
        let level = |rule| self.levels.of(rule, own.as_deref().or(folder));
        let is_covered = overlaps.iter().any(|overlap| match *overlap {
            Overlap::Any(other) => level(other) > Level::Allow,
            Overlap::AsSevere(other) => level(other) >= level(rule),
        });
        let severity = match level(rule) {
            _ if is_covered => return None,
            Level::Deny => Severity::Error,
            _ if is_fatal => {
                message += " (this cannot be allowed, because content would be lost)";
                Severity::Error
            }
            Level::Warn => Severity::Warning,
            Level::Allow => return None,
        };
        if let Location::Span(source, _) = &location {
            fix = fix.and_then(|fix| Some(Fix { change: fix.change.for_file(source)?, ..fix }));
        }
        let path = location.path().strip_prefix(self.base).unwrap_or(location.path()).into();
        Some(Diagnostic {
            rule,
            severity,
            location,
            path,
            message,
            help,
            fix,
            is_fatal,
            shared_cause,
        })
    }
}
