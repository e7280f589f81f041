//! The drift check.

use clap::Command;
use skills_clap::{Report, check};
use skills_runtime::Skill;

use crate::program::command;

fn skill(page: &str) -> Skill {
    Skill::builder("notes", "Keeps notes.")
        .resource("guide.md", page.as_bytes().to_vec())
        .build()
        .unwrap()
}

pub fn report(page: &str) -> Report {
    check([&skill(page)], command())
}

pub fn messages(report: &Report) -> String {
    report.findings().iter().map(|found| found.message()).collect::<Vec<_>>().join("\n")
}

fn lines(page: &str) -> Vec<usize> {
    report(page).findings().iter().map(|found| found.line()).collect()
}

#[test]
fn what_clap_accepts_and_mere_mentions_pass() {
    for line in [
        "-vv ls --everything --debug -afjson --config x",
        "secret --help",
        "--version",
        "help remote push",
        "remote pu --force",
        "remote --fetch -- --anything",
        "plugin anything --at all",
        "run --with x python --its-flag",
        "run --with",
        "add",
        "list --all --all --tags red,blue",
        "list --format",
        "add 'it is --bad' idea",
        "add <TEXT> <KIND> --owner=<who is it>",
        "list [--all | --tags red|blue] [--format {text|json}] [OPTIONS] ...",
        "list --format $FORMAT --format=\"${F:-text}\" --format FORMAT --format (text|json)",
        "<COMMAND> --force",
        "COMMAND --force",
        "remote [push|fetch] --force",
        "... --all",
        "list --[no-]all",
        "1.0.0 (2026-01-01)",
        "list - lists them",
        "remote    Manage remotes",
        "list --format json/text",
        "add a idea too many",
    ] {
        let report = report(&format!("Run `tool {line}`."));
        assert_eq!((report.checked(), &*messages(&report)), (1, ""), "{line}");
    }
}

#[test]
fn each_unknown_word_is_named_with_the_nearest() {
    for (line, expected) in [
        ("lsit --x", "`tool` has no subcommand `lsit`; did you mean `list`?"),
        ("remote psuh", "`tool remote` has no subcommand `psuh`; did you mean `push`?"),
        ("help nothing", "`tool help` has no subcommand `nothing`"),
        ("ls --fromat=json", "`tool list` has no flag `--fromat`; did you mean `--format`?"),
        ("remote push origin", "`tool remote push` has no subcommand `origin`"),
        ("list -az", "`tool list` has no flag `-z`"),
        ("--all list", "`tool` has no flag `--all`"),
        ("list -f JSON", "`tool list --format` has no value `JSON`; did you mean `json`?"),
        ("list --tags=red,pink", "`tool list --tags` has no value `pink`"),
        ("add <TEXT> tsak", "`tool add [kind]` has no value `tsak`; did you mean `task`?"),
        ("list --help --x", "`tool list` has no flag `--x`"),
        ("list --format --all --tags red --x", "`tool list` has no flag `--x`"),
        ("[OPTIONS] --config <FILE> list [--x <N>]", "`tool list` has no flag `--x`"),
        ("run --x python", "`tool run` has no flag `--x`"),
        ("list --x 1 --y", "`tool list` has no flag `--x`\n`tool list` has no flag `--y`"),
    ] {
        assert_eq!(messages(&report(&format!("Run `tool {line}`."))), expected, "{line}");
    }
}

#[test]
fn commands_are_found_wherever_a_shell_runs_them() {
    for script in [
        "A=1 B='x y' tool list --bad",
        "sudo -E timeout 5 ./target/debug/tool list --bad",
        "cat a | tool list --bad | grep --other",
        "cd é && tool list 2>&1 >out <in --bad; ls --other",
        "id=$(tool list --bad)",
        "echo \"é $(cat \"$(tool list --bad)\")\"",
        "echo `tool list --bad`",
        "for f in *; do tool add \"$f\" --bad; done",
        "if ! tool list --bad; then exit; fi",
        "tool add --bad 'unclosed",
        "tool add x --bad <<EOF\ntool text --other\nEOF",
        "tool list --bad # tool list --other\n# tool list --other",
        "tool list --bad\necho it's",
        "tool list --bad <user's id>\ncat <<-'END'\ntool usage\nEND",
        "tool list --bad; cat <<'' $(",
        "sudo -u me tool add '[[[[[[[{}]]]]]]]' --bad",
    ] {
        assert_eq!(lines(&format!("```bash\n{script}\n```")), [2], "{script}");
    }
}

#[test]
fn a_finding_has_the_line_of_its_word() {
    for (page, expected) in [
        ("```sh\ntool list \\\n  --all \\ # why\n  --bad\n```", 4),
        ("```console\n$ tool list \\\n> --bad\ntool output --other\n```", 3),
        ("```\nme@host:~$ tool list\ntool output\n(venv) $ tool list --bad\n```", 4),
        (
            "```\ntool is a program that keeps notes\ntool finished the job.\ntool list --bad\n```",
            4,
        ),
        ("<Good>\n```sh\n\ntool list --bad\n```\n</Good>", 4),
        ("<example>\nRun `tool list --bad`\n</example>", 2),
        ("> Run `tool list\n> --bad` now", 2),
        ("1. Run:\n\n   ~~~ Shell title=x\n   tool list --bad\n   ~~~", 4),
        ("!!! note\n\n    tool likes this.\n\n    ```sh\n    tool list --bad\n    ```", 6),
        ("| a |\n|---|\n| `tool list --bad \\| grep --other` |", 3),
        ("\u{feff}One\r\n\r\n`$ tool list --bad`\r\n", 3),
    ] {
        assert_eq!(lines(page), [expected], "{page}");
    }
}

#[test]
fn prose_comments_and_other_languages_are_not_checked() {
    let page = "tool list --bad, and `tool` or `toolbox --bad` or `echo tool --bad`\n\n\
                `/tool review`, `docs/tool here`, `command -v tool jq`\n\n\
                <!-- `tool --bad` -->\n\n```python\ntool --bad\n```\n\n```text\ntool --bad\n```";
    assert_eq!(report(page).checked(), 0);
}

#[test]
fn a_comment_exempts_one_line_or_one_block() {
    for page in [
        "Never `tool --x`. <!-- skills-clap: ignore -->\nBut `tool --y`.",
        "<!-- skills-clap: ignore -->\n```sh\ntool --x\ntool --x\n```\n`tool --y`",
        "<!-- skills-clap: ignore -->\n| a |\n|-|\n| `tool --x` |\n\n`tool --y`",
        "<!-- skills-clap: ignore -->\n- `tool --x`\n- `tool --x`\n\n`tool --y`",
        "<!-- skills-clap: ignore -->\n\nNever `tool --x`\nor `tool --x`.\n\n`tool --y`",
        "```sh\ntool --x # skills-clap: ignore\n# skills-clap: ignore (removed)\ntool --x\ntool --y\n```",
    ] {
        assert_eq!(messages(&report(page)), "`tool` has no flag `--y`", "{page}");
    }
}

#[test]
fn the_body_is_checked_with_the_lines_of_its_file() {
    let skill = Skill::builder("notes", "Never `tool x`.")
        .body("# Notes\n\nÉtape 1: `tool list --fromat json`,\nthen `tool nothing`.\n");
    let skill = skill.build().unwrap();
    insta::assert_snapshot!(check([&skill], command()));
}

#[test]
fn a_cargo_plugin_is_run_through_cargo() {
    let own = || Command::new("notes").subcommand(Command::new("list"));
    for program in [
        Command::new("cargo").subcommand(own()),
        Command::new("cargo-notes").subcommand(own()),
        own().name("cargo-notes"),
        own().bin_name("cargo notes"),
    ] {
        let report =
            check([&skill("`cargo build --x`, `cargo notes list`, `cargo notes x`")], program);
        assert_eq!((report.checked(), report.findings().len()), (2, 1), "{report}");
    }
}

#[test]
fn subcommands_that_only_the_reference_shows_are_unmentioned() {
    let reference = skill(&skills_clap::reference(command()).to_string());
    let report = check([&skill("`tool ls`, `tool remote push`"), &reference], command());
    report.assert_ok();
    assert_eq!(report.unmentioned(), ["add", "run", "remote fetch", "plugin"]);
}

#[test]
#[should_panic = "no command was checked"]
fn checking_nothing_fails() {
    report("Run `other list`.").assert_ok();
}

#[test]
#[should_panic = "--> notes/guide.md:1:12"]
fn a_finding_fails() {
    report("`tool list --x`").assert_ok();
}

#[test]
fn deep_nesting_ends_quickly() {
    let nested =
        format!("```sh\ntool add {}{}\ntool --x\n```", "$(".repeat(50_000), ")".repeat(50_000));
    assert_eq!(lines(&nested), [3]);
}
