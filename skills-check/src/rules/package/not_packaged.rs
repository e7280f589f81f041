use crate::load::{LoadedSkill, PackageFacts};
use crate::rules::define::rule;
use crate::rules::report::Report;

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
    PackagedSkill(check)
}

/// With this many dropped files, a skill gets one finding for them all.
const MANY: usize = 5;

fn check(package: &PackageFacts, skill: &LoadedSkill, report: &mut Report) {
    let Some(packaged) = package.packaged.as_ref().filter(|_| !skill.place.is_generated) else {
        return;
    };
    let resources = skill.files.iter().map(|file| skill.place.dir.join(&file.path));
    let paths = skill.skill_md.iter().map(|source| source.path.clone()).chain(resources);
    let dropped: Vec<_> = paths.filter(|path| !packaged.contains(path)).collect();
    let (named, what) = match dropped.len() {
        count @ MANY.. => {
            (&dropped[..1], format!("this file, and {} more of its skill", count - 1))
        }
        _ => (&dropped[..], "this file".into()),
    };
    let manifests = dropped.iter().filter(|path| path.ends_with("Cargo.toml"));
    let nested_packages: Vec<_> = manifests.filter_map(|path| path.parent()).collect();
    for path in named {
        let help = if !path.strip_prefix(&package.dir).is_ok_and(|inside| !inside.starts_with(".."))
        {
            "it is outside the package; move it in, or put a symbolic link to it in the package"
        } else if nested_packages.iter().any(|dir| path.starts_with(dir)) {
            "cargo drops a folder that contains a Cargo.toml; rename that file, to Cargo.toml.in for instance"
        } else {
            "it is ignored, hidden, excluded or under another Cargo.toml; see .gitignore, and `include` and `exclude` under [package]"
        };
        report.at_path(path, format!("`cargo package` would drop {what}")).help(help);
    }
}
