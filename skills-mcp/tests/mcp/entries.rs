//! `skills/list` and `skills/get`.

use std::fs;

use rmcp::model::{ErrorCode, GetSkillRequestParams};
use serde_json::{Value, json};

use crate::support::*;

async fn frontmatter_of(text: &str) -> Value {
    let dir = tempfile::tempdir().unwrap();
    let client = serve(&on_disk(dir.path(), &[("a/SKILL.md", text)])).await;
    let entry = client.list_all_skills().await.unwrap().remove(0);
    let bytes = read(&client, &entry.uri).await.unwrap();
    assert_eq!(bytes, text.as_bytes());
    manifest(&entry)[0].verify(&bytes).unwrap();
    serde_json::to_value(entry.frontmatter).unwrap()
}

#[tokio::test]
async fn an_entry_has_every_file_with_its_digest() {
    let client = serve(&registry([skill("a").resource("data/abc.txt", b"abc")])).await;
    let entry = client.list_all_skills().await.unwrap().remove(0);
    assert_eq!(entry.uri, "skill://a/SKILL.md");
    assert_eq!(manifest(&entry).len(), 2);
    assert_eq!(
        json!(manifest(&entry)[1]),
        json!({
            "uri": "skill://a/data/abc.txt",
            "digest": "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
            "size": 3,
        })
    );
    assert_eq!(
        client.get_skill(GetSkillRequestParams::new(&entry.uri)).await.unwrap().skill,
        entry
    );
}

#[tokio::test]
async fn scalars_are_typed_by_the_core_schema() {
    let cases = [
        ("1.10", json!(1.1)),
        ("[007, +12, -3, 0x1F, 0o17]", json!([7, 12, -3, 31, 15])),
        ("[1e3, .5, 5.]", json!([1000.0, 0.5, 5.0])),
        ("18446744073709551615", json!(u64::MAX)),
        ("[True, FALSE, ~, null]", json!([true, false, null, null])),
        ("", json!(null)),
        ("[yes, 2026-01-01, 1_000, 0b1, inf]", json!(["yes", "2026-01-01", "1_000", "0b1", "inf"])),
        ("['1.0', \"1e999\", ' x ']", json!(["1.0", "1e999", " x "])),
        ("{'404': [{a: []}]}", json!({"404": [{"a": []}]})),
    ];
    for (yaml, expected) in cases {
        assert_eq!(
            frontmatter_of(&skill_md("a", &format!("key: {yaml}\n"))).await,
            json!({"name": "a", "description": DESCRIPTION, "key": expected}),
        );
    }
}

#[tokio::test]
async fn crlf_is_served_as_saved_and_the_description_is_not_trimmed() {
    let text = "---\r\nname: '7'\r\ndescription: |\r\n  One.\r\n  Two.\r\n---\r\nBody\r\n";
    assert_eq!(frontmatter_of(text).await, json!({"name": "7", "description": "One.\nTwo.\n"}));
}

#[tokio::test]
async fn only_the_uri_of_a_skill_gets_one() {
    let client = serve(&registry([skill("a").resource("inner/SKILL.md", b"x")])).await;
    for uri in
        ["skill://b/SKILL.md", "skill://a", "skill://a/inner/SKILL.md", "skill://%61/SKILL.md"]
    {
        let result = client.get_skill(GetSkillRequestParams::new(uri)).await;
        assert_eq!(code(result), ErrorCode::INVALID_PARAMS, "{uri}");
    }
}

#[tokio::test]
async fn a_change_to_the_registry_shows_on_the_next_request() {
    let registry = registry([skill("a")]);
    let client = serve(&registry).await;
    assert_eq!(listed_names(&client).await, ["a"]);

    registry.add(skill("b").build().unwrap());
    registry.disable("a");
    assert_eq!(listed_names(&client).await, ["b"]);
    assert_eq!(code(read(&client, "skill://a/SKILL.md").await), ErrorCode::INVALID_PARAMS);
}

#[tokio::test]
async fn a_digest_follows_an_edit_on_disk() {
    let dir = tempfile::tempdir().unwrap();
    let registry = on_disk(dir.path(), &[("a/SKILL.md", &skill_md("a", "")), ("a/notes", "old")]);
    let client = serve(&registry).await;
    for text in ["one", "two", "longer"] {
        fs::write(dir.path().join("a/notes"), text).unwrap();
        let entries = client.list_all_skills().await.unwrap();
        manifest(&entries[0])[1].verify(text.as_bytes()).unwrap();
    }
}

#[tokio::test]
async fn a_skill_hidden_from_the_model_is_listed_only_with_its_frontmatter() {
    let client = serve(&registry([skill("a"), skill("deploy").hidden_from_model()])).await;
    let entries = client.list_all_skills().await.unwrap();
    assert_eq!(entries[1].frontmatter.extra["disable-model-invocation"], true);
    assert!(read(&client, &entries[1].uri).await.unwrap().ends_with(BODY.as_bytes()));

    assert_eq!(
        json!(client.list_all_resources().await.unwrap()),
        json!([{"uri": "skill://a/SKILL.md", "name": "a", "description": DESCRIPTION, "mimeType": "text/markdown"}])
    );
}
