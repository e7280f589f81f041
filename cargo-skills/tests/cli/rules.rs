//! Each rule has a fixture in `tests/rules`, and beside it a snapshot of its message and fix.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::support::{BUILD_SCRIPT, Folder};

/// A package in which one rule, and no other, finds something.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Fixture {
    files: BTreeMap<String, String>,
    /// Empty folders.
    folders: Vec<String>,
    /// Symbolic links, with their targets.
    links: BTreeMap<String, String>,
    /// The text of `[package.metadata.skills]`.
    settings: String,
    /// What `@REPEAT@` in a file stands for: a text, so many times.
    repeat: (String, usize),
    latin_1: bool,
    /// Whether it is a git repository.
    git: bool,
    build_script: Option<bool>,
    /// A package that is much like it, and in which no rule finds anything.
    not_reported: Option<Box<Fixture>>,
}

impl Fixture {
    fn lay_out(&self) -> Folder {
        let folder = Folder::new();
        folder.package(".", "app", &format!("[package.metadata.skills]\n{}\n", self.settings));
        if self.build_script != Some(false) {
            folder.write("build.rs", BUILD_SCRIPT);
        }
        if self.git {
            assert!(folder.program("git").args(["init", "--quiet"]).status().unwrap().success());
        }
        for (path, text) in &self.files {
            let text = text.replace("@REPEAT@", &self.repeat.0.repeat(self.repeat.1));
            if self.latin_1 {
                folder.write(path, text.chars().map(|c| c as u8).collect::<Vec<_>>());
            } else {
                folder.write(path, text);
            }
        }
        for path in &self.folders {
            fs::create_dir_all(folder.path(path)).unwrap();
        }
        for (path, target) in &self.links {
            portable::symlink(target, folder.path(path)).unwrap();
        }
        folder
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn every_rule_has_a_fixture_with_its_message_and_fix() {
    let listing = Folder::new().run("explain").stdout;
    let mut rules: Vec<_> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    rules.sort();
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules");
    let names = dir.read_dir().unwrap().map(|file| file.unwrap().file_name());
    let mut fixtures: Vec<_> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".toml")?.to_owned())).collect();
    fixtures.sort();
    assert_eq!(fixtures, rules);

    for rule in rules {
        let text = fs::read_to_string(dir.join(format!("{rule}.toml"))).unwrap();
        let fixture = toml::from_str::<Fixture>(&text).unwrap();
        let clean = fixture
            .not_reported
            .as_ref()
            .unwrap_or_else(|| panic!("{rule} has no `[not-reported]`"));
        assert_eq!(clean.lay_out().check(""), "0", "{rule}");

        let folder = fixture.lay_out();
        let found = folder.check("");
        let mut each = found.split(' ').skip(1).map(|found| found.split_once(':').unwrap().1);
        assert!(each.next() == Some(rule) && each.all(|other| other == rule), "{rule}: {found}");

        let output = folder.run("check").stdout + &folder.run("check --diff --unsafe-fixes").stdout;
        insta::with_settings!(
            {snapshot_path => &dir, prepend_module_to_snapshot => false, omit_expression => true},
            { insta::assert_snapshot!(rule, output) }
        );
    }
}
