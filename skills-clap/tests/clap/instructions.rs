//! `--agents-md`.

use std::fs;

use crate::tool::Machine;

const AGENTS_MD: &str = "project/AGENTS.md";

#[test]
fn each_agents_file_gets_one_block_and_is_left_as_it_was() {
    let machine = Machine::with(&["home/.claude", "home/.codex", "home/.gemini"]);
    let own = b"\xef\xbb\xbf# Caf\xe9\r\nNo last line end";
    machine.write(AGENTS_MD, own);
    machine.write("project/GEMINI.md", "");
    machine.write("project/CLAUDE.md", "Mine.\n");
    let dry = machine.run("1 skills install --agents-md --dry-run");
    assert_eq!(dry.out.matches("block: installed").count(), 3);
    assert_eq!(machine.names("project"), ".git AGENTS.md CLAUDE.md GEMINI.md src");

    machine.run("1 skills install --agents-md");
    let once = fs::read(machine.path(AGENTS_MD)).unwrap();
    assert!(once.starts_with(own));
    let claude_md = machine.read("project/CLAUDE.md").unwrap();
    assert!(
        claude_md.contains("- `notes`\n- `rules`\n") && !claude_md.contains("deploy"),
        "{claude_md}"
    );
    assert_eq!(
        machine.run("1 skills install --agents-md").out.matches("block: unchanged").count(),
        3
    );
    assert_eq!(fs::read(machine.path(AGENTS_MD)).unwrap(), once);

    machine.run("1 skills uninstall --agent claude");
    assert_eq!(
        (machine.read("project/CLAUDE.md"), fs::read(machine.path(AGENTS_MD)).unwrap()),
        (Some("Mine.\n".into()), once)
    );
    machine.run("1 skills uninstall");
    assert_eq!(fs::read(machine.path(AGENTS_MD)).unwrap(), own);
    assert_eq!(machine.read("project/GEMINI.md").unwrap(), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn two_tools_share_a_file_and_a_link_stays_a_link() {
    let machine = Machine::with(&["home/.claude", "home/.codex"]);
    portable::symlink("AGENTS.md", machine.path("project/CLAUDE.md")).unwrap();
    machine.run("2 skills install --agents-md");
    machine.run_as("other-tool", "3 skills install extra --agents-md");
    assert_eq!(machine.read(AGENTS_MD).unwrap().matches("skills:begin").count(), 2);
    machine.run("2 skills uninstall");
    assert!(machine.read(AGENTS_MD).unwrap().starts_with("<!-- skills:begin other "));
    machine.run_as("other-tool", "3 skills uninstall");
    assert!(machine.path("project/CLAUDE.md").is_symlink() && machine.read(AGENTS_MD).is_none());
}

#[test]
fn a_block_follows_a_refresh_unless_the_user_edited_it() {
    let machine = Machine::with(&["home/.codex"]);
    let file = "home/.codex/AGENTS.md";
    machine.run("1 skills install -g --agents-md");
    machine.run("2 refresh");
    let block = machine.read(file).unwrap();
    assert!(block.contains("`notes`") && !block.contains("`rules`"), "{block}");

    let edited = block.replace("follow it", "obey it");
    machine.write(file, &edited);
    assert_eq!(machine.run("2 skills install -g").status, 0);
    for call in ["2 skills install -g --agents-md", "2 skills uninstall -g"] {
        assert_eq!((machine.run(call).status, machine.read(file).unwrap()), (1, edited.clone()));
    }
    machine.run("2 skills uninstall -g --force");
    assert_eq!(machine.read(file), None);
}

#[test]
fn a_stored_block_still_opens() {
    let stored = include_str!("../../../runtime/tests/fixtures/formats/agents-md-v1.md");
    for text in [stored.to_owned(), stored.replace('\n', "\r\n")] {
        let machine = Machine::with(&[]);
        machine.write(AGENTS_MD, &text);
        assert!(machine.run("2 skills install --agents-md").out.ends_with("block: unchanged\n"));
        machine.run("2 skills uninstall");
        assert_eq!(machine.read(AGENTS_MD).unwrap().trim_end(), "# Ours");
    }
}

#[test]
fn untidy_fences_hide_an_example_and_never_the_block() {
    let example = "~~~\n<!-- skills:begin tool v1 0 -->\n<!-- skills:end tool -->\n~~~\n";
    for fences in ["```sh\nmake\n``` (from the top)\n", "````sh\nmake\n```\n"] {
        let machine = Machine::with(&[]);
        machine.write(AGENTS_MD, format!("{fences}{example}"));
        assert_eq!(machine.run("2 skills install --agents-md").status, 0);
        machine.write(AGENTS_MD, machine.read(AGENTS_MD).unwrap() + "```\nls\n```\n");
        machine.run("2 skills uninstall");
        assert_eq!(machine.read(AGENTS_MD).unwrap(), format!("{fences}{example}```\nls\n```\n"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_file_that_cannot_take_a_block_is_left_with_the_cause() {
    let open = "Mine.\n<!-- skills:begin tool v1 0 -->\nMine too.\n";
    for (text, cause) in [("M\0y\0", "save it as UTF-8"), (open, "line 2: this block has no end")] {
        let machine = Machine::with(&[]);
        machine.write(AGENTS_MD, text);
        let run = machine.run("2 skills install --agents-md --force");
        assert!(run.status == 2 && run.out.contains(cause), "{}", run.out);
        assert_eq!(machine.read(AGENTS_MD).unwrap(), text);
    }
    let machine = Machine::with(&[]);
    portable::symlink("../home/.profile", machine.path(AGENTS_MD)).unwrap();
    assert_eq!(machine.run("2 skills install --agents-md").status, 2);
    assert_eq!(machine.names("home"), "");
}

#[test]
fn a_command_about_other_things_leaves_a_block_alone() {
    let machine = Machine::with(&[]);
    let markers = "<!-- skills:begin tool v1 0 -->\n<!-- skills:end tool -->";
    let example = &format!("```\n{markers}\n```\n\n~~~\n{markers}\n~~~\n");
    machine.write(AGENTS_MD, example);
    machine.write("project/CLAUDE.md", "Mine.\n");
    machine.run("1 skills install notes --agent codex --agents-md");
    let edited = machine.read(AGENTS_MD).unwrap().replace("follow it", "obey it");
    assert!(edited.starts_with(example));
    machine.write(AGENTS_MD, &edited);
    machine.run("3 skills install extra --agent codex --force");
    // As in a clone, if git ignores the skills.
    fs::remove_dir_all(machine.path("project/.agents")).unwrap();
    for call in ["1 skills install --agent claude --force", "2 refresh", "2 skills update"] {
        assert_eq!(
            (machine.run(call).status, machine.read(AGENTS_MD).unwrap()),
            (0, edited.clone())
        );
    }
}

#[test]
fn the_block_goes_to_the_file_that_the_agent_reads_and_hides_no_other() {
    for (own, flags, written, import) in [
        ("project/AGENTS.md", "--agent claude", "project/AGENTS.md", None),
        ("project/.claude/CLAUDE.md", "--agent claude", "project/.claude/CLAUDE.md", None),
        ("AGENTS.md", "--agent claude", "project/AGENTS.md", None),
        ("project/src/AGENTS.md", "--agent claude", "project/AGENTS.md", None),
        ("project/CLAUDE.md", "--agent opencode", "project/CLAUDE.md", None),
        ("project/CLAUDE.md", "--agent codex", "project/AGENTS.md", Some("@CLAUDE.md")),
        ("project/AGENTS.override.md", "--agent codex", "project/AGENTS.override.md", None),
        (
            "home/.codex/AGENTS.override.md",
            "-g --agent codex",
            "home/.codex/AGENTS.override.md",
            None,
        ),
        ("home/.claude/CLAUDE.md", "-g --agent opencode", "home/.claude/CLAUDE.md", None),
    ] {
        let machine = Machine::with(&[]);
        machine.write(own, "Mine.\n");
        let run = machine.run(&format!("1 skills install --agents-md {flags}"));
        assert_eq!(run.out.matches("block: installed").count(), 1, "{own}");
        machine.run("2 refresh");
        let text = machine.read(written).unwrap();
        assert!(text.contains("`notes`") && !text.contains("`rules`"), "{own}: {text}");
        assert_eq!(text.lines().find(|line| line.starts_with('@')), import, "{own}");
        machine.run(&format!("2 skills uninstall {flags}"));
        assert_eq!(machine.read(own).unwrap(), "Mine.\n");
        assert!(own == written || machine.read(written).is_none());
    }
}

#[test]
fn a_file_that_was_made_for_a_block_brings_in_the_one_that_it_hides() {
    for call in ["2 skills install", "2 skills update", "3 refresh"] {
        let machine = Machine::with(&["home/.claude"]);
        machine.run("2 skills install --agents-md");
        machine.write(AGENTS_MD, "Mine.\n");
        assert_eq!(machine.run(call).status, 0);
        assert!(machine.read("project/CLAUDE.md").unwrap().contains("\n@AGENTS.md\n"), "{call}");
        assert_eq!(machine.read(AGENTS_MD).unwrap(), "Mine.\n");
    }
}

#[test]
fn update_mends_a_block_that_a_killed_run_left_stale() {
    let machine = Machine::with(&["home/.codex"]);
    machine.run("1 skills install --agents-md");
    let stale = machine.read(AGENTS_MD).unwrap();
    machine.run("3 refresh");
    let fresh = machine.read(AGENTS_MD).unwrap();
    machine.write(AGENTS_MD, stale);
    machine.run("3 skills update");
    assert!(fresh.contains("`style`") && machine.read(AGENTS_MD).unwrap() == fresh);
}

#[test]
fn an_uninstall_that_removes_nothing_leaves_another_agents_block() {
    let machine = Machine::with(&[]);
    machine.run("2 skills install --agent codex --agents-md");
    fs::remove_dir_all(machine.path("project/.agents")).unwrap();
    machine.run("2 skills uninstall --agent claude");
    assert!(machine.read(AGENTS_MD).unwrap().contains("`notes`"));
}
