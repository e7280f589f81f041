//! What the rules about files that do not ship share.

use std::path::Path;

use skills_core::path;
use skills_core::text::quoted;

use crate::config::exact_glob;
use crate::load::{Cause, LeftOut, LeftOutReason, LoadedSkill, Problem};
use crate::rules::report::{MAX_FINDINGS, RuleReport, UNDER_TABLE, list_line};

const MAX_NAMES: usize = 5;

/// A file, a folder or a whole skill that is left out.
pub struct LeftOutPath<'a> {
    pub left_out: &'a LeftOut,
    pub path: &'a Path,
    /// Its path as `include` and `exclude` take it.
    pub glob: String,
}

type LeftOutCheck = fn(&LeftOutPath, &mut RuleReport);

pub(crate) fn check_each_file(skill: &LoadedSkill, report: &mut RuleReport, check: LeftOutCheck) {
    for left_out in skill.left_out.iter().filter(|left_out| left_out.is_always_reported()) {
        let path = &skill.place.dir.join(left_out.path.trim_end_matches('/'));
        let glob = glob_of(skill, &left_out.path, report);
        check(&LeftOutPath { left_out, path, glob }, report);
        if report.findings.len() >= MAX_FINDINGS {
            return;
        }
    }
}

pub(crate) fn check_whole_skill(problem: &Problem, report: &mut RuleReport, check: LeftOutCheck) {
    if let Cause::LeftOutSkill(left_out) = &problem.cause
        && left_out.is_always_reported()
    {
        let glob = exact_glob(&left_out.path);
        check(&LeftOutPath { left_out, path: problem.location.path(), glob }, report);
    }
}

/// The glob for `path` in `skill`.
pub(crate) fn glob_of(skill: &LoadedSkill, path: &str, report: &RuleReport) -> String {
    let folder = match &skill.place.folder {
        Some(folder) if report.settings.is_upstream => folder,
        _ => &skill.place.path_in_source,
    };
    exact_glob(&path::normalize(folder, path))
}

/// "is left out, because …", with the line of the `.gitignore` and some of what a folder has.
pub(crate) fn why(left_out: &LeftOut, report: &RuleReport) -> String {
    let mut text = format!("is left out, because {left_out}");
    if let (Some((file, line)), LeftOutReason::Ignored) = (&left_out.ignored_by, left_out.reason) {
        text += &format!(" ({}:{line})", report.shown(file));
    }
    let names: Vec<_> = left_out.names.iter().take(MAX_NAMES).map(|name| quoted(name)).collect();
    if !names.is_empty() {
        let more = if left_out.names.len() > MAX_NAMES { " and more" } else { "" };
        text += &format!("; it has {}{more}", names.join(", "));
    }
    text
}

/// Both lines that settle whether `glob` ships.
pub(crate) fn include_or_exclude(glob: &str, report: &RuleReport) -> String {
    let settings = report.settings;
    if settings.package_dir.is_none() && !settings.is_upstream {
        return "move or rename it, or change what ignores it; only in a package can `include` and `exclude` settle this".into();
    }
    let include = list_line("include", &settings.include.written, glob);
    let exclude = list_line("exclude", &settings.exclude.written, glob);
    format!("{UNDER_TABLE}, add {include} to ship it, or {exclude} to leave it out")
}
