//! Whether a package's build script watches its skills.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use skills_core::Report;
use skills_core::diagnostic::{Diagnostic, display_path};
use skills_core::fix::{Change, Safety};
use skills_core::rules::{self, UNTRACKED_DIR};

use super::Package;
use crate::templates;

pub enum Watch<'a> {
    /// There is no script, and cargo would run one at this path.
    NoScript(PathBuf),
    /// The manifest says `build = false`.
    Disabled,
    /// There is a script, which misses these directories.
    Script { path: PathBuf, unwatched: Vec<&'a str> },
}

pub fn inspect<'a>(package: &Package, dirs: &[&'a str]) -> Result<Watch<'a>> {
    let path = match package.metadata.targets.iter().find(|target| target.is_custom_build()) {
        Some(script) => script.src_path.as_std_path().to_owned(),
        None => {
            let (_, manifest) = super::dependency::read_manifest(package.manifest())?;
            let path = package.dir().join("build.rs");
            if manifest.get("package").and_then(|package| package.get("build")).is_some() {
                return Ok(Watch::Disabled);
            }
            // `--fix` may have written it since cargo was asked.
            if path.symlink_metadata().is_err() {
                return Ok(Watch::NoScript(path));
            }
            path
        }
    };
    let source = std::fs::read_to_string(&path)
        .with_context(|| format!("cannot read {}", display_path(&path)))?;
    let code = without_comments(&source);
    Ok(Watch::Script {
        unwatched: dirs.iter().copied().filter(|dir| !watches(&code, dir)).collect(),
        path,
    })
}

pub fn check(package: &Package, dirs: &[&str], report: &mut Report) -> Result<()> {
    if !report.wants(&UNTRACKED_DIR) {
        return Ok(());
    }
    let missing = rules::no_build_script(package.dir(), dirs);
    match inspect(package, dirs)? {
        Watch::NoScript(path) => report.push(
            missing.fix(Safety::Safe, Change::Create { path, text: templates::build_script(dirs) }),
        ),
        Watch::Disabled => report.push(
            missing.help("remove `build = false` from Cargo.toml, and run `cargo skills init`"),
        ),
        Watch::Script { path, unwatched } => {
            for dir in unwatched {
                let message = format!(
                    "this script does not watch `{dir}`, so adding a file there does not rebuild"
                );
                let help = format!("add this to its `main`: {}", rules::watch_statement(dir));
                report.push(Diagnostic::new(&UNTRACKED_DIR, &path, message).help(help));
            }
        }
    }
    Ok(())
}

/// Reads the script's text, since running it could do anything.
fn watches(code: &str, dir: &str) -> bool {
    let parts = |path: &str| -> PathBuf {
        Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
    };
    let dir = parts(dir);
    let is_outside = dir.starts_with("..") || dir.is_absolute();
    if !code.contains("rerun-if-") && !code.contains("rerun_if_") {
        // Then cargo watches the whole package.
        return !is_outside;
    }
    let covers = |path: &str| {
        dir.starts_with(parts(path)) && (!is_outside || parts(path).components().next().is_some())
    };
    let watched = code
        .split("rerun-if-changed=")
        .skip(1)
        .map(|rest| rest.split(['"', '\\']).next().unwrap_or_default());
    let (computed, written): (Vec<_>, Vec<_>) =
        watched.partition(|path| path.is_empty() || path.contains('{'));
    // A path that is put together at run time is trusted if the folder is named in some string.
    let is_computed = !computed.is_empty() || code.contains("rerun_if_changed");
    let mut strings =
        code.split('"').skip(1).step_by(2).map(|text| text.rsplit("}/").next().unwrap_or(text));
    written.into_iter().any(covers)
        || (is_computed && strings.any(|text| text.contains(char::is_alphanumeric) && covers(text)))
}

fn without_comments(source: &str) -> String {
    let (mut code, mut rest, mut in_string) = (String::new(), source, false);
    while let Some(c) = rest.chars().next() {
        let until = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let length = match c {
            '/' if !in_string && rest.starts_with("//") => until("\n"),
            '/' if !in_string && rest.starts_with("/*") => until("*/"),
            '\'' if !in_string && rest.starts_with("'\"'") => 3,
            '\\' if rest.starts_with("\\\"") || rest.starts_with("\\\\") => 2,
            _ => {
                in_string ^= c == '"';
                code.push(c);
                c.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    code
}

#[cfg(test)]
mod tests {
    use super::{watches, without_comments};

    #[test]
    fn reads_what_a_script_watches() {
        for (script, dir, expected) in [
            ("fn main() {}", "skills", true),
            ("fn main() {}", "../skills", false),
            (r#"println!("cargo::rerun-if-changed=skills");"#, "./skills/", true),
            (r#"println!("cargo:rerun-if-changed=assets/");"#, "assets/skills", true),
            (r#"println!("cargo:rerun-if-changed=.");"#, "skills", true),
            (r#"println!("cargo:rerun-if-changed=skills/one");"#, "skills", false),
            (r#"println!("cargo:rerun-if-changed=skills-old");"#, "skills", false),
            (r#"println!("cargo:rerun-if-env-changed=CC");"#, "skills", false),
            (
                "println!(\"cargo:rerun-if-changed=a\"); // rerun-if-changed=skills\"\n",
                "skills",
                false,
            ),
            ("/* cargo:rerun-if-changed=a */ fn main() {}", "skills", true),
            (
                r#"for dir in ["proto", "skills"] { println!("cargo:rerun-if-changed={dir}"); }"#,
                "skills",
                true,
            ),
            (
                r#"for dir in ["proto"] { println!("cargo:rerun-if-changed={dir}"); }"#,
                "skills",
                false,
            ),
        ] {
            assert_eq!(watches(&without_comments(script), dir), expected, "{script} for {dir}");
        }
    }
}
