use super::define::{Report, Set, rule};
use crate::config::Root;
use crate::diagnostic::{FixAction, Safety};
use crate::load::{BuildScript, Cause, Problem};

rule! {
    /// No build script watches the skills directory, or a symbolic link that leads to a skill's file.
    ///
    /// Cargo notices edited and removed files by itself, but not added ones, so a new skill would
    /// be missing from the next build. The fix writes a script if there is none, and never
    /// edits one. Only the script's own file is read, so allow this rule if a module or a build
    /// dependency prints the line.
    ///
    /// This `build.rs` is reported:
    ///
    /// ```text
    /// println!("cargo::rerun-if-changed=schema.proto");
    /// ```
    ///
    /// Add this line to it:
    ///
    /// ```text
    /// println!("cargo::rerun-if-changed=skills");
    /// ```
    "untracked-dir", Warn;
    Set(check), Problem(check_link)
}

fn check_link(problem: &Problem, report: &mut Report) {
    let Cause::UnwatchedLink { to_watch } = &problem.cause else { return };
    let mut help = format!("add this to the build script's `main`: {}", watch_statement(to_watch));
    if to_watch == "." {
        help =
            format!("move the link into a folder of its own; or, if `target` is elsewhere, {help}");
    }
    report
        .problem(
            problem,
            "cargo cannot see if this link is pointed elsewhere, so every build embeds the skills again",
        )
        .help(help);
}

fn check(_: &Set, report: &mut Report) {
    const NO_SCRIPT: &str =
        "no build script watches this folder, so adding a file does not rebuild";
    let Some(package) = report.package else { return };
    let Some(script) = &package.build_script else { return };
    let Some(first) = package.roots.first() else { return };
    match script {
        BuildScript::Missing => {
            let statements: Vec<_> =
                package.roots.iter().map(|root| watch_statement(&root.relative)).collect();
            let main = format!("fn main() {{ {} }}", statements.join(" "));
            let create = FixAction::Create {
                path: package.dir.join("build.rs"),
                text: build_script(&package.roots),
            };
            report
                .at_path(&first.path, NO_SCRIPT)
                .help(format!("run `cargo skills init`, or add this build.rs: {main}"))
                .fix(Safety::Safe, create);
        }
        BuildScript::Disabled => {
            report
                .at_path(&first.path, NO_SCRIPT)
                .help("remove `build = false` from Cargo.toml, and run `cargo skills init`");
        }
        BuildScript::Present { path, unwatched, .. } => {
            for root in unwatched {
                let dir = &root.relative;
                let message = format!(
                    "this script does not watch `{dir}`, so adding a file there does not rebuild"
                );
                report
                    .at_path(path, message)
                    .help(format!("add this to its `main`: {}", watch_statement(&root.relative)));
            }
        }
    }
}

/// The statement by which a build script watches `path`.
pub fn watch_statement(path: &str) -> String {
    let line = format!("cargo::rerun-if-changed={path}");
    format!("println!({:?});", line.replace('{', "{{").replace('}', "}}"))
}

/// A build script that watches `roots`.
pub fn build_script(roots: &[Root]) -> String {
    const PURPOSE: &str =
        "Rebuilds when a skill's file is added, which cargo does not notice by itself.";
    let lines: String =
        roots.iter().map(|root| format!("    {}\n", watch_statement(&root.relative))).collect();
    format!("//! {PURPOSE}\n\nfn main() {{\n{lines}}}\n")
}
