//! The recipes in the manual, and every kind of source at once, in real builds.

use crate::support::{DESCRIPTION, Folder, Run, skill_md};

const PRINT_ALL: &str = r#"
    static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();
    fn main() {
        for skill in &SKILLS {
            let requires: Vec<_> = skill.requires().collect();
            println!("{} {:?} {requires:?} {}", skill.name(), skill.category(), skill.body().trim());
        }
    }"#;

/// The code block of the manual that starts with `start`.
fn block(start: &str) -> &'static str {
    let blocks = include_str!("../../../docs/sources.md").split("```").skip(1).step_by(2);
    let mut bodies = blocks.map(|block| block.split_once('\n').unwrap().1);
    bodies.find(|body| body.starts_with(start)).unwrap()
}

fn append(folder: &Folder, path: &str, text: &str) {
    folder.write(path, folder.read(path) + text);
}

#[track_caller]
fn output(folder: &Folder, arguments: &str) -> String {
    let run = folder.cargo(arguments);
    assert_eq!((run.status, &*run.stderr), (0, ""));
    run.stdout
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn generated_skills() {
    let folder = Folder::new();
    folder.package(".", "generator", "").run("init");
    folder.write("build.rs", block("// build.rs")).write("src/main.rs", PRINT_ALL);
    folder.write("skills/notes/SKILL.md", skill_md("notes", "", "See [mail](../mail/SKILL.md).\n"));
    append(&folder, "Cargo.toml", block("# Cargo.toml"));

    let expected = "drive None [] Call it.\nmail None [] Call it.\nnotes None [\"mail\"] See [mail](../mail/SKILL.md).\n";
    assert_eq!(output(&folder, "run --quiet"), expected);
    let built = folder.run_after_build("check");
    assert_eq!((&*built.stdout, &*built.stderr), ("Checked 3 skills: no problems.\n", ""));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn cargo_is_asked_where_generated_skills_are() {
    let folder = Folder::new();
    folder.package(".", "app", block("# Cargo.toml")).write("build.rs", block("// build.rs"));
    folder.write("skills/notes/SKILL.md", skill_md("notes", "", "See [mail](../mail/SKILL.md).\n"));
    let run =
        Run::of(folder.command("check").env("CARGO_BUILD_BUILD_DIR", folder.path("elsewhere")));
    assert_eq!((&*run.stdout, &*run.stderr), ("Checked 3 skills: no problems.\n", ""));

    let panicking = "fn main() { panic!(\"cargo::rerun-if-changed=skills\") }";
    let failed = folder.write("build.rs", panicking).run("check --deny-warnings");
    assert_eq!((failed.status, &*failed.stdout), (0, "Checked 1 skill: no problems.\n"));
    assert!(failed.stderr.contains("left out `$OUT_DIR/generated`"), "{}", failed.stderr);
    assert_eq!(folder.run("pack --as plugin --out dist").status, 2);
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_build_says_that_its_script_watches_only_one_source() {
    let folder = Folder::new();
    folder.package(".", "half-watched", "").skill("skills/notes").skill("more/rules").run("init");
    folder.write(
        "src/main.rs",
        PRINT_ALL.replace("include_skills!()", r#"include_skills!("skills", "more")"#),
    );
    assert!(folder.cargo("build --quiet").stderr.contains("this script does not watch `more`"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_library_exports_its_skills() {
    let folder = Folder::new();
    folder.package(".", "importer", "[dependencies]\nmy-library.path = 'library'\n[workspace]\n");
    folder.package("library", "my-library", "").skill("library/skills/notes");
    folder
        .write("library/src/lib.rs", block("// src/lib.rs"))
        .write("src/main.rs", block("// src/main.rs"));
    assert_eq!((folder.run("init -p my-library").status, folder.run("init").status), (0, 0));
    assert_eq!(output(&folder, "run --quiet"), format!("  - notes: {DESCRIPTION}\n"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn skills_at_the_root_survive_packaging() {
    for command in
        [block("cargo skills init").trim().strip_prefix("cargo skills ").unwrap(), "init"]
    {
        let folder = Folder::new();
        folder.write("Cargo.toml", "[workspace]\nmembers = ['crates/app']\nresolver = '3'\n");
        folder.package("crates/app", "rooted", "").skill("skills/notes");
        assert!(folder.program("git").args(["init", "--quiet"]).status().unwrap().success());
        let init = || Run::of(folder.command(command).current_dir(folder.path("crates/app")));
        assert!(init().stdout.starts_with("Linked skills to ../../skills"));
        assert!(!init().stdout.contains("Linked"));

        folder.write("crates/app/src/main.rs", PRINT_ALL);
        assert_eq!(output(&folder, "run --quiet"), "notes None [] Be brief.\n");
        let listed =
            folder.cargo("package --list --allow-dirty --exclude-lockfile --offline").stdout;
        assert!(listed.lines().any(|path| path == "skills/notes/SKILL.md"), "{listed}");
        assert_eq!(folder.check(""), "0");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_workspace_uses_every_kind_of_source_at_once() {
    let folder = Folder::new();
    folder.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['app']\nresolver = '3'\n[workspace.metadata.skills]\nshared = ['RULES.md']\n\
         vars = { version = '$CARGO_PKG_VERSION', team = 'any' }\nlints.vague-description = 'allow'\n",
    );
    folder.package("app", "mixed", "publish = false\n").run("init -p mixed");
    let settings = "[package.metadata.skills]\nvars.team = '$TEAM'\nlints.untracked-dir = 'allow'\n\
        dirs = ['skills', 'skill', 'builtins/web_search.md', '$OUT_DIR/generated']\n";
    append(&folder, "app/Cargo.toml", settings);
    let script = block("// build.rs")
        .replace("    Ok(())", "    println!(\"cargo::rustc-env=TEAM=storage\");\n    Ok(())");
    folder.write("app/build.rs", script).write("RULES.md", "Rules of {{version}}.\n");
    let body = "{{version}} {{team}} {{other}} `../../mail/SKILL.md` [r](../../../../RULES.md)\n";
    folder
        .write("app/skills/ops/notes/SKILL.md", skill_md("notes", "", body).replace('\n', "\r\n"));
    folder.write("app/skill/SKILL.md", skill_md("mixed", "", "[a](../skills/ops/notes)\n"));
    folder.write(
        "app/builtins/web_search.md",
        "---\nname: web-search\ndescription: Looks.\n---\nSearch.\n",
    );
    let read = r#"let mut chat = skills_runtime::Registry::from(&SKILLS).conversation();
        let arguments = r"{'name': 'notes', 'path': '../../../../RULES.md'}".replace('\'', "\"");
        println!("{}", chat.call_with_json_text("read_skill_resource", &arguments).unwrap().text());
        for skill"#;
    folder.write("app/src/main.rs", PRINT_ALL.replace("for skill", read));
    insta::assert_snapshot!(output(&folder, "run --quiet"));

    let check = folder.run_after_build("check");
    assert_eq!((&*check.stdout, &*check.stderr), ("Checked 5 skills: no problems.\n", ""));
    assert!(folder.run_after_build("show notes").stdout.contains("0.1.0 storage {{other}}"));
    folder.write("Cargo.toml", folder.read("Cargo.toml").replace("$CARGO_PKG_VERSION", "next"));
    assert!(output(&folder, "run --quiet").starts_with("Rules of next."));
}
