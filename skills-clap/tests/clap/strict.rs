//! What `Check` adds to unknown words: whole commands, lone flags, alternatives, files and blocks.

use std::fs;
use std::time::{Duration, Instant};

use clap::{Arg, Command};
use skills_clap::{Check, Report};
use skills_runtime::{Skill, Skills, include_skills};

use crate::drift::{messages, report};
use crate::program::command;

fn in_block(line: &str) -> String {
    messages(&report(&format!("```sh\n{line}\n```")))
}

fn with_page(check: Check, page: &str) -> Report {
    let skill = Skill::builder("notes", "Keeps notes.").body(page).build().unwrap();
    check.with_skills([&skill]).run()
}

#[test]
fn a_command_in_a_block_is_stale_if_clap_would_refuse_it() {
    for (line, expected) in [
        ("add --owner me", "`tool add` needs `<text>`"),
        ("add  hello", "`tool add` needs `--owner <owner>`"),
        ("add <TEXT>", "`tool add` needs `--owner <owner>`"),
        ("add 'wait...' # --owner me", "`tool add` needs `--owner <owner>`"),
        ("add a idea b --owner me", "`tool add` has no place for `b`"),
        ("list ./notes.txt", "`tool list` has no place for `./notes.txt`"),
        ("list <FILE>", "`tool list` has no place for `<FILE>`"),
        ("list --all=yes", "`tool list` has no place for `--all=yes`"),
        ("list --format", "`tool list` needs the value in `--format <format>`"),
        ("list --format --all", "`tool list` needs the value in `--format <format>`"),
        ("list --all --tags red", "`tool list` cannot take `--all` together with `--tags <tags>`"),
        ("list --all -a", "`tool list` takes `--all` only once"),
    ] {
        assert_eq!(in_block(&format!("tool {line}")), expected, "{line}");
        assert_eq!(messages(&report(&format!("Run `tool {line}`."))), "", "{line}");
    }
}

#[test]
fn what_a_block_leaves_open_is_excused() {
    for line in [
        "tool add ...",
        "tool add [OPTIONS] <TEXT>",
        "tool add --help",
        "tool help add",
        "tool add \"$@\"",
        "tool add $(cat a) --owner \"${ME:-$(whoami)}\" > out 2>&1",
        "tool add <(cat a) --owner=$'it\\'s'",
        "tool add 'never closed",
        "ls | xargs tool add --owner me",
        "tool add TEXT KIND --owner=NAME",
        "tool add x [--owner \"<name>\"]",
        "tool list [--all | --tags red] [--format]",
        "tool add    Add a new note",
        "tool add 'see #3' \\\n  --owner me",
        "tool add *.txt",
        "tool list / tool ls",
        "tool add (see below)",
        "tool -vv list -fjson $EXTRA",
        "tool 1.0.0",
    ] {
        assert_eq!(in_block(line), "", "{line}");
    }
}

#[test]
fn a_subcommand_may_be_required_and_a_variable_may_stand_in_for_a_flag() {
    let token = Arg::new("token").long("token").required_unless_present("guest").env("TOOL_TOKEN");
    let remote = Command::new("remote")
        .subcommand_required(true)
        .subcommand(Command::new("push").arg(token).arg(Arg::new("guest").long("guest")));
    let check = Check::new(Command::new("tool").subcommand(remote));
    let report = with_page(check, "```sh\ntool remote push\ntool remote\n```");
    assert_eq!(messages(&report), "`tool remote` needs a subcommand");
}

#[test]
fn the_variable_of_a_short_flag_stands_in_for_that_flag_alone() {
    let token = Arg::new("token").short('t').env("TOOL_TOKEN");
    let tool = Command::new("tool")
        .subcommand(Command::new("push").arg(token.clone()).arg(Arg::new("file").required(true)))
        .subcommand(Command::new("pull").arg(token.required(true)));
    let report = with_page(Check::new(tool), "```sh\ntool push\ntool pull\n```");
    assert_eq!(messages(&report), "`tool push` needs `<file>`");
}

#[test]
fn a_wrong_value_that_looks_like_its_flag_gives_one_finding() {
    let format = Arg::new("format").short('f').value_parser(["json"]).required(true);
    let tool = Command::new("tool").arg(format).arg(Arg::new("file"));
    let report = with_page(Check::new(tool), "```sh\ntool -ff notes.md\n```");
    assert_eq!(messages(&report), "`tool -f` has no value `f`");
}

#[test]
fn a_lone_flag_must_exist_where_its_section_runs_only_the_program() {
    let stale = "no command of `tool` has the flag `--ownr`; did you mean `--owner`?";
    for page in [
        "Pass `--ownr` to `tool add`.",
        "```sh\ntool list\n```\n\nIn `notes.txt`, use no `-o, --ownr`.",
        "Run `tool add`.\n\n| Flag |\n|-|\n| `--ownr=NAME` |",
        "`tool list`, then `add hello`\n\n`--ownr x`",
        "`git push`\n\n## `tool add`\n\nPass `--ownr`.\n\n## Then\n\n`git pull`",
    ] {
        assert_eq!(messages(&report(page)), stale, "{page}");
    }
    for page in [
        "`tool list`: `--force`, `--everything`, `--fetch`, `--help`, `--`, `--no-*` and `--<name>`",
        "Pass `--ownr`.",
        "Run `git push`, perhaps with `--tags-too`.",
        "`tool list`\n\n`git push --mirror`\n\nNever use `--mirror`.",
        "`tool list`, `git push`\n\n## Using Git\n\nNever use `--mirror`.",
        "```sh\ntool list\nmake\n```\n\nAdd `--jobs`.",
        "Run `tool list` and `scripts/export.py notes`.\n\nAdd `--pdf`.",
        "`tool add` has no `--ownr`. <!-- skills-clap: ignore -->",
    ] {
        assert_eq!(messages(&report(page)), "", "{page}");
    }
}

#[test]
fn a_page_may_explain_the_flags_of_a_script_that_another_page_runs() {
    let skill = Skill::builder("notes", "Keeps notes.")
        .body("```sh\ntool list\npython scripts/export.py\n```")
        .resource("export.md", b"Run `tool list` first.\n\n## Options\n\n- `--pdf`".to_vec())
        .build()
        .unwrap();
    skills_clap::check([&skill], command()).assert_ok();
}

#[test]
fn the_time_grows_in_line_with_the_page() {
    for (start, piece, findings) in [
        ("`tool list`\n", "Pass `--all` or `--zzz` here.\n", 1),
        ("`tool list` ", "Pass `--all` or `--zzz` here. ", 1),
        ("", "`tool zzz` is one of many commands on this line. ", 1),
        ("```sh\n", "cat <<NEVER\n", 0),
    ] {
        let time = |count: usize| {
            let page = format!("{start}{}", piece.repeat(count));
            let started = Instant::now();
            assert_eq!(report(&page).findings().len(), findings * count, "{piece}");
            started.elapsed()
        };
        // The square would take 64 times as long. A busy machine gets three tries.
        let is_linear = (0..3).any(|_| time(8000) < time(1000) * 16 + Duration::from_millis(100));
        assert!(is_linear, "{piece}");
    }
}

#[test]
fn a_very_long_line_is_named_and_not_drawn() {
    let report = report(&format!("`tool zzz` {}", "word ".repeat(500)));
    let drawn = report.findings()[0].to_string();
    assert!(drawn.contains("guide.md:1\n") && !drawn.contains("word"), "{drawn}");
}

#[test]
fn each_alternative_is_checked() {
    let gone = "`tool` has no subcommand `zzz`";
    for (page, expected) in [
        ("`tool list|zzz`", gone),
        ("`tool {zzz|list}`", gone),
        ("| a |\n|-|\n| `tool list\\|zzz` |", gone),
        ("`tool list --format json|xml`", "`tool list --format` has no value `xml`"),
        ("`tool list --all|--zzz`", "`tool list` has no flag `--zzz`"),
        (
            "`tool list|head -3`, `tool list | zzz`, `tool <command|alias>`, `tool add <id|name>`",
            "",
        ),
        ("`cat a|tool zzz`", gone),
    ] {
        assert_eq!(messages(&report(page)), expected, "{page}");
    }
    assert_eq!(
        report("`tool list|add|run|plugin`, `tool remote push|fetch`").unmentioned(),
        [""; 0]
    );
}

#[test]
fn other_names_and_external_subcommands_are_as_the_author_says() {
    let check = Check::new(command()).with_name("t").with_external(["lint"]);
    let report = with_page(check, "`t plugin lint --x`, `t plugin NAME`, `t plugin zzz`");
    assert_eq!(
        (report.checked(), &*messages(&report)),
        (3, "`tool plugin` has no subcommand `zzz`")
    );
}

#[test]
fn a_path_opens_from_the_packages_folder() {
    static SKILLS: Skills = include_skills!("tests/fixtures/stale");
    let folder = "tests/fixtures/stale";
    for check in [
        Check::new(command()).with_skills(SKILLS),
        Check::new(command()).with_files([folder]),
        Check::new(command()).with_skills(SKILLS).with_files([folder, folder]),
    ] {
        let report = check.run();
        let [found] = report.findings() else { panic!("{report}") };
        let text = fs::read_to_string(found.path()).unwrap();
        assert!(text.lines().nth(found.line() - 1).unwrap().contains("--stale"), "{found}");
    }
}

#[test]
fn files_are_read_however_they_were_saved_or_are_reported() {
    let dir = tempfile::tempdir().unwrap();
    let utf16 = "\u{feff}One\r\n`tool --x`".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(dir.path().join("README.md"), Vec::from_iter(utf16)).unwrap();
    fs::create_dir(dir.path().join("empty")).unwrap();
    let paths = ["README.md", "absent.md", "empty"].map(|name| dir.path().join(name));
    let report = Check::new(command()).with_files(paths).run();
    let lines: Vec<_> = report.findings().iter().map(|found| found.line()).collect();
    assert_eq!(lines, [2, 1, 1], "{report}");
}

#[test]
fn blocks_go_through_the_programs_own_parser() {
    let page = "```json\n[1]\n```\n\n- ```js title=\"json\"\n  [1,\n  \"two\"]\n  ```\n\n```jsonc\nx\n```\n\n\
                <!-- skills-clap: ignore -->\n```json\nx\n```\n";
    let check =
        || Check::new(command()).with_blocks("json", |text| serde_json::from_str::<Vec<u8>>(text));
    let report = with_page(check(), page);
    let [found] = report.findings() else { panic!("{report}") };
    assert!(
        found.to_string().contains("|   \"two\"]") && found.message().contains("expected u8"),
        "{found}"
    );
    with_page(check(), "```json\n[1]\n```").assert_ok();
}
