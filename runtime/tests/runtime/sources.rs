//! Real builds that follow their sources, or have no cargo.

use std::fs;
use std::process::Command;

use crate::scratch::{Project, manifest, target_dir};
use crate::support::skill_md;

/// Edits its own skills while it runs, and prints what the registry has after each edit.
const EDITS: &str = r#"
    static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();
    fn main() {
        let registry = skills_runtime::Registry::live(&SKILLS);
        let skill = |name, body| format!("---\nname: {name}\ndescription: Turns notes into action items.\n---\n{body}");
        let show = || {
            std::thread::sleep(std::time::Duration::from_millis(400));
            let each = registry.skills().into_iter().map(|skill| format!("{}:{}", skill.body().trim(), skill.resources().len()));
            println!("{} {}", each.collect::<Vec<_>>().join(" "), registry.reload().unwrap().findings().len());
        };
        let write = |path, text: &str| std::fs::write(path, text).unwrap();
        write("skills/notes/SKILL.md", &skill("notes", "{{v}}"));
        write("skills/notes/run.log", "");
        show();
        write("skills/notes/SKILL.md", "Broken.");
        std::fs::create_dir("skills/more").unwrap();
        write("skills/more/SKILL.md", &skill("more", "More."));
        show();
        write("skills/notes/SKILL.md", &skill("notes", "Third."));
        std::fs::remove_dir_all("skills/more").unwrap();
        show();
        write("skills/notes/SKILL.md", &skill("notes", "First."));
    }"#;

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_debug_build_follows_edits_and_a_release_build_has_no_path() {
    let project = Project::new("live");
    let settings = "[package.metadata.skills]\nexclude = ['*.log']\nvars.v = '$CARGO_PKG_NAME'\n";
    let own = manifest("live", "skills-runtime", settings).replace("'compress'", "'fs'");
    project.write("Cargo.toml", &own).write("src/main.rs", EDITS);
    let run = project.succeed("run --quiet");
    assert_eq!(run.stdout, "live:0 0\nMore.:0 live:0 1\nThird.:0 0\n");
    assert_eq!(run.stderr.matches("error[missing-frontmatter]").count(), 1, "{}", run.stderr);

    let has_path = || {
        let binary =
            fs::read(target_dir().join(format!("debug/live{}", std::env::consts::EXE_SUFFIX)));
        String::from_utf8_lossy(&binary.unwrap()).contains("a project ")
    };
    assert!(has_path());
    project.write("Cargo.toml", own + "[profile.dev.package.live]\ndebug-assertions = false\n");
    assert_eq!(project.succeed("run --quiet").stdout, "First.:0 0\n".repeat(3));
    assert!(!has_path());
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn bare_rustc_builds_from_a_folder_of_links() {
    let project = Project::new("linked");
    let messages = project.succeed("build --message-format json").stdout;
    let mut artifacts =
        messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let runtime = artifacts.rfind(|message| message["target"]["name"] == "skills_runtime").unwrap();

    let sandbox = tempfile::tempdir().unwrap();
    project.write("store/1", skill_md("notes", "Linked.\n")).write("store/2/a", "data");
    fs::create_dir_all(sandbox.path().join("skills/notes")).unwrap();
    for (link, target) in [
        ("main.rs", "src/main.rs"),
        ("skills/notes/SKILL.md", "store/1"),
        ("skills/notes/a.txt", "store/2/a"),
    ] {
        portable::symlink(project.path(target), sandbox.path().join(link)).unwrap();
    }
    let mut rustc = Command::new("rustc");
    rustc.args(["main.rs", "--edition", "2021", "-L"]).arg(target_dir().join("debug/deps"));
    rustc.arg(format!("--extern=skills_runtime={}", runtime["filenames"][0].as_str().unwrap()));
    let built = rustc.env_remove("CARGO_MANIFEST_DIR").current_dir(&sandbox).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&built.stderr), "");
    let output = Command::new(sandbox.path().join("main")).output().unwrap().stdout;
    assert!(String::from_utf8(output).unwrap().ends_with("a.txt 4 \"data\"\n"));
}
