//! `check` on skills that depend on others, or on settings.

use serde_json::json;

use crate::support::{BUILD_SCRIPT, Folder, skill_md};

#[test]
fn one_skill_still_sees_its_siblings() {
    let folder = Folder::new();
    let body = "[a](../../b/yard/SKILL.md) `../shed/SKILL.md`\n";
    folder.write("all/a/beds/SKILL.md", skill_md("beds", "license: MIT\n", body));
    folder.skill("all/b/yard").skill("all/a/shed");
    for path in ["all", "all/a/beds", "all/a/beds/SKILL.md"] {
        assert_eq!(folder.check(path), "0", "{path}");
        let listed = folder.run(&format!("list {path} --format json")).json();
        assert_eq!(listed["skills"][0]["requires"], json!(["shed", "yard"]));
    }
    let beds = &folder.run("list all --format json").json()["skills"][0];
    assert_eq!(
        [&beds["category"], &beds["license"], &beds["model_invocable"]],
        [&json!("a"), &json!("MIT"), &json!(true)]
    );
    assert_eq!(folder.check("all/a"), "0 warning:link-leaves-skill");

    folder.package(".", "app", "[package.metadata.skills]\ndirs = ['all']\n");
    assert_eq!(folder.check("all/a"), "0");
}

#[test]
fn a_lone_skill_may_be_in_any_folder_or_file() {
    let folder = Folder::new();
    folder
        .write("skill/SKILL.md", skill_md("tool", "", "Go.\n"))
        .write("web_search.md", skill_md("search", "", "Go.\n"));
    assert_eq!(folder.check("skill web_search.md"), "0");
    assert_eq!(folder.check("skill --profile spec"), "1 error:name-mismatch");
    folder.write("skill/SKILL.md", skill_md("tool", "", "Go.\n").replace("name: tool\n", ""));
    assert_eq!(folder.check("skill --fix --unsafe-fixes"), "1 error:missing-name");
}

#[test]
fn a_name_that_another_skill_uses_is_not_changed() {
    let folder = Folder::new();
    folder
        .write("skills/a/SKILL.md", skill_md("used", "", "Go.\n"))
        .write("skills/b/SKILL.md", skill_md("free", "", "Be free.\n"));
    folder
        .write("skills/c/SKILL.md", skill_md("c", "", "Load the `used` skill. It is free-form.\n"));
    for path in ["skills/a", "skills"] {
        assert_eq!(folder.check(&format!("{path} --fix --unsafe-fixes")), "1 error:name-mismatch");
    }
    assert!(
        folder.read("skills/a/SKILL.md").contains("name: used")
            && folder.read("skills/b/SKILL.md").contains("name: b\n")
    );
}

#[test]
fn fixes_keep_placeholders() {
    let folder = Folder::new();
    folder.package(
        ".",
        "app",
        "[package.metadata.skills]\nvars.v = 'version $CARGO_PKG_VERSION'\n",
    );
    let file = |description: &str, guide: &str| {
        format!("---\nname: notes\ndescription: {description}\n---\n{{{{v}}}} [a]({guide})\n")
    };
    folder
        .write("skills/notes/SKILL.md", file("For {{v}} of the notes: all.", "Guide.md"))
        .write("skills/notes/guide.md", "Go.");
    assert_eq!(folder.check("skills --fix"), "0");
    assert_eq!(
        folder.read("skills/notes/SKILL.md"),
        file("\"For {{v}} of the notes: all.\"", "guide.md")
    );
}

#[test]
fn alternatives_may_share_a_name() {
    let folder = Folder::new();
    folder.skill("skills/unix/shell").skill("skills/windows/shell").write("build.rs", BUILD_SCRIPT);
    assert_eq!(folder.package(".", "app", "").check(""), "1 error:duplicate-name");
    let settings = "[package.metadata.skills]\nalternatives = ['skills/unix', 'skills/windows']\n";
    assert_eq!(
        (&*folder.package(".", "app", settings).check(""), folder.run("list").status),
        ("0", 0)
    );
    assert_eq!(folder.skill("skills/windows/more/shell").check(""), "1 error:duplicate-name");
}

#[test]
fn the_workspace_gives_defaults() {
    let folder = Folder::new();
    let workspace = |table: &str| {
        folder.write("Cargo.toml", format!("[workspace]\nmembers = ['app']\nresolver = '3'\n[workspace.metadata.skills]\n{table}"))
    };
    folder.package("app", "app", "").write("app/build.rs", BUILD_SCRIPT.replace("skills", "agent"));
    folder.write("app/agent/notes/SKILL.md", skill_md("other", "", "Go.\n"));
    assert_eq!(
        workspace("dirs = ['agent']\nlints.name-mismatch = 'warn'").check(""),
        "1 error:workspace-settings warning:name-mismatch"
    );
    assert!(folder.run("init -p app").stdout.contains("Added `workspace = true`"));
    assert_eq!(folder.check(""), "0 warning:name-mismatch");
    assert!(folder.run("check").stderr.contains("does not publish the workspace's `dirs`"));
    folder.package(
        "app",
        "app",
        "[package.metadata.skills]\nworkspace = true\nlints.name-mismatch = 'allow'\n",
    );
    assert_eq!(folder.check(""), "0");

    folder.write("plugins/sales/skills/brief/SKILL.md", skill_md("brief", "", "Go.\n"));
    let listed = workspace("dirs = ['plugins/*/skills']").run("list");
    assert!(listed.stdout.contains("brief"), "{}", listed.stderr);

    let bogus = workspace("bogus = 1").run("check");
    assert!(
        bogus.status == 2 && bogus.stderr.contains("Cargo.toml:5:1: unknown setting `bogus`"),
        "{}",
        bogus.stderr
    );
}

#[test]
fn an_unpublished_package_may_drop_files() {
    let folder = Folder::new();
    folder.skill("skills/notes").write("build.rs", BUILD_SCRIPT).write("RULES.md", "Go.");
    let rest = "exclude = ['RULES.md']\n[package.metadata.skills]\nshared = ['RULES.md']\n";
    assert_eq!(folder.package(".", "app", rest).check(""), "0 warning:not-packaged");
    assert_eq!(folder.package(".", "app", &format!("publish = false\n{rest}")).check(""), "0");
}

#[test]
fn init_takes_a_folder_in_the_package() {
    let folder = Folder::new();
    folder.package(".", "app", "");
    assert_eq!(
        (
            folder.run("init --dir agent/skills").status,
            folder.run("init --dir agent/skills").status
        ),
        (0, 0)
    );
    assert_eq!(
        folder
            .read("Cargo.toml")
            .matches("[package.metadata.skills]\ndirs = [\"agent/skills\"]\n")
            .count(),
        1
    );
    assert_eq!(folder.skill("agent/skills/notes").check(""), "0");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn init_sees_through_a_link_above_the_folder() {
    let init = |dir: &str| {
        let folder = Folder::new();
        folder.package("real/app", "app", "");
        portable::symlink("real", folder.path("link")).unwrap();
        let mut command = folder.command("init --dir");
        command.arg(folder.path(dir)).current_dir(folder.path("real/app"));
        assert_eq!(crate::support::Run::of(&mut command).status, 0);
        (folder.read("real/app/Cargo.toml"), folder.path("real/app/skills").read_link().ok())
    };
    let (manifest, link) = init("link/app/agent");
    assert!(manifest.contains("dirs = [\"agent\"]"), "{manifest}");
    assert_eq!(link, None);
    assert_eq!(init("link/common").1, Some("../common".into()));
}

#[test]
fn a_decomposed_name_is_left_out_like_a_composed_one() {
    let composed = "caf\u{e9}.txt";
    let decomposed = "cafe\u{301}.txt";
    for (name, ignored, excluded, included, ships) in [
        (decomposed, "other", "other", "other", true),
        (decomposed, composed, "other", "other", false),
        (decomposed, "cafe*", "other", "other", false),
        (decomposed, "other", composed, "other", false),
        (composed, "other", decomposed, "other", false),
        (decomposed, "*.txt", "other", composed, true),
    ] {
        let folder = Folder::new();
        let settings = format!(
            "[package.metadata.skills]\nexclude = ['{excluded}']\ninclude = ['{included}']\n"
        );
        folder.package(".", "app", &settings).skill("skills/notes").write(".gitignore", ignored);
        folder.write(&format!("skills/notes/{name}"), "Private.");
        assert_eq!(folder.run("pack --as plugin --out out").status, 0);
        let copies = folder.tree().into_values().filter(|bytes| bytes == b"Private.").count();
        assert_eq!(copies, 1 + usize::from(ships), "{ignored} {excluded} {included}");
    }
}

#[test]
fn init_keeps_the_comments_in_dirs() {
    let folder = Folder::new();
    let settings = "[package.metadata.skills]\ndirs = [\n  # Ours.\n  'a', # First.\n] # Last.\n";
    assert_eq!(folder.package(".", "app", settings).skill("a/notes").run("init --dir b").status, 0);
    let manifest = folder.read("Cargo.toml");
    let expected = "dirs = [\n  # Ours.\n  'a', # First.\n    \"b\",\n] # Last.\n";
    assert!(manifest.contains(expected), "{manifest}");
    assert_eq!(folder.skill("b/plans").check(""), "0");
}

#[test]
fn init_with_a_second_folder_keeps_the_first() {
    let folder = Folder::new();
    folder.package(".", "app", "");
    assert_eq!(folder.skill("skills/notes").run("init --dir more").status, 0);
    assert!(folder.read("Cargo.toml").contains("dirs = [\"skills\", \"more\"]"));
}

#[test]
fn descriptions_are_alike_from_four_words_in_five() {
    let long = "one two three four five six seven eight nine ten red green blue cyan pink";
    for (mail, drive, expected) in [
        ("a b c d e f g h i", "a b c d e f g h z", "0 warning:similar-description"),
        ("a b c d e f g h", "a b c d e f g z", "0"),
        (&*format!("rare rare {long}"), "rare k l m n o p q r s t", "0"),
        (&format!("Mail {long}"), &format!("Drive {long}"), "0"),
        ("把会议记录整理成行动项目", "把会议记录整理成行动项", "0 warning:similar-description"),
    ] {
        let folder = Folder::new();
        for (name, description) in [("mail", mail), ("drive", drive)] {
            folder.write(
                &format!("{name}/SKILL.md"),
                format!("---\nname: {name}\ndescription: {description}\n---\nGo.\n"),
            );
        }
        assert_eq!(
            folder.check(". -A vague-description -W similar-description"),
            expected,
            "{mail}"
        );
    }
}

#[test]
fn a_glob_in_dirs_must_match() {
    let folder = Folder::new();
    let settings = "[package.metadata.skills]\ndirs = ['builtins/*.md']\nexclude = ['README.md']\n";
    folder
        .package(".", "app", settings)
        .write("build.rs", BUILD_SCRIPT.replace("skills", "builtins"));
    folder.write("builtins/README.md", "Our skills.\n");
    assert_eq!(folder.check(""), "1 error:unreadable");
    folder.write("builtins/web_search.md", skill_md("search", "", "Go.\n"));
    for path in ["", "builtins", "builtins/web_search.md"] {
        assert_eq!(folder.check(path), "0", "{path}");
    }
    assert_eq!(folder.run("list --format json").json()["skills"][0]["name"], "search");
    folder.run("new maps");
    assert_eq!(folder.run("list --format json").json()["skills"][1], json!(null));
    assert_eq!(folder.check(""), "0");
}
