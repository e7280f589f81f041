//! The default transport.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{request, spawn};

/// The result of `skills/list`, and all of stderr.
fn list(arguments: &[&str]) -> (Value, String) {
    let mut server = spawn(arguments);
    writeln!(server.stdin.as_ref().unwrap(), "{}", request("skills/list", json!({}))).unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let output = server.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let mut response: Value = serde_json::from_str(&line).unwrap();
    (response["result"].take(), String::from_utf8(output.stderr).unwrap())
}

fn names(result: &Value) -> Vec<&Value> {
    result["skills"].as_array().unwrap().iter().map(|entry| &entry["frontmatter"]["name"]).collect()
}

#[test]
fn the_embedded_skills_are_listed_without_a_warning() {
    let (result, stderr) = list(&[]);
    assert_eq!(names(&result), ["bug-report", "changelog", "placeholder-image"]);
    assert_eq!(
        json!([result["resultType"], result["ttlMs"], result["cacheScope"]]),
        json!(["complete", 0, "private"])
    );
    assert_eq!(stderr, "");
}

#[test]
fn a_folder_adds_skills_and_its_faults_go_to_stderr_once() {
    let dir = tempfile::tempdir().unwrap();
    for (name, description) in
        [("added", "Is read from a folder on disk."), ("colon", "Has one: here.")]
    {
        fs::create_dir(dir.path().join(name)).unwrap();
        let text = format!("---\nname: {name}\ndescription: {description}\n---\nSteps.\n");
        fs::write(dir.path().join(name).join("SKILL.md"), text).unwrap();
    }
    let (result, stderr) = list(&["--dir", dir.path().to_str().unwrap()]);
    assert_eq!(names(&result), ["added", "bug-report", "changelog", "placeholder-image"]);
    assert!(stderr.contains("invalid-yaml"), "{stderr}");
    assert_eq!(stderr.matches("\"colon\" is served only through the tools").count(), 1, "{stderr}");
}
