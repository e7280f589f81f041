use super::define::rule;
use crate::rules::define::Set;
use crate::rules::report::RuleReport;

rule! {
    /// No `SKILL.md` was found at all.
    ///
    /// A wrong path would otherwise build a program with no skills. Check the path, which is
    /// relative to the package's `Cargo.toml`, or add a skill with `cargo skills new NAME`.
    ///
    /// This is reported:
    ///
    /// ```text
    /// include_skills!("skill")     when the folder is called skills
    /// ```
    "no-skills", Deny;
    Set(check)
}

fn check(set: &Set, report: &mut RuleReport) {
    for root in set.empty_roots {
        let message = if root.exists {
            "no SKILL.md was found in this folder"
        } else {
            "this folder does not exist, so there are no skills"
        };
        report
            .at_path(&root.path, message)
            .help("check the path, or add a skill with `cargo skills new NAME`");
    }
}
