//! `check` on cargo packages.

use crate::support::{Folder, skill_md};

const WATCHES_ALL: &str = "fn main() { println!(\"cargo::rerun-if-changed=.\"); }\n";

#[test]
fn a_missing_build_script_is_written_but_an_existing_one_is_never_edited() {
    let folder = Folder::new();
    folder.package(".", "app", "").skill("skills/notes");
    assert_eq!(folder.check(""), "0 warning:untracked-dir");
    assert_eq!(folder.check("--fix"), "0");
    assert!(folder.read("build.rs").contains("cargo::rerun-if-changed=skills"));

    let other = "fn main() { println!(\"cargo:rerun-if-changed=schema.proto\"); }\n";
    assert_eq!(
        folder.write("build.rs", other).check("--fix --unsafe-fixes"),
        "0 warning:untracked-dir"
    );
    assert_eq!(folder.read("build.rs"), other);
    assert_eq!(folder.write("build.rs", "fn main() {}").check(""), "0 warning:untracked-dir");
    assert_eq!(folder.write("build.rs", WATCHES_ALL).check(""), "0");
}

#[test]
fn a_package_that_only_tests_its_skills_needs_no_build_script() {
    let folder = Folder::new();
    let rest = "publish = false\n[dev-dependencies]\nskills-runtime = '0.1'\n";
    assert_eq!(folder.package(".", "app", rest).skill("skills/notes").check(""), "0");
}

#[test]
fn files_that_cargo_would_not_package() {
    let folder = Folder::new();
    folder
        .package(".", "app", "exclude = [\"*.csv\"]\n")
        .write("build.rs", WATCHES_ALL)
        .skill("skills/notes");
    folder
        .write("skills/notes/data.csv", "")
        .write("skills/notes/assets/app/Cargo.toml", "")
        .write("skills/notes/kept.txt", "");
    let before = folder.tree();
    let text = folder.run("check").stdout;
    assert_eq!(text.matches("warning[not-packaged]").count(), 2, "{text}");
    assert!(
        text.contains("--> skills/notes/data.csv")
            && text.contains("a folder that contains a Cargo.toml")
    );
    assert_eq!(folder.tree(), before, "checking writes nothing");
}

#[test]
fn each_package_of_a_workspace_has_its_own_settings() {
    let folder = Folder::new();
    folder
        .write("Cargo.toml", "[workspace]\nmembers = ['one', 'two', 'none']\nresolver = '3'\n")
        .package("none", "none", "");
    let allowing_rule =
        "[package.metadata.skills]\ndirs = ['agent']\noverrides.notes.name-mismatch = 'allow'\n";
    for (name, dir, rest) in [("one", "agent", allowing_rule), ("two", "skills", "")] {
        folder.package(name, name, rest).write(&format!("{name}/build.rs"), WATCHES_ALL);
        folder.write(&format!("{name}/{dir}/notes/SKILL.md"), skill_md("other", "", "Go.\n"));
    }
    for (arguments, expected) in [
        ("", "1 error:name-mismatch"),
        ("-p one", "0"),
        ("-p one -D name-mismatch", "1 error:name-mismatch"),
        ("-p none", "1 error:no-skills"),
        ("--manifest-path one/Cargo.toml", "0"),
        ("--manifest-path one/Cargo.toml --workspace", "1 error:name-mismatch"),
        ("two/../one/agent/notes/SKILL.md", "0"),
    ] {
        assert_eq!(folder.check(arguments), expected, "{arguments}");
    }
    assert!(folder.run("check -p tow").stderr.contains("did you mean `two`?"));
    let typo = folder.package("two", "two", "[package.metadata.skills]\ndir = []\n").run("check");
    assert!(
        typo.status == 2 && typo.stderr.contains("Cargo.toml:6:1: unknown setting `dir`"),
        "{}",
        typo.stderr
    );
}

#[test]
fn another_version_of_the_runtime_is_pointed_out() {
    let folder = Folder::new();
    folder
        .package("old", "skills-runtime", "")
        .write("build.rs", WATCHES_ALL)
        .skill("skills/notes");
    folder.package(
        ".",
        "app",
        "[dependencies]\nrenamed = { package = 'skills-runtime', path = 'old' }\n",
    );
    let manifest = folder.read("old/Cargo.toml");
    let warning = |version| {
        folder.write("old/Cargo.toml", manifest.replace("0.1.0", version)).run("check").stderr
    };
    assert!(warning("0.0.7").contains("`app` uses skills-runtime 0.0.7, but this is cargo-skills"));
    assert_eq!(warning(env!("CARGO_PKG_VERSION")), "");
}

#[test]
fn dirs_may_start_with_the_manifest_directory_as_in_the_macro() {
    let folder = Folder::new();
    folder.package(
        ".",
        "app",
        "[package.metadata.skills]\ndirs = ['$CARGO_MANIFEST_DIR/skills']\n",
    );
    assert_eq!(folder.run("init").status, 0);
    assert!(folder.read("build.rs").contains("rerun-if-changed=skills\""));
    assert_eq!(folder.skill("skills/notes").run("check").stdout, "Checked 1 skill: no problems.\n");
    assert!(!folder.path("$CARGO_MANIFEST_DIR").exists());
}

#[test]
fn no_fix_watches_a_folder_that_is_not_there() {
    let folder = Folder::new();
    folder.package(".", "app", "[package.metadata.skills]\ndirs = ['gone', 'skills']\n");
    assert_eq!(folder.skill("skills/notes").check("--fix"), "1 error:unreadable");
    assert!(!folder.path("build.rs").exists());
}
