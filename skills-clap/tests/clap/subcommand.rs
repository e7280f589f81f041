//! The `skills` subcommand and `refresh`, as a user meets them.

use std::fs;

use clap::{CommandFactory, Parser, Subcommand};
use serde_json::{Value, json};
use skills_clap::SkillsCommand;

use crate::tool::Machine;

const GUIDE: &str = "project/.agents/skills/notes/references/guide.md";

#[test]
fn two_versions_never_lose_a_users_file() {
    let machine = Machine::with(&[]);
    let mut story = String::new();
    let mut run = |call: &str| {
        let run = machine.run(call);
        story += &format!("$ {call}\n{}{}[{}]\n\n", run.out, run.err, run.status);
    };
    run("1 skills install deploy notes");
    let mine =
        ["notes/mine.md", "deploy/SKILL.md"].map(|path| format!("project/.agents/skills/{path}"));
    for path in [GUIDE, &mine[0], &mine[1]] {
        fs::write(machine.path(path), "mine").unwrap();
    }
    run("2 skills status");
    run("2 skills install --dry-run");
    run("2 skills install");
    assert_eq!(machine.read(GUIDE).unwrap(), "mine");
    run("2 skills install --force");
    run("1 skills install");
    run("1 skills install notes --force");
    run("2 skills uninstall");
    assert_eq!(mine.map(|path| machine.read(&path).unwrap()), ["mine", "mine"]);
    assert_eq!(machine.read(GUIDE), None);
    insta::assert_snapshot!(story);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn each_folder_of_the_detected_agents_is_used_once() {
    let machine = Machine::with(&["home/.codex", "home/.cursor", "elsewhere", "config/opencode"]);
    let claude = machine.path("elsewhere").display().to_string();
    let config = machine.path("config").display().to_string();
    let variables = [("CLAUDE_CONFIG_DIR", &*claude), ("XDG_CONFIG_HOME", &*config)];
    let folders = |call| {
        let out = machine.run_with(&variables, call).out;
        out.lines().filter(|line| !line.starts_with(' ')).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(
        folders("2 skills install"),
        "project/.claude/skills (claude-code); project/.agents/skills (codex, cursor, opencode)"
    );
    assert_eq!(
        folders("2 skills install --scope user"),
        "elsewhere/skills (claude-code); home/.agents/skills (codex); home/.cursor/skills (cursor); \
         config/opencode/skills (opencode)"
    );
    assert_eq!(folders("2 skills install --agent kiro-cli"), "project/.kiro/skills (kiro-cli)");
    assert!(folders("2 skills uninstall").ends_with("; project/.kiro/skills"));

    portable::symlink(".agents", machine.path("project/.windsurf")).unwrap();
    assert_eq!(
        folders("2 skills status --agent windsurf amp"),
        "project/.windsurf/skills (windsurf, amp)"
    );
}

#[test]
fn a_skill_for_users_only_reaches_no_model_unless_it_is_named() {
    let machine = Machine::with(&[]);
    assert_eq!(machine.run("1 skills install --agent claude-code codex").err, "");
    let policy = machine.read("project/.agents/skills/deploy/agents/openai.yaml").unwrap();
    assert_eq!(policy, "policy:\n  allow_implicit_invocation: false\n");

    // Gemini CLI reads the same folder as Codex.
    for (home, agent) in [("home", "gemini-cli"), ("home/.gemini", "codex")] {
        let machine = Machine::with(&[home]);
        let run = machine.run(&format!("1 skills install --agent {agent}"));
        assert!(run.status == 0 && run.out.contains("deploy: skipped"), "{}", run.out);
        assert_eq!(machine.names("project/.agents/skills"), ".skills-install notes rules");
        let named = machine.run(&format!("1 skills install deploy --agent {agent}"));
        assert!(
            named.out.contains("deploy: installed")
                && named.err.contains("gemini-cli will offer it")
        );
    }
}

#[test]
fn json_and_exit_statuses() {
    let machine = Machine::with(&["project/src/out/rules"]);
    let run = machine.run("1 skills install notes --dir out --format json");
    let skills = json!([
        {"name": "notes", "result": "installed", "message": "installed"},
        {"name": "rules", "result": "refused", "message": "left alone: not installed by this tool"},
    ]);
    let expected = json!({"version": 1, "dry_run": false, "folders": [{"dir": "out", "agents": [], "skills": skills}]});
    assert_eq!((run.status, serde_json::from_str::<Value>(&run.out).unwrap()), (1, expected));

    assert_eq!(machine.run("1 skills uninstall --dir out --force").out, "out\n  notes: removed\n");
    let run = machine.run("1 skills install notes nope --dir out");
    assert_eq!((run.status, &*run.out), (2, ""));
    assert_eq!(run.err, "error: there is no skill `nope`; the skills are: deploy, notes, rules\n");
}

#[test]
fn list_and_get_read_the_binary() {
    let machine = Machine::with(&[]);
    assert_eq!(machine.run("2 skills get").out, include_str!("../fixtures/second/notes/SKILL.md"));
    assert_eq!(machine.run("1 skills get notes ./references/guide.md").out, "Be brief.\n");
    assert!(machine.run("1 skills get notes ../rules/SKILL.md").out.ends_with("Write plainly.\n"));
    assert!(machine.run("1 skills get notes x").err.ends_with("SKILL.md, references/guide.md\n"));
    assert_eq!(machine.run("1 skills get").status, 2);
    assert!(
        machine.run("1 skills list").out.starts_with("deploy (only when the user asks): Deploys")
    );
    let listed: Value =
        serde_json::from_str(&machine.run("1 skills list --format json").out).unwrap();
    assert_eq!(listed["skills"][1]["requires"], json!(["rules"]));
}

#[test]
fn refresh_says_what_it_updated_and_never_fails() {
    let machine = Machine::with(&[]);
    assert_eq!(machine.run("2 refresh").err, "");
    machine.run("1 skills install");
    machine.run("1 skills install --agent cursor --scope user");
    fs::write(machine.path("home/.cursor/skills/.skills-install/notes.json"), "{").unwrap();
    let run = machine.run("2 refresh");
    assert_eq!((run.status, &*run.out), (0, ""));
    assert!(
        run.err.starts_with("tool: could not update the skill `notes` in home/.cursor/skills: ")
    );
    assert!(
        run.err.contains("tool: updated the skill `notes` in project/.agents/skills to 2.0.0\n")
    );
    assert_eq!(machine.read(GUIDE).unwrap(), "Be very brief.\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_old_version_can_follow_an_update_that_was_killed_or_filled_the_disk() {
    // A limit on file size fails the write of `form.md`, and its signal kills unless it is ignored.
    for (limit, status) in [("trap '' XFSZ; ulimit -f 2;", 2), ("ulimit -c 0; ulimit -f 2;", -1)] {
        let machine = Machine::with(&[]);
        machine.run("1 skills install");
        assert_eq!(machine.run_after(limit, "2 skills install notes").status, status);
        assert_eq!(machine.read(GUIDE).unwrap(), "Be brief.\n");
        assert_eq!(machine.run("1 skills install").status, 0);
        assert_eq!(machine.path(GUIDE).parent().unwrap().read_dir().unwrap().count(), 1);
        assert_eq!(machine.names("project/.agents/skills/notes"), "SKILL.md references");
    }
}

#[test]
fn the_host_may_have_global_flags_of_the_same_names() {
    #[derive(Parser)]
    struct Host {
        #[arg(long = "format", global = true)]
        output: Option<String>,
        #[arg(long = "dry-run", global = true)]
        simulate: bool,
        #[arg(long = "force-reindex", global = true)]
        force: bool,
        #[arg(long, global = true, default_value = ".")]
        dir: String,
        #[command(subcommand)]
        command: Command,
    }
    #[derive(Subcommand)]
    enum Command {
        Skills(SkillsCommand),
    }
    Host::command().debug_assert();
    let parse = |line: &str| {
        let Command::Skills(command) = Host::try_parse_from(line.split(' '))?.command;
        Ok::<_, clap::Error>(format!("{command:?}"))
    };
    let parsed = parse("host --dry-run --force-reindex skills install --format json").unwrap();
    assert!(parsed.contains("dir: None, force: false, dry_run: true, json: true"), "{parsed}");
    assert!(
        parse("host skills uninstall --dir out").unwrap_err().to_string().contains("--skills-dir")
    );
    assert!(
        parse("host skills uninstall --skills-dir out").unwrap().contains("dir: Some(\"out\")")
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn one_agents_folder_or_skill_may_be_a_link_to_anothers() {
    let link =
        |machine: &Machine, target, path| portable::symlink(target, machine.path(path)).unwrap();
    let machine = Machine::with(&["home/.claude", "home/.codex", "project/.claude"]);
    link(&machine, "../.agents/skills", "project/.claude/skills");
    assert_eq!(
        machine.run("2 skills install").out,
        "project/.agents/skills (claude-code, codex)\n  notes: installed\n"
    );

    let machine = Machine::with(&["home/.claude", "home/.codex", "project/.claude/skills"]);
    machine.run("1 skills install --agent codex");
    link(&machine, "../../.agents/skills/notes", "project/.claude/skills/notes");
    assert_eq!(machine.run("2 skills install").status, 0);
    assert_eq!(
        machine.read("project/.claude/skills/notes/references/guide.md").unwrap(),
        "Be very brief.\n"
    );
}

#[test]
fn a_forced_uninstall_keeps_added_files_and_needs_a_sound_record() {
    let machine = Machine::with(&[]);
    machine.run("1 skills install");
    let mine = "project/.agents/skills/rules/mine.md";
    fs::write(machine.path(mine), "mine").unwrap();
    fs::write(machine.path("project/.agents/skills/.skills-install/notes.json"), "<<<<<<<")
        .unwrap();
    assert_eq!(machine.run("2 skills uninstall notes --force").status, 2);
    assert_eq!(machine.run("1 skills install --force").status, 0);
    assert_eq!(machine.run("2 skills uninstall --force").status, 0);
    assert_eq!((machine.read(mine), machine.read(GUIDE)), (Some("mine".into()), None));
}
