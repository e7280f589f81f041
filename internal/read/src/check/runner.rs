//! Runs rules, and turns what they find into diagnostics.

use std::path::Path;

use crate::config::{Settings, exact_glob};
use crate::diagnostic::{Diagnostic, Fix, Level, Location, Overlap, Rule, Severity};
use crate::load::{Cause, LoadedSkill, Outline, PackageFacts, Problem, Reference, SkillNames};
use crate::rules::TABLE;
use crate::rules::define::{Check, LeftOutPath, MAX_FINDINGS, Report, RuleTable, Set};
use crate::syntax::allow_comment::allowed_at;

/// Runs each kind of rule on its data, and applies the levels.
pub struct Runner<'a> {
    pub settings: &'a Settings,
    pub base: &'a Path,
    pub package: Option<&'a PackageFacts>,
    /// The rules to run besides the build's.
    pub more_rules: RuleTable,
}

impl Runner<'_> {
    /// What is wrong with one skill.
    pub fn skill(&self, skill: &LoadedSkill) -> Vec<Diagnostic> {
        let folder = skill.place.folder.as_deref();
        let is_whole =
            skill.is_usable() && skill.left_out.iter().all(|file| file.recorded_in.is_none());
        self.run(folder, |check, report| {
            // An allowed rule is run only for its fatal findings. If the skill is usable and has lost no
            // recorded file, only a check of a `Problem` can have one.
            let may_be_fatal = !is_whole || matches!(check, Check::Problem(_));
            if may_be_fatal || self.settings.levels.of(report.rule, folder) != Level::Allow {
                self.check_skill(check, skill, report);
            }
        })
    }

    /// Runs `check` if it is of a kind that needs only one skill.
    fn check_skill(&self, check: Check, skill: &LoadedSkill, report: &mut Report) {
        match check {
            Check::Problem(check) => {
                for problem in &skill.problems {
                    check(problem, report);
                }
            }
            Check::Skill(check) => check(skill, report),
            Check::Fields(check) => {
                if let Some(fields) = &skill.fields {
                    check(fields, report);
                }
            }
            Check::LeftOut(check) => {
                for left_out in &skill.left_out {
                    if left_out.is_always_reported() && report.findings.len() < MAX_FINDINGS {
                        let path = &skill.place.dir.join(left_out.path.trim_end_matches('/'));
                        let glob = report.glob_of(skill, &left_out.path);
                        check(&LeftOutPath { left_out, path, glob }, report);
                    }
                }
            }
            _ => {}
        }
    }

    /// What is wrong with the paths that leave `skill`, and with the requirements that it declares.
    /// Those are not checked without the `names` of the whole set.
    pub fn links(
        &self,
        skill: &Outline,
        references: &[Reference],
        names: Option<&SkillNames>,
    ) -> Vec<Diagnostic> {
        if references.is_empty() && skill.required().is_empty() {
            return Vec::new();
        }
        self.run(skill.place.folder.as_deref(), |check, report| {
            match (check, &skill.identity, names) {
                (Check::References(check), _, _) => check(references, report),
                (Check::Requirements(check), Some(identity), Some(names)) => {
                    check(identity, names, report)
                }
                _ => {}
            }
        })
    }

    /// What `check` finds, as findings of `rule` about the skill in `folder`. It is not run if
    /// that rule is allowed, so none of its findings may be fatal.
    pub fn one(
        &self,
        rule: &'static Rule,
        folder: Option<&str>,
        check: impl FnOnce(&mut Report),
    ) -> Vec<Diagnostic> {
        if self.settings.levels.of(rule, folder) == Level::Allow {
            return Vec::new();
        }
        let mut report = self.report(rule);
        check(&mut report);
        report.findings.into_iter().filter_map(|found| self.apply_level(found, folder)).collect()
    }

    fn report(&self, rule: &'static Rule) -> Report<'_> {
        let Self { settings, base, package, .. } = *self;
        let profile = settings.levels.profile;
        Report { rule, profile, base, settings, package, findings: Vec::new() }
    }

    /// What is wrong beyond any one skill. `problems` were met in the search for the skills.
    pub fn set(&self, set: &Set, problems: &[Problem]) -> Vec<Diagnostic> {
        self.run(None, |check, report| match check {
            Check::Problem(check) => {
                for problem in problems {
                    check(problem, report);
                }
            }
            Check::Set(check) => check(set, report),
            Check::LeftOut(check) => {
                for problem in problems {
                    if let Cause::LeftOutSkill(left_out) = &problem.cause
                        && left_out.is_always_reported()
                    {
                        let glob = exact_glob(&left_out.path);
                        let path = problem.location.path();
                        check(&LeftOutPath { left_out, path, glob }, report);
                    }
                }
            }
            _ => {}
        })
    }

    /// Calls `run` with each check of each rule. The overrides for the skill in `folder` apply.
    fn run(&self, folder: Option<&str>, run: impl Fn(Check, &mut Report)) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for &(rule, checks) in TABLE.iter().chain(self.more_rules) {
            let mut report = self.report(rule);
            for &check in checks {
                run(check, &mut report);
            }
            for found in report.findings {
                diagnostics.extend(self.apply_level(found, folder));
            }
        }
        diagnostics
    }

    /// `found` with its severity, unless its rule is allowed or another rule reports the mistake.
    fn apply_level(&self, mut found: Diagnostic, folder: Option<&str>) -> Option<Diagnostic> {
        let folder = found.folder.as_deref().or(folder);
        let level = self.settings.levels.of(found.rule, folder);
        let is_reported_by_another = found.overlaps.iter().any(|overlap| match *overlap {
            Overlap::Any(other) => self.settings.levels.of(other, folder) > Level::Allow,
            Overlap::AsSevere(other) => self.settings.levels.of(other, folder) >= level,
        });
        if is_reported_by_another {
            return None;
        }

        found.severity = match level {
            Level::Deny => Severity::Error,
            _ if found.is_fatal => {
                found.message += " (this cannot be allowed, because content would be lost)";
                Severity::Error
            }
            Level::Warn => Severity::Warning,
            Level::Allow => return None,
        };
        if let Location::Span(file, span) = &found.location {
            let is_warning = found.severity == Severity::Warning;
            if is_warning && allowed_at(file, span.start).contains(&found.rule.id) {
                return None;
            }
            found.fix =
                found.fix.and_then(|fix| Some(Fix { change: fix.change.for_file(file)?, ..fix }));
        }
        if let Ok(relative) = found.location.path().strip_prefix(self.base) {
            found.path = relative.into();
        }
        Some(found)
    }
}
