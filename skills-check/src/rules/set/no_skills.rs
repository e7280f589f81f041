use crate::rules::define::{Set, rule};
use crate::rules::report::Report;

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

fn check(set: &Set, report: &mut Report) {
    for (root, exists) in set.empty_roots {
        let message = match exists {
            true => "no SKILL.md was found in this folder",
            false => "this folder does not exist, so there are no skills",
        };
        report
            .at_path(root, message)
            .help("check the path, or add a skill with `cargo skills new NAME`");
    }
}
