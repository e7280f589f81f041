//! `init` and `new`.

use crate::support::{DESCRIPTION, Folder, Run, repository};

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_new_user_gets_from_init_to_a_running_program() {
    let folder = Folder::new();
    folder.package(".", "first-steps", "\n[dependencies] # ours\n");
    let init = folder.run("init");
    let once = folder.tree();
    assert_eq!((init.status, folder.run("init").status), (0, 0));
    assert_eq!(folder.tree(), once, "a second run changes nothing");
    assert!(
        folder.read("Cargo.toml").contains("[dependencies] # ours\nskills-runtime = { path = ")
    );

    let new = Run::of(
        folder.command("new notes --scripts --references --assets --description").arg(DESCRIPTION),
    );
    assert_eq!((new.status, &*folder.check("-W unused-file --profile anthropic")), (0, "0"));
    let embedding = init.stdout.lines().last().unwrap();
    folder.write("src/main.rs", format!("{embedding}\nfn main() {{ print!(\"{{}}\", SKILLS.catalog(skills_runtime::Format::List)); }}"));
    let run = folder.cargo("run --quiet");
    assert_eq!((&*run.stdout, &*run.stderr), (&*format!("  - notes: {DESCRIPTION}"), ""));
}

#[test]
fn init_leaves_the_agent_loop_out_of_a_command_line_tool() {
    let folder = Folder::new();
    folder.package(".", "tool", "").run("init --clap --git https://example.com/skills.git");
    assert!(folder.read("Cargo.toml").contains("skills.git\", default-features = false }\n"));
    let manifest = folder.read("Cargo.toml");
    let entry = "skills-clap = { git = \"https://example.com/skills.git\"";
    assert!(
        manifest.contains(&format!("{entry} }}\n")) && manifest.contains("\nclap = "),
        "{manifest}"
    );
    assert!(
        manifest.ends_with(&format!("[dev-dependencies]\n{entry}, features = [\"check\"] }}\n")),
        "{manifest}"
    );
}

#[test]
fn new_at_the_root_of_a_workspace_takes_the_only_member_with_skills() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[workspace]\nmembers = ['a', 'healthcare']\n");
    for name in ["a", "healthcare"] {
        folder
            .write(&format!("{name}/Cargo.toml"), format!("[package]\nname = '{name}'\n"))
            .write(&format!("{name}/src/lib.rs"), "");
    }
    assert_eq!(folder.skill("healthcare/skills/notes").run("new plans").status, 0);
    assert!(folder.path("healthcare/skills/plans/SKILL.md").exists());
    // Claude Code reserves that name.
    let packed = folder.run("pack -p healthcare --as plugin --out out");
    assert!(packed.stderr.contains("called `healthcare-plugin`"), "{}", packed.stderr);
    assert_eq!(folder.skill("a/skills/other").run("new more").status, 2);
}

#[test]
fn init_takes_another_source_and_leaves_a_build_script_alone() {
    let folder = Folder::new();
    let script = "fn main() { println!(\"cargo:rerun-if-changed=a.c\"); }\n";
    folder.package(".", "app", "").write("build.rs", script);
    folder.write("Cargo.toml", folder.read("Cargo.toml").replace('\n', "\r\n"));
    let before = folder.tree();
    assert!(folder.run("init --path src").status == 2 && folder.tree() == before);

    let run = folder.run("init --git https://example.com/skills.git");
    assert!(
        run.stdout.contains("    println!(\"cargo::rerun-if-changed=skills\");"),
        "{}",
        run.stdout
    );
    assert!(
        folder
            .read("Cargo.toml")
            .ends_with("\r\nskills-runtime = { git = \"https://example.com/skills.git\" }\r\n")
    );
    assert_eq!(folder.read("build.rs"), script);

    folder.package(".", "app", "");
    assert_eq!(Run::of(folder.command("init --path").arg(repository())).status, 0);
    assert!(folder.read("Cargo.toml").ends_with("runtime\" }\n"));
}

#[test]
fn new_refuses_bad_input_and_never_overwrites() {
    let folder = Folder::new();
    folder
        .package(".", "app", "")
        .skill("skills/team/taken")
        .write("skills/folder/notes.txt", "mine");
    let before = folder.tree();
    for (arguments, cause) in [
        ("new My_Skill", "try `my-skill`"),
        ("new ../up", "try `up`"),
        ("new taken", "already exists, in skills/team/taken"),
        ("new folder", "already exists"),
        (&format!("new long --description {}", "x".repeat(1025)), "more than 1024"),
        ("new blank --description=", "no `description`"),
    ] {
        let run = folder.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
    assert_eq!(folder.tree(), before);
}

#[test]
fn any_description_is_kept_and_filler_is_pointed_out() {
    let folder = Folder::new();
    let description = "- Does \"this\": {{name}} #1\\\nand that, when asked.";
    assert_eq!(Run::of(folder.command("new 123 odd --description").arg(description)).status, 0);
    assert_eq!(
        folder.run("list odd --format json").json()["skills"][0]["description"],
        description
    );
    assert_eq!(folder.check("odd"), "0");
    folder.run("new notes plain");
    assert_eq!(folder.check("plain"), "0 warning:placeholder-text");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn new_leaves_no_folder_if_it_cannot_write() {
    let folder = Folder::new();
    let mut shell = folder.program("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" skills new notes team/skills"]);
    let run = Run::of(shell.arg(env!("CARGO_BIN_EXE_cargo-skills")));
    assert_eq!((run.status, folder.path("").read_dir().unwrap().count()), (2, 0), "{}", run.stderr);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn new_can_be_run_again_after_a_kill() {
    let folder = Folder::new();
    let mut shell = folder.skill("skills/other").program("sh");
    shell.args(["-c", "ulimit -c 0; ulimit -f 0; exec \"$0\" new notes skills --scripts"]);
    assert_eq!(shell.arg(env!("CARGO_BIN_EXE_cargo-skills")).status().unwrap().code(), None);
    assert_eq!((folder.run("new notes skills --scripts").status, folder.tree().len()), (0, 3));
    // A later kill leaves all but the `SKILL.md`.
    std::fs::remove_file(folder.path("skills/notes/SKILL.md")).unwrap();
    assert_eq!((folder.run("new notes skills --scripts").status, folder.tree().len()), (0, 3));
}

#[test]
fn init_keeps_each_line_end_and_adds_a_dependency_for_all_targets() {
    let folder = Folder::new();
    let entry = "runtime = { package = \"skills-runtime\", git = \"https://example.com/s.git\"";
    folder.package(
        ".",
        "app",
        &format!(
            "# ours\r\n[target.'cfg(windows)'.dependencies]\n{entry}, features = [\"fs\"] }}\n"
        ),
    );
    let before = format!("\u{feff}{}", folder.read("Cargo.toml"));
    assert_eq!(folder.write("Cargo.toml", &before).run("init").status, 0);
    assert_eq!(folder.read("Cargo.toml"), format!("{before}\n[dependencies]\n{entry} }}\n"));
}

#[test]
fn init_keeps_another_dependency_that_has_the_runtimes_name() {
    let folder = Folder::new();
    let other = "\n[dependencies]\nskills-runtime = { package = 'other', version = '1' }\n";
    folder.package(".", "app", other);
    let before = folder.tree();
    let run = folder.run("init --dir more --git https://example.com/skills.git");
    assert_eq!((run.status, folder.tree()), (2, before), "{}", run.stderr);
}
