//! `cargo skills test`, by search, and the files of cases that it reads.

use serde_json::{Value, json};

use crate::support::{Folder, Run};

pub fn garden(triggers: &Value) -> Folder {
    let folder = Folder::new();
    let bread = "---\nname: bread\ndescription: Bakes a loaf of bread. Use when the user bakes.\n---\nKnead.\n";
    folder.skill("skills/notes").write("skills/bread/SKILL.md", bread);
    folder.write("skills/notes/evals/triggers.json", format!("\u{feff}{triggers}"));
    folder
}

pub fn case(query: &str, should_trigger: bool) -> Value {
    json!({"query": query, "should_trigger": should_trigger})
}

#[test]
fn search_stands_in_for_a_model_and_names_the_winner() {
    let folder = garden(&json!([
        case("action items", true),
        case("bake a loaf\n\u{1b}", true),
        case("bake", false),
        case("meeting", false)
    ]));
    folder.write("skills/bread/evals/evals.json", r#"{"evals": [{"id": 1, "prompt": "zzz"}]}"#);
    folder.write("skills/bread/evals/grading.json", r#"{"summary": {}}"#);
    let run = folder.run("test skills");
    insta::assert_snapshot!(format!("{}{}[{}]", run.stderr, run.stdout, run.status));
    // Its neighbours still compete with a skill that is picked alone.
    let report = folder.run("test skills/notes --format json").json();
    assert_eq!(
        (&report["passed"], &report["failed"], &report["cases"][1]["winner"]),
        (&json!(2), &json!(2), &json!("bread"))
    );
}

#[test]
fn no_case_or_a_broken_file_is_a_failure() {
    for (text, cause) in [
        ("[]", "no test case was found"),
        (r#"[{"query": "a", "expected_skill": "ntoes"}]"#, "there is no such skill"),
        (r#"{"cases": [{"query": "a", "should_load": false}]}"#, "unknown key `should_load`"),
        (r#"{"evals": [{"prompt": "a", "type": "negative"}]}"#, "unknown key `type`"),
        (r#"{"should_trigger": false, "cases": [{"prompt": "a"}]}"#, "missing field"),
        ("[\n{\"query\": \"a\",}]", "triggers.json:2:15: trailing comma"),
        ("[\n{\"query\": \"a\"}]", "triggers.json:2:14: missing field `should_trigger`"),
        (
            "[{\"prompt\": \"a\",\n\"shouldTrigger\": false}]",
            "triggers.json:2:15: unknown key `shouldTrigger`; did you mean",
        ),
        (
            "{\"evals\": [{\"prompt\": \"a\", \"expected_skil\": null}]}",
            "did you mean `expected_skill`?",
        ),
        ("{\"evals\": [{\"prompt\": \"a\", \"triggers\": false}]}", "unknown key `triggers`"),
        ("[{\"qeury\": \"a\", \"should_trigger\": true}]", "did you mean `query`?"),
        (
            "[{\"question\": \"a\", \"expected_skill\": null}, {\"question\": \"b\"}]",
            "missing field",
        ),
        (
            "[{\"query\": \"a\", \"expected_skill\": null, \"should_trigger\": true}]",
            "no skill may load",
        ),
        ("{\"evals\": [\n{\"prompt\": \" \"}]}", "triggers.json:2:15: the request is empty"),
    ] {
        let run =
            garden(&json!([])).write("skills/notes/evals/triggers.json", text).run("test skills");
        assert!(run.status == 1 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_new_skills_cases_pass_even_if_they_are_not_embedded() {
    let folder = Folder::new();
    folder.package(".", "app", "[package.metadata.skills]\nexclude = ['**/evals/**']\n");
    Run::of(
        folder
            .command("new notes --evals --description")
            .arg("Sums up \"meeting\" notes. Use after a call."),
    );
    let run = folder.run("test --format json");
    assert_eq!((run.status, &run.json()["passed"]), (0, &json!(2)));
}

#[test]
fn each_public_shape_is_read_with_its_verdict() {
    let yes = json!([true, "-"]);
    let no = json!([false, "-"]);
    for (file, text, expected) in [
        (
            "evals/evals.json",
            r#"[{"question": "a", "expected_skill": null}]"#,
            json!([false, null]),
        ),
        (
            "evals/evals.json",
            r#"{"cases": [{"prompt": "a", "expected_skill": "bread"}]}"#,
            json!([false, "bread"]),
        ),
        (
            "evals/evals.json",
            r#"{"evals": [{"prompt": "a", "expected_skill": "notes"}]}"#,
            yes.clone(),
        ),
        (
            "evals/evals.json",
            r#"[{"prompt": "a", "expected_skill": "elsewhere", "should_trigger": false}]"#,
            no.clone(),
        ),
        ("evals/spec.json", r#"{"skills": ["notes"], "expects": [{"query": "a"}]}"#, yes.clone()),
        ("evals.json", r#"{"evals": [{"prompt": "a", "expected_script": null}]}"#, yes.clone()),
        ("evaluations/one.json", r#"{"skills": ["notes"], "query": "a"}"#, yes.clone()),
        ("evals/scenarios/one.json", r#"{"query": "a", "should_trigger": false}"#, no.clone()),
        (
            "evals/tasks/one.yaml",
            "inputs:\n  prompt: a\nexpected:\n  should_trigger: false\n",
            no.clone(),
        ),
        ("eval.yaml", "scenarios:\n- prompt: a\n  should_trigger: true\n", yes.clone()),
    ] {
        let folder = garden(&json!([]));
        let run =
            folder.write(&format!("skills/notes/{file}"), text).run("test skills --format json");
        let found = &run.json()["cases"][0];
        let read =
            json!([found["should_trigger"], found.get("expected_skill").unwrap_or(&json!("-"))]);
        assert_eq!(read, expected, "{text}\n{}", run.stderr);
    }
}

#[test]
fn a_case_may_need_another_skill_or_none() {
    let cases = [
        ("bake a loaf", json!("bread")),
        ("meeting", json!("bread")),
        ("zzz", json!(null)),
        ("bake", json!(null)),
    ];
    let cases =
        cases.map(|(question, skill)| json!({"question": question, "expected_skill": skill}));
    let lines = garden(&json!(cases)).run("test skills").stdout;
    assert!(lines.contains("`bread` lost to `notes`: meeting\n"), "{lines}");
    assert!(
        lines.contains("`bread` was chosen, and no skill should be: bake\n")
            && lines.contains("2 passed"),
        "{lines}"
    );
}

#[test]
fn a_task_for_another_skill_is_left_out_however_that_is_marked() {
    for prose in ["It should\ndefer to others.", "The \"bread\" skill.", "The **bread** skill."] {
        let task = json!({"prompt": "a loaf", "expected_output": prose});
        let run = garden(&json!({"evals": [task]})).run("test skills");
        assert!(run.stdout.contains("Tested 0 cases"), "{prose}: {}", run.stdout);
    }
}

#[test]
fn what_is_passed_over_is_named_with_the_reason() {
    let task = json!({"prompt": "a loaf", "expected_output": "Should defer to the `bread` skill."});
    let folder = garden(&json!({"evals": [task]}));
    for (file, text) in [
        ("cases.jsonl", "{}"),
        ("files/input.json", "{"),
        ("eval.yaml", "prompt: a"),
        ("other.json", r#"{"skills": ["bread"], "query": "a"}"#),
    ] {
        folder.write(&format!("skills/notes/evals/{file}"), text);
    }
    let run = folder.run("test skills");
    assert_eq!(run.stderr.matches(", because ").count(), 5, "{}", run.stderr);
    assert!(run.stdout.contains("Tested 0 cases"), "{}", run.stdout);
}
