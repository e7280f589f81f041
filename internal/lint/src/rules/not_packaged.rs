use std::path::{Path, PathBuf};

use skills_read::load::{LoadedSkill, PackageFacts};
use skills_read::rules::define::{Report, rule};

rule! {
    /// `cargo package` would drop an embedded file. Only `cargo skills check` looks for this.
    ///
    /// The published crate would build with part of a skill missing. Cargo drops ignored files,
    /// those outside `include` or the package, and any folder that contains a `Cargo.toml`. A package
    /// with `publish = false` is not checked.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/new-crate/assets/Cargo.toml
    /// ```
    ///
    /// Rename the file:
    ///
    /// ```text
    /// skills/new-crate/assets/Cargo.toml.in
    /// ```
    "not-packaged", Warn;
    Skill(check)
}

/// With this many dropped files, a skill gets one finding for them all.
const MANY: usize = 5;

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(package) = report.package else { return };
    let Some(packaged) = &package.packaged else { return };
    if skill.place.is_generated {
        return;
    }
    let resources = skill.files.iter().map(|file| skill.place.dir.join(&file.path));
    let paths = skill.skill_md.iter().map(|file| file.path.clone()).chain(resources);
    let dropped: Vec<_> = paths.filter(|path| !packaged.contains(path)).collect();
    if dropped.len() >= MANY {
        let first = &dropped[0];
        let others = dropped.len() - 1;
        let message =
            format!("`cargo package` would drop this file, and {others} more of its skill");
        report.at_path(first, message).help(help(package, first, &dropped));
        return;
    }
    for path in &dropped {
        report
            .at_path(path, "`cargo package` would drop this file")
            .help(help(package, path, &dropped));
    }
}

/// Why `path` is among the `dropped` files of its skill, and what to do.
fn help(package: &PackageFacts, path: &Path, dropped: &[PathBuf]) -> &'static str {
    let is_in_package =
        path.strip_prefix(&package.dir).is_ok_and(|inside| !inside.starts_with(".."));
    let manifests = dropped.iter().filter(|path| path.ends_with("Cargo.toml"));
    let mut nested_packages = manifests.filter_map(|manifest| manifest.parent());
    if !is_in_package {
        "it is outside the package; move it in, or put a symbolic link to it in the package"
    } else if nested_packages.any(|dir| path.starts_with(dir)) {
        "cargo drops a folder that contains a Cargo.toml; rename that file, to Cargo.toml.in for instance"
    } else {
        "it is ignored, hidden, excluded or under another Cargo.toml; see .gitignore, and `include` and `exclude` under [package]"
    }
}
