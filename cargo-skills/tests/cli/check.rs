//! `check` on paths.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, Run, skill_md};

fn faulty() -> Folder {
    let folder = Folder::new();
    folder.write(
        "skills/notes/SKILL.md",
        skill_md("meeting-notes", "tags: [a]\n", "See [the guide](Guide.md).\n"),
    );
    folder
        .write("skills/notes/guide.md", "Be brief.\n")
        .write("skills/notes/.env", "A=1\n")
        .skill("skills/fine");
    folder
}

#[test]
fn every_text_format() {
    let folder = faulty();
    let outputs = ["text", "short", "github"]
        .map(|format| folder.run(&format!("check skills --format {format}")).stdout);
    insta::assert_snapshot!(outputs.join("\n=====\n"));
}

#[test]
fn json_and_sarif() {
    let folder = faulty();
    let report = folder.run("check skills --format json").json();
    assert_eq!((&report["version"], &report["skills"]), (&json!(1), &json!(2)));
    let place = |index: usize| {
        ["path", "line", "column"].map(|key| report["diagnostics"][index][key].clone())
    };
    assert_eq!(place(0), [json!("skills/notes/.env"), json!(null), json!(null)]);
    assert_eq!(place(1), [json!("skills/notes/SKILL.md"), json!(2), json!(7)]);

    let run = &folder.skill("skills/a b").run("check skills --format sarif").json()["runs"][0];
    let result = &run["results"][0];
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "invalid-name"
    );
    let location = json!({"artifactLocation": {"uri": "skills/a%20b/SKILL.md"}, "region": {"startLine": 2, "startColumn": 7, "endLine": 2, "endColumn": 10}});
    assert_eq!(result["locations"][0]["physicalLocation"], location);
}

#[test]
fn levels_come_from_flags_in_their_order() {
    let folder = faulty();
    for (flags, expected) in [
        ("", "1 error:name-mismatch warning:broken-link"),
        ("-W name-mismatch", "0 warning:name-mismatch warning:broken-link"),
        ("-A name-mismatch -A broken-link -D broken-link", "1 error:broken-link"),
        ("-A name-mismatch -D broken-link -A broken-link", "0"),
        ("-A name-mismatch --deny-warnings", "1 error:broken-link"),
        ("-A name-mismatch --profile spec", "1 error:unknown-key warning:broken-link"),
    ] {
        assert_eq!(
            folder.check(&format!("skills/notes/SKILL.md -A secret-file {flags}")),
            expected
        );
    }
}

#[test]
fn what_cannot_run_exits_with_two() {
    let folder = faulty();
    for (arguments, cause) in [
        ("check absent", "cannot read absent"),
        ("check skills/notes/guide.md", "neither a folder nor a SKILL.md"),
        ("check", "no Cargo.toml"),
        ("check skills -D broken-links", "did you mean `broken-link`?"),
        ("explain invalid-yml", "did you mean `invalid-yaml`?"),
        ("show absent skills", "There is no skill"),
    ] {
        let run = folder.run(arguments);
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{arguments}: {}",
            run.stderr
        );
    }
}

#[test]
fn colour_only_where_it_is_wanted() {
    let folder = faulty();
    let is_coloured = |flag: &str, variables: &[&str]| {
        let mut command = folder.command(&format!("check skills --color {flag}"));
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\x1b')
    };
    assert!(is_coloured("always", &[]) && is_coloured("auto", &["CLICOLOR_FORCE"]));
    assert!(!is_coloured("auto", &[]) && !is_coloured("auto", &["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
#[cfg_attr(windows, ignore = "needs `:` in a file name")]
fn text_from_a_skill_is_never_obeyed() {
    let folder = Folder::new();
    let name = r#""\e[2J\u009b\n::error::a\r##[group]\u202e""#;
    folder.write(
        "::warning::\x1b]0;x\x07\n::debug::/SKILL.md",
        skill_md(name, "licence: \x1b[1m: x\n", "\x1b[31m [a](\x1bb.md)\n"),
    );
    for arguments in [
        "check .",
        "check . --format short",
        "check . --format github",
        "check . --format json",
        "check . --format sarif",
        "check . --diff",
        "list .",
        "search notes .",
        "prompt .",
    ] {
        let run = Run::of(folder.command(arguments).env("GITHUB_ACTIONS", "true"));
        let all = run.stdout + &run.stderr;
        assert!(
            !all.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}')
                && !all.contains("##["),
            "{arguments}: {all:?}"
        );
        let is_ours = |line: &str| {
            arguments.ends_with("github")
                && (line.starts_with("::error file=") || line.starts_with("::warning file="))
        };
        assert!(
            all.len() > 50
                && all.lines().all(|line| !line.trim_start().starts_with("::") || is_ours(line)),
            "{arguments}: {all}"
        );
    }
}

#[test]
fn output_is_in_order_and_a_closed_pipe_is_no_panic() {
    let folder = Folder::new();
    for index in 0..300 {
        folder.write(
            &format!("s{index:03}/SKILL.md"),
            skill_md(&format!("other-{index}"), "", "Go."),
        );
    }
    let report = folder.run("check . --format json").json();
    let paths: Vec<_> = report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["path"].as_str().unwrap())
        .collect();
    assert!(paths.len() == 300 && paths.is_sorted());

    let mut child =
        folder.command("check .").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
}

#[test]
fn tag_characters_are_never_printed_unseen() {
    let folder = Folder::new();
    let hidden = "\u{e0068}\u{e0069}";
    let text = format!(
        "---\nname: notes\ndescription: Reviews{hidden} notes: all of them.\n---\nGo{hidden}.\n"
    );
    folder.write("notes/SKILL.md", text);
    for (arguments, spelled) in [
        ("show notes .", r"Go\u{e0068}\u{e0069}."),
        ("prompt .", r"Reviews\u{e0068}"),
        ("search notes .", r"Reviews\u{e0068}"),
        ("check . --diff", r#"+description: "Reviews\u{e0068}"#),
        ("check .", "Go\u{fffd}\u{fffd}."),
        ("list . --format json", r"Reviews\udb40\udc68"),
    ] {
        let output = folder.run(arguments).stdout;
        assert!(
            output.contains(spelled) && !output.contains(['\u{e0068}', '\u{e0069}']),
            "{arguments}: {output}"
        );
    }
}

#[test]
fn a_very_long_line_is_named_but_not_drawn() {
    let folder = Folder::new();
    folder.write(
        "notes/SKILL.md",
        skill_md("notes", "", &format!("{} [a](gone.md)", "é".repeat(6000))),
    );
    let output = folder.run("check .").stdout;
    assert!(output.contains("--> notes/SKILL.md:5:6006\n") && output.len() < 500, "{output}");
}

#[test]
fn a_repeated_finding_is_drawn_once() {
    let folder = Folder::new();
    for index in 0..30 {
        let name = format!("s{index}");
        folder.write(&format!("{name}/SKILL.md"), skill_md(&name, "", "See [it](gone.md).\n"));
    }
    let output = folder.run("check .").stdout;
    assert!(
        output.contains("The same in 29 more places") && output.lines().count() < 30,
        "{output}"
    );
    assert_eq!(folder.run("check . --format short").stdout.matches("broken-link").count(), 30);
}

#[test]
fn paths_for_github_are_from_the_root_of_the_repository() {
    let folder = Folder::new();
    folder.write(".git/HEAD", "").write("app/notes/SKILL.md", skill_md("Notes", "", "Go."));
    let run = |format: &str| {
        let mut command = folder.command(&format!("check ../app/notes --format {format}"));
        Run::of(command.current_dir(folder.path("app")))
    };
    assert!(run("github").stdout.starts_with("::error file=app/notes/SKILL.md,"));
    let sarif = &run("sarif").json()["runs"][0];
    let place = &sarif["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "app/notes/SKILL.md");
    let rule = &sarif["tool"]["driver"]["rules"][0];
    for key in ["shortDescription", "fullDescription", "help"] {
        assert!(rule[key]["text"].as_str().is_some_and(|text| !text.is_empty()), "{key}");
    }
}
