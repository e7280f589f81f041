//! Agents, scopes, and what the author of a tool can choose.

use std::collections::BTreeSet;

use skills_runtime::Client;

use crate::tool::Machine;

fn has_notes(machine: &Machine, dir: &str) -> bool {
    machine.path(dir).join("notes/SKILL.md").exists()
}

#[test]
fn what_people_type_works() {
    let names: BTreeSet<_> = Client::all().map(Client::name).collect();
    assert_eq!(names.len(), Client::all().count());
    for (flags, dir) in [
        ("-g --agent claude", "home/.claude/skills"),
        ("--global --agent pi", "home/.agents/skills"),
        ("--agent Gemini", "project/.agents/skills"),
        ("-g --agent copilot", "home/moved/skills"),
        ("-g --agent antigravity", "home/.gemini/config/skills"),
        ("--agent roo", "project/.roo/skills"),
    ] {
        let machine = Machine::with(&[]);
        let moved = machine.path("home/moved").display().to_string();
        let run =
            machine.run_with(&[("COPILOT_HOME", &moved)], &format!("2 skills install {flags}"));
        assert_eq!(run.status, 0);
        assert!(has_notes(&machine, dir), "{flags}");
    }
    let machine = Machine::with(&["home/.openclaw"]);
    let typo = machine.run("2 skills install --agent curser");
    assert!(typo.status == 2 && typo.err.contains("the nearest are `cursor`, "), "{}", typo.err);
    assert_eq!(machine.run("2 skills install -g --scope project").status, 2);
    assert_eq!(machine.run("2 skills install -g --agent eve").status, 2);
    machine.run("2 skills install");
    assert_eq!(machine.names("project"), ".agents .git src");
}

#[test]
fn no_command_hides_the_other_scope() {
    let machine = Machine::with(&["home/.claude"]);
    machine.run_as("user-scope", "2 skills install");
    assert_eq!(
        machine.run("2 skills status").out,
        "project/.claude/skills (claude-code)\n  notes: not installed\n\
         home/.claude/skills (claude-code)\n  notes: up to date\n"
    );
    let run = machine.run("2 skills uninstall");
    assert_eq!(
        run.out + &run.err,
        "note: home/.claude/skills still has `notes`; run this with `--scope user` to reach that\n"
    );
    assert!(has_notes(&machine, "home/.claude/skills"));
    machine.run("2 skills uninstall -g");
    assert!(machine.run("2 skills uninstall").out.ends_with("  nothing is installed\n"));
}

#[test]
fn update_reaches_both_scopes_and_installs_nowhere_else() {
    let machine = Machine::with(&["home/.claude"]);
    assert_eq!(machine.run("2 skills update").out, "nothing is installed\n");
    machine.run("1 skills install notes --agent codex");
    // Antigravity's older folder.
    machine.run("1 skills install notes --dir ../../home/.gemini/antigravity/skills");
    machine.write("project/.agents/skills/notes/SKILL.md", "mine");
    let run = machine.run("2 skills update");
    assert_eq!(run.status, 1);
    assert!(
        run.out.contains("notes: left alone: edited") && run.out.contains("notes: updated"),
        "{}",
        run.out
    );
    assert_eq!(machine.names("home/.gemini/antigravity/skills"), ".skills-install notes");
    assert!(!machine.path("project/.claude").exists());
    assert_eq!(machine.run("2 skills update --force").status, 0);
    machine.run("2 skills uninstall -g --agent antigravity");
    assert!(!has_notes(&machine, "home/.gemini/antigravity/skills"));
}

#[test]
fn the_author_chooses_what_is_offered() {
    let machine = Machine::with(&["home/.codex"]);
    assert!(!machine.run_as("notes-only", "1 skills list").out.contains("deploy"));
    for call in ["get deploy", "install deploy"] {
        assert_eq!(machine.run_as("notes-only", &format!("1 skills {call}")).status, 2);
    }
    machine.run_as("notes-only", "1 skills install");
    assert_eq!(machine.names("project/.agents/skills"), ".skills-install notes rules");
    assert!(machine.run_as("typo", "2 refresh").err.contains("`nots`"));
    assert!(has_notes(&machine, "project/.agents/skills"));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn an_agent_that_was_not_named_loses_nothing_in_silence() {
    let machine =
        Machine::with(&["home/.codex", "home/.claude", "home/.roo", "project/.claude/skills"]);
    machine.run("2 skills install --agent cursor roo");
    portable::symlink("../../.agents/skills/notes", machine.path("project/.claude/skills/notes"))
        .unwrap();
    for flags in [" --dry-run", ""] {
        let run = machine.run(&format!("2 skills uninstall --agent cursor{flags}"));
        assert!(run.err.contains("lose it too: claude-code, codex\n"), "{}", run.err);
        assert!(run.err.contains("if you use them: gemini-cli, "), "{}", run.err);
    }
    assert_eq!(machine.run("2 skills uninstall --agent roo").err, "");
}

#[test]
fn a_skill_stays_while_another_agent_that_it_was_installed_for_reads_it() {
    let machine = Machine::with(&[]);
    machine.run("1 skills install notes --agent cursor");
    machine.run("1 skills install notes --agent codex");
    for _ in 0..2 {
        let run = machine.run("1 skills uninstall --agent cursor");
        assert_eq!(run.status, 0);
        assert!(
            run.out.contains("notes: kept, since it is installed here for codex too"),
            "{}",
            run.out
        );
    }
    machine.run("3 refresh");
    machine.run("3 skills uninstall --agent cursor");
    assert_eq!(machine.names("project/.agents/skills"), ".skills-install notes style");
    machine.run("3 skills uninstall --agent codex");
    assert_eq!(machine.names("project/.agents/skills"), "");
}

#[test]
fn update_replaces_what_status_calls_outdated() {
    for author in ["earlier", "claims-all"] {
        let machine = Machine::with(&["home/.codex"]);
        for file in ["SKILL.md", ".tool"] {
            machine.write(&format!("project/.agents/skills/notes/{file}"), "old");
        }
        let run = |call| machine.run_as(author, call).out;
        assert!(run("1 skills status").contains("notes: outdated"));
        assert!(run("1 skills update").ends_with("  notes: updated\n  rules: installed\n"));
        assert!(run("1 skills status").contains("notes: up to date\n"));
    }
}

#[test]
fn the_old_installers_copies_go_whatever_their_name_or_folder() {
    let machine = Machine::with(&[]);
    let stale = ["home/.codex/skills/notes", "home/.agents/skills/tool-notes"];
    for folder in stale {
        for file in ["SKILL.md", "references/guide.md", ".tool", "mine.md"] {
            machine.write(&format!("{folder}/{file}"), "old");
        }
    }
    machine.write("home/.codex/skills/theirs/SKILL.md", "theirs");
    let run = |call| machine.run_as("earlier", call).out;
    assert_eq!(run("2 skills status").matches("a copy from an earlier version").count(), 2);
    assert_eq!(
        machine.run_as("earlier", "2 skills install").err.matches("`--scope user`").count(),
        2
    );
    run("2 skills install -g --dry-run");
    machine.run_as("claims-all", "2 skills uninstall -g");
    assert!(has_notes(&machine, "home/.codex/skills"));

    run("2 skills install -g --agent codex");
    assert!(has_notes(&machine, "home/.agents/skills"));
    assert_eq!(stale.map(|folder| machine.names(folder)), [".tool mine.md"; 2]);
    assert!(
        machine
            .names("home/.agents/skills/.skills-install/removed/tool-notes")
            .starts_with("SKILL.md.")
    );
    let saved = machine.names("home/.codex/skills/.skills-install/removed/notes/references");
    assert!(saved.starts_with("guide.md."), "{saved}");
    let copy =
        machine.path("home/.codex/skills/.skills-install/removed/notes/references").join(saved);
    assert_eq!(portable::mode(&copy) & 0o077, 0);
    assert_eq!(machine.read("home/.codex/skills/theirs/SKILL.md").unwrap(), "theirs");
    assert_eq!(run("2 skills install -g"), "home/.agents/skills (codex)\n  notes: unchanged\n");
}

#[test]
fn a_projects_own_skills_folder_is_never_searched() {
    let machine = Machine::with(&["home/.openclaw"]);
    for file in ["SKILL.md", ".tool"] {
        machine.write(&format!("project/skills/notes/{file}"), "mine");
    }
    for call in ["2 skills install", "2 skills uninstall"] {
        machine.run_as("earlier", call);
        assert_eq!(machine.read("project/skills/notes/SKILL.md").unwrap(), "mine");
    }
}

#[test]
fn a_copy_in_another_agents_folder_is_named() {
    let machine = Machine::with(&[]);
    machine.run("2 skills install -g --agent codex");
    let run = machine.run("2 skills uninstall --agent cursor");
    assert!(
        run.out.is_empty() && run.err.contains("`--scope user` and no `--agent`"),
        "{}",
        run.err
    );
    assert!(has_notes(&machine, "home/.agents/skills"));
}

#[test]
fn the_hosts_flags_move_nothing_unasked() {
    use clap::{Arg, Args, Command, FromArgMatches};
    use skills_clap::SkillsCommand;

    let host = Command::new("host")
        .arg(Arg::new("global").long("global").global(true))
        .arg(Arg::new("scope").long("scope").global(true).default_value("project"))
        .subcommand(SkillsCommand::augment_args(Command::new("skills")));
    for (line, scope) in
        [("host --global a.toml skills install", "None"), ("host skills install -g", "Some(User)")]
    {
        let matches = host.clone().get_matches_from(line.split(' '));
        let command = SkillsCommand::from_arg_matches(matches.subcommand().unwrap().1).unwrap();
        assert!(format!("{command:?}").contains(&format!("scope: {scope}")), "{command:?}");
    }
}

#[test]
fn the_hosts_flags_force_and_widen_nothing_unasked() {
    use clap::builder::FalseyValueParser;
    use clap::{Arg, Args, Command, FromArgMatches};
    use skills_clap::SkillsCommand;

    let parse = |flag: Arg, line: &str| {
        let skills = SkillsCommand::augment_args(Command::new("skills"));
        let host = Command::new("host").arg(flag.global(true)).subcommand(skills);
        let matches = host.get_matches_from(line.split(' '));
        SkillsCommand::from_arg_matches(matches.subcommand().unwrap().1)
    };
    let force = || Arg::new("force").long("force");
    for (flag, rest, is_forced) in [
        (force().default_value("auto"), "", false),
        (force(), " --force never", false),
        (force().num_args(0..=1), " --force", true),
        (force().value_parser(FalseyValueParser::new()), " --force f", false),
        (force().value_parser(FalseyValueParser::new()), " --force yes", true),
        (force().action(clap::ArgAction::Count), " --force", true),
    ] {
        let command = parse(flag, &format!("host skills install{rest}")).unwrap();
        assert!(format!("{command:?}").contains(&format!("force: {is_forced}")), "{rest}");
    }
    let agent = || Arg::new("agent").long("agent");
    assert!(parse(agent(), "host skills uninstall --agent claude").is_ok());
    let error = parse(agent(), "host skills uninstall --agent cluade").unwrap_err();
    assert!(error.to_string().contains("cluade"));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn an_old_copy_is_never_saved_through_a_link() {
    let machine = Machine::with(&["elsewhere", "home/.agents/skills/.skills-install"]);
    for file in ["SKILL.md", ".tool"] {
        machine.write(&format!("home/.agents/skills/tool-notes/{file}"), "old");
    }
    let saved = machine.path("home/.agents/skills/.skills-install/removed");
    portable::symlink(machine.path("elsewhere"), saved).unwrap();
    assert_eq!(machine.run_as("earlier", "2 skills install -g --agent codex").status, 2);
    assert_eq!(machine.names("elsewhere"), "");
    assert_eq!(machine.read("home/.agents/skills/tool-notes/SKILL.md").unwrap(), "old");
}
