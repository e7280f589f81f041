//! The structure that `docs/architecture.md` describes.

use std::path::{Path, PathBuf};

use layers::Crate;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn library(dir: &str) -> Crate {
    Crate::read(&repository().join(dir).join("src/lib.rs"))
}

/// `layers` are the crate's top modules, the lowest first. Those in one string are equals.
#[track_caller]
fn assert_layers(own: &Crate, layers: &[&str]) {
    let rank = |module: &[String]| {
        let top = module.first().map_or("crate", String::as_str);
        let rank = layers.iter().position(|layer| layer.split(' ').any(|name| name == top));
        (rank.unwrap_or_else(|| panic!("`{top}` is in no layer")), top.to_owned())
    };
    for (user, home) in own.dependencies() {
        let upper = rank(&user);
        let lower = rank(&home);
        assert!(upper.0 > lower.0 || upper == lower, "{user:?} must not use {home:?}");
    }
}

/// The root file of each crate that is directly in `parent`.
fn crate_roots(parent: &str) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for entry in repository().join(parent).read_dir().unwrap() {
        let dir = entry.unwrap().path();
        roots.extend([dir.join("src/lib.rs"), dir.join("src/main.rs")]);
    }
    roots.retain(|root| root.exists());
    roots
}

#[test]
fn no_crate_has_an_import_cycle() {
    let roots = [crate_roots(""), crate_roots("internal"), crate_roots("examples")].concat();
    assert!(roots.len() >= 10);
    for root in roots {
        assert_eq!(Crate::read(&root).cycles(), [""; 0], "{}", root.display());
    }
}

#[test]
fn a_cycle_is_found_through_a_re_export() {
    let own = Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cyclic/lib.rs"));
    assert_eq!(own.cycles(), ["a -> b", "b -> a"]);
}

#[test]
fn the_checker_reads_and_then_judges() {
    let own = library("internal/read");
    assert_layers(
        &own,
        &["text_file", "syntax", "diagnostic", "config", "fs", "load", "rules", "check", "render"],
    );
    assert_eq!(own.users_of("std::fs"), ["fs"]);
    assert_eq!(own.users_of("serde_yaml"), ["syntax::yaml::parser"]);
    for (module, item) in
        [("load", "Level"), ("load", "Rule"), ("load", "Diagnostic"), ("rules", "Level")]
    {
        let users = own.users_of(&format!("crate::diagnostic::{item}"));
        assert!(
            !users.is_empty() && !users.iter().any(|user| user.starts_with(module)),
            "{item}: {users:?}"
        );
    }
    assert!(!own.users_of("crate::fs::FileSystem").iter().any(|user| user.starts_with("rules")));
}

#[test]
fn the_runtime_keeps_the_checker_in_one_layer() {
    let own = library("runtime");
    assert_layers(
        &own,
        &[
            "finding skill",
            "search",
            "client",
            "registry",
            "store",
            "load scripts",
            "conversation",
            "__private",
            "crate",
        ],
    );
    let users = own.users_of("skills_read");
    assert!(!users.is_empty() && users.iter().all(|user| user.starts_with("load")), "{users:?}");
}

#[test]
fn the_core_reads_nothing_and_the_macros_stay_testable() {
    assert_eq!(library("internal/core").users_of("std::fs"), [""; 0]);
    assert_eq!(library("skills-macros").users_of("proc_macro"), [""]);
}
