//! What the subcommand and `refresh` must keep: sources, the user's copies, and required skills.

use std::fs;

use crate::tool::Machine;

const SKILLS: &str = "project/.agents/skills";

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn the_source_is_never_written_or_removed() {
    // Any checkout of this package.
    let machine = Machine::with(&["home/.codex", "project/tests/fixtures", "project/.agents"]);
    let source = "project/tests/fixtures/first";
    machine.run("1 skills install");
    fs::write(machine.path("project/Cargo.toml"), "[package]\nname = 'skills-clap' # ours\n")
        .unwrap();
    fs::rename(machine.path(SKILLS), machine.path(source)).unwrap();
    portable::symlink("../tests/fixtures/first", machine.path(SKILLS)).unwrap();
    let edited = format!("{source}/rules/SKILL.md");
    fs::write(machine.path(&edited), "being written").unwrap();

    for call in ["1 skills install --force", "1 skills uninstall", "1 skills uninstall --force"] {
        let run = machine.run(call);
        assert!(
            run.status == 1 && run.out.contains("the source of the tool's skills"),
            "{}",
            run.out
        );
        assert_eq!(machine.names(source), ".skills-install deploy notes rules");
        assert_eq!(machine.read(&edited).unwrap(), "being written");
    }
}

#[test]
fn a_copy_that_the_user_made_is_named_and_stays() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("2 skills install");
    fs::remove_dir_all(machine.path(SKILLS).join(".skills-install")).unwrap();
    let run = machine.run("2 skills install");
    assert!(run.status == 0 && run.out.contains("this copy is your own"), "{}", run.out);
    machine.run("2 skills uninstall --force");
    machine.run("2 skills uninstall notes --force");
    assert_eq!(machine.names(&format!("{SKILLS}/notes")), "SKILL.md references");
}

#[test]
fn a_required_skill_goes_only_with_its_user_or_by_force() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("1 skills install notes");
    let run = machine.run("1 skills uninstall rules");
    assert!(
        run.status == 1 && run.out.contains("rules: left alone: required by notes"),
        "{}",
        run.out
    );
    assert!(
        machine.run("1 skills uninstall rules --force").err.contains("`notes` requires `rules`")
    );
    machine.run("1 skills install notes");
    assert_eq!(machine.run("1 skills uninstall rules notes").status, 0);
    assert_eq!(machine.names(SKILLS), "");
}

#[test]
fn force_does_not_reach_a_skill_that_is_only_required() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("1 skills install");
    let rules = format!("{SKILLS}/rules/SKILL.md");
    fs::write(machine.path(&rules), "mine").unwrap();
    assert_eq!(machine.run("1 skills install notes --force").status, 1);
    assert_eq!(machine.read(&rules).unwrap(), "mine");
}

#[test]
fn refresh_follows_new_requirements_and_renames_and_adds_nothing_else() {
    for (chosen, expected) in
        [("", "notes release style"), (" notes", "notes style"), (" rules", "")]
    {
        let machine = Machine::with(&["home/.codex"]);
        machine.run(&format!("1 skills install{chosen}"));
        machine.run("3 refresh");
        assert_eq!(machine.names(SKILLS).trim_start_matches(".skills-install "), expected);
        assert_eq!((&*machine.run("3 refresh").err, &*machine.run("1 refresh").err), ("", ""));
    }
}

#[test]
fn refresh_keeps_a_renamed_skill_whose_new_name_the_user_has_taken() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("1 skills install");
    let taken = machine.path(SKILLS).join("release");
    fs::create_dir(&taken).unwrap();
    fs::write(taken.join("SKILL.md"), "mine").unwrap();
    machine.run("3 refresh");
    assert_eq!(machine.names(SKILLS), ".skills-install deploy notes release style");
    assert_eq!(fs::read_to_string(taken.join("SKILL.md")).unwrap(), "mine");
}

#[test]
fn refresh_keeps_an_edited_skill_and_what_that_requires() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("1 skills install");
    for name in ["notes", "deploy"] {
        fs::write(machine.path(SKILLS).join(name).join("SKILL.md"), "mine").unwrap();
    }
    assert_eq!(machine.run("3 refresh").err, "");
    assert_eq!(machine.names(SKILLS), ".skills-install deploy notes rules");
}

#[test]
fn refresh_installs_nothing_that_the_user_removed() {
    let uninstall: fn(&Machine) =
        |machine| drop(machine.run("3 skills uninstall style release --force"));
    let delete: fn(&Machine) = |machine| {
        for name in ["style", "release"] {
            fs::remove_dir_all(machine.path(SKILLS).join(name)).unwrap();
        }
    };
    for (remove, call) in
        [(uninstall, "3 refresh"), (delete, "3 refresh"), (uninstall, "3 skills update")]
    {
        let machine = Machine::with(&["home/.codex"]);
        machine.run("1 skills install");
        machine.run("3 skills install style release");
        remove(&machine);
        machine.run("1 skills install deploy");
        machine.run(call);
        assert_eq!(machine.names(SKILLS), ".skills-install deploy notes", "{call}");
        assert!(machine.read(&format!("{SKILLS}/notes/SKILL.md")).unwrap().contains("../style"));
    }
}

#[test]
fn a_renamed_skill_stays_if_install_would_skip_its_successor() {
    for call in ["3 refresh", "3 skills update", "3 skills install --agent gemini"] {
        let machine = Machine::with(&["home/.codex"]);
        machine.run("1 skills install deploy --agent gemini");
        assert_eq!(machine.run(call).status, 0);
        let names = machine.names(SKILLS);
        assert!(names.contains("deploy") && !names.contains("release"), "{call}: {names}");
        machine.run("3 skills install release --agent codex");
        assert!(!machine.names(SKILLS).contains("deploy"));
        let run = machine.run("3 skills uninstall release --agent codex");
        assert!(run.out.contains("for gemini-cli too"), "{}", run.out);
    }
    let run = Machine::with(&[]).run("3 skills install deploy");
    assert_eq!(run.err, "error: the skill `deploy` is now called `release`\n");
}

#[test]
fn a_retired_skill_without_a_declared_successor_just_goes() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("1 skills install deploy rules");
    machine.run("2 refresh");
    assert_eq!(machine.names(SKILLS), "");
}

#[test]
fn two_binaries_of_a_package_keep_each_others_skills() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run_as("client", "1 skills install --agents-md");
    for call in ["3 skills install", "3 refresh", "3 skills update", "3 skills uninstall"] {
        let run = machine.run_as("server", call);
        assert!(run.status == 0 && !run.out.contains("notes"), "{call}: {}", run.out);
        assert!(machine.names(SKILLS).ends_with("notes rules"), "{call}");
        assert!(machine.read("project/AGENTS.md").unwrap().contains("`notes`"));
    }
    // A skill that two binaries ship is retired by the last to drop it.
    machine.run_as("twin", "1 skills install");
    machine.run_as("client", "2 refresh");
    assert_eq!(machine.names(SKILLS), ".skills-install notes rules");
    machine.run_as("twin", "2 refresh");
    assert_eq!(machine.names(SKILLS), ".skills-install notes");
}

#[test]
fn a_record_without_the_binary_is_the_packages() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("1 skills install");
    machine.run_as("client", "2 refresh");
    assert_eq!(machine.names(SKILLS), ".skills-install notes");
    assert!(
        machine.read(&format!("{SKILLS}/.skills-install/notes.json")).unwrap().contains("client")
    );
}

#[test]
fn any_binary_uninstalls_a_skill_by_name_but_not_the_users_own() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run_as("client", "2 skills install");
    machine.run_as("server", "3 skills install");
    assert!(machine.run_as("server", "3 skills uninstall notes").out.ends_with("notes: removed\n"));
    machine.write(&format!("{SKILLS}/notes/SKILL.md"), "mine");
    assert_eq!(machine.run_as("client", "2 skills uninstall notes").status, 1);
}

#[test]
fn refresh_skips_a_skill_for_users_only_if_no_record_says_who_reads_the_folder() {
    let machine = Machine::with(&["home/.claude"]);
    machine.run("1 skills install deploy --dir ../.agents/skills");
    machine.run("3 refresh");
    assert_eq!(machine.names(SKILLS), ".skills-install deploy");
}
