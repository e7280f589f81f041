//! Skills that the extension leaves out.

use std::fs;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use rmcp::model::{ErrorCode, GetSkillRequestParams};
use serde_json::json;
use skills_mcp::OmissionKind::{self, *};
use skills_mcp::SkillsServer;
use skills_runtime::{Irregularity, Registry};

use crate::support::*;

/// `registry` holds one skill, which must be left out without harm to another.
async fn assert_omitted(registry: Registry, kind: OmissionKind, reason: &str) {
    let name = registry.skills()[0].name().to_owned();
    registry.add(skill("good").build().unwrap());
    let server = SkillsServer::new(registry);
    let [omission] = &server.omissions()[..] else { panic!("not left out for {reason:?}") };
    assert_eq!((omission.skill().name(), omission.kind()), (&*name, kind), "{omission}");
    assert!(omission.to_string().contains(reason), "{omission}");

    let client = connect(server).await;
    assert_eq!(listed_names(&client).await, ["good"]);
    assert_eq!(client.list_all_resources().await.unwrap().len(), 1);
    let uri = format!("skill://{name}/SKILL.md");
    assert_eq!(code(read(&client, &uri).await), ErrorCode::INVALID_PARAMS);
    assert_eq!(
        code(client.get_skill(GetSkillRequestParams::new(uri)).await),
        ErrorCode::INVALID_PARAMS
    );
    assert!(
        call(&client, "load_skill", json!({"name": name})).await.unwrap().contains(BODY.trim())
    );
}

async fn assert_text_omitted(text: &str, kind: OmissionKind, reason: &str) {
    let dir = tempfile::tempdir().unwrap();
    assert_omitted(on_disk(dir.path(), &[("a/SKILL.md", text)]), kind, reason).await;
}

#[tokio::test]
async fn irregular_files() {
    for (text, irregularity) in [
        (format!("\u{feff}{}", skill_md("a", "")), Irregularity::Encoding),
        (format!("\n{}", skill_md("a", "")), Irregularity::TextBeforeFrontmatter),
        (skill_md("a", "license: see: the file\n"), Irregularity::RecoveredYaml),
        (skill_md("a", "x: 1\nx: 2\n"), Irregularity::DuplicateKey),
        (skill_md("a", "x: &y 1\nz: *y\n"), Irregularity::AnchorOrTag),
    ] {
        assert_text_omitted(&text, Irregular(irregularity), &irregularity.to_string()).await;
    }
}

#[tokio::test]
async fn names() {
    for (name, reason) in [
        ("123", "not a string"),
        ("true", "not a string"),
        ("", "no name"),
        ("café", "ASCII"),
        ("Capital", "lowercase"),
        ("a--b", "single inner hyphens"),
        ("' a '", "\" a \""),
        (&"a".repeat(65), "65 characters"),
    ] {
        assert_text_omitted(&skill_md(name, ""), Name, reason).await;
    }
    assert_text_omitted(&skill_md("a", "").replace("name: a\n", ""), Name, "no name").await;
}

#[tokio::test]
async fn descriptions() {
    let long_by_its_line_end = format!("|\n  {}", "é".repeat(1024));
    for (yaml, reason) in [("12345", "not a string"), (&long_by_its_line_end, "1025 characters")] {
        let text = skill_md("a", "").replace(DESCRIPTION, yaml);
        assert_text_omitted(&text, Description, reason).await;
    }
}

#[tokio::test]
async fn other_frontmatter() {
    for (yaml, reason) in [
        ("x: .inf", "JSON cannot carry \".inf\""),
        ("x: [{y: .nan}]", "under \"y\""),
        ("x: 1e999", "JSON cannot carry"),
        ("x: 18446744073709551616", "JSON cannot carry"),
        (&format!("x: 0x{}", "f".repeat(40)), "JSON cannot carry"),
        ("404: x", "key \"404\""),
        ("1: x\ny: \"1\"", "key \"1\""),
        ("x: {\"1\": a}\ny: {1: b}", "key \"1\""),
        ("x: {true: y}", "key \"true\""),
        ("__proto__: x", "__proto__"),
        ("x: \"a\u{2028}b\"", "\\u{2028}"),
        ("x: \"a\rb\"", "\\r"),
        ("metadata: {version: 1.0}", "\"version\" in its metadata"),
        ("metadata: {tags: [a]}", "a list or a map"),
        ("metadata:", "not a map"),
        ("compatibility: ''", "compatibility is empty"),
        (&format!("compatibility: {}", "x".repeat(501)), "501 characters"),
    ] {
        assert_text_omitted(&skill_md("a", &format!("{yaml}\n")), Frontmatter, reason).await;
    }
    assert_text_omitted(&skill_md("a", "").replacen("---", "--- ", 1), Frontmatter, "`---`").await;
    let long = skill("a").metadata("x", "x".repeat(65_536));
    assert_omitted(registry([long]), Frontmatter, "65536 characters").await;
}

#[tokio::test]
async fn a_path_that_reads_as_a_drive() {
    assert_omitted(registry([skill("a").resource("c:x", b"")]), Path, "\"c:x\"").await;
}

#[tokio::test]
async fn skills_over_the_limits() {
    let with = |count| (0..count).fold(skill("a"), |skill, n| skill.resource(format!("{n}"), b""));
    assert_eq!(listed_names(&serve(&registry([with(511)])).await).await, ["a"]);
    assert_omitted(registry([with(512)]), TooLarge, "513 files").await;
    assert_omitted(registry([skill("a").resource("x", vec![0; 16 << 20])]), TooLarge, "2 files")
        .await;
}

#[tokio::test]
async fn a_deleted_file_is_reported_and_fails_only_its_own_skill() {
    let dir = tempfile::tempdir().unwrap();
    let registry = on_disk(dir.path(), &[("a/SKILL.md", &skill_md("a", "")), ("a/x", "")]);
    registry.add(skill("b").build().unwrap());
    let (sender, reports) = mpsc::channel();
    let server = SkillsServer::new(registry)
        .with_omission_handler(move |omission| sender.send(omission.kind()).unwrap());
    let client = connect(server.clone()).await;
    assert_eq!(listed_names(&client).await, ["a", "b"]);

    fs::remove_file(dir.path().join("a/x")).unwrap();
    assert_eq!(listed_names(&client).await, ["b"]);
    assert_eq!(reports.try_iter().collect::<Vec<_>>(), [Unreadable]);
    assert_eq!(server.omissions()[0].kind(), Unreadable);
    assert_eq!(code(read(&client, "skill://a/x").await), ErrorCode::INTERNAL_ERROR);
    let entry = client.get_skill(GetSkillRequestParams::new("skill://a/SKILL.md")).await;
    assert_eq!(code(entry), ErrorCode::INTERNAL_ERROR);
}

/// The test's runtime has one thread, so the listing ends in time only if it runs on another.
#[tokio::test]
async fn a_listing_that_blocks_does_not_hold_up_other_requests() {
    let (release, released) = mpsc::channel();
    let (report, reported) = mpsc::channel();
    let released = Mutex::new(released);
    let server = SkillsServer::new(registry([skill("café")])).with_omission_handler(move |_| {
        report.send(released.lock().unwrap().recv_timeout(Duration::from_secs(20))).unwrap();
    });
    let client = connect(server).await;
    tokio::join!(listed_names(&client), async {
        call(&client, "list_skills", json!({})).await.unwrap();
        release.send(()).unwrap();
    });
    assert_eq!(reported.try_recv(), Ok(Ok(())));
}

#[test]
fn a_diagnostic_is_safe_for_a_terminal_and_says_when_nothing_serves_the_skill() {
    let dir = tempfile::tempdir().unwrap();
    let text = skill_md(r#""a\e[2J\n\u202eb""#, "disable-model-invocation: true\n");
    let server = SkillsServer::new(on_disk(dir.path(), &[("a/SKILL.md", &text)]));
    let line = server.omissions()[0].to_string();
    assert!(line.chars().all(|c| c == ' ' || c.is_ascii_graphic()), "{line:?}");
    assert!(line.contains("not served at all"), "{line}");
}
