//! `resources/read` and `resources/directory/read`.

use rmcp::model::{ErrorCode, ReadResourceDirectoryRequestParams, ReadResourceRequestParams};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn odd_paths_round_trip() {
    let cases = [
        ("100%.md", "100%25.md"),
        ("a b/c d.md", "a%20b/c%20d.md"),
        ("a%20b", "a%2520b"),
        ("it's+(ok)@1", "it's+(ok)@1"),
        ("line\nbreak", "line%0Abreak"),
        ("what?#[]", "what%3F%23%5B%5D"),
        ("é/日.md", "%C3%A9/%E6%97%A5.md"),
    ];
    let with_files =
        cases.iter().fold(skill("a"), |skill, (path, _)| skill.resource(*path, path.as_bytes()));
    let client = serve(&registry([with_files])).await;
    let entry = client.list_all_skills().await.unwrap().remove(0);
    for (index, (path, escaped)) in cases.into_iter().enumerate() {
        let file = &manifest(&entry)[index + 1];
        assert_eq!(file.uri, format!("skill://a/{escaped}"));
        assert_eq!(read(&client, &file.uri).await.unwrap(), path.as_bytes());
    }
    for uri in ["skill://a/é/日.md", "skill://%61/%c3%a9/%e6%97%a5%2emd"] {
        assert_eq!(read(&client, uri).await.unwrap(), "é/日.md".as_bytes());
    }
}

#[tokio::test]
async fn what_is_not_text_travels_as_a_blob() {
    let cases: [(_, &[u8], _, _, _); 5] = [
        ("bom.md", b"\xef\xbb\xbfa\r\n", "text/markdown", "text", "\u{feff}a\r\n"),
        ("Makefile", b"", "text/plain", "text", ""),
        ("latin1.txt", b"\xe9", "text/plain", "blob", "6Q=="),
        ("nul", b"\0", "application/octet-stream", "blob", "AA=="),
        ("a.PNG", b"\x89PNG", "image/png", "blob", "iVBORw=="),
    ];
    for (path, bytes, media_type, form, sent) in cases {
        let client = serve(&registry([skill("a").resource(path, bytes)])).await;
        let uri = format!("skill://a/{path}");
        let result = client.read_resource(ReadResourceRequestParams::new(&uri)).await.unwrap();
        assert_eq!(
            json!(result.contents),
            json!([{"uri": uri, "mimeType": media_type, form: sent}])
        );
    }
}

#[tokio::test]
async fn a_directory_lists_its_direct_children() {
    let files = ["doc s/a.md", "doc s/deep/b.md", "doc s/deep/c.md", "doc s2/d.md"];
    let with_files = files.into_iter().fold(skill("a"), |skill, path| skill.resource(path, b""));
    let client = serve(&registry([with_files])).await;
    let children = async |uri| {
        let request = ReadResourceDirectoryRequestParams::new(uri);
        json!(client.read_resource_directory(request).await.unwrap().resources)
    };
    assert_eq!(
        children("skill://a").await,
        json!([
            {"uri": "skill://a/SKILL.md", "name": "a", "description": DESCRIPTION, "mimeType": "text/markdown"},
            {"uri": "skill://a/doc%20s", "name": "doc s", "mimeType": "inode/directory"},
            {"uri": "skill://a/doc%20s2", "name": "doc s2", "mimeType": "inode/directory"},
        ])
    );
    assert_eq!(
        children("skill://a/doc%20s").await,
        json!([
            {"uri": "skill://a/doc%20s/a.md", "name": "a.md", "mimeType": "text/markdown"},
            {"uri": "skill://a/doc%20s/deep", "name": "deep", "mimeType": "inode/directory"},
        ])
    );
}

#[tokio::test]
async fn a_uri_that_names_nothing_is_invalid_params() {
    let dir = tempfile::tempdir().unwrap();
    let files = [("a/SKILL.md", &*skill_md("a", "")), ("a/docs/x", ""), ("outside", "")];
    let client = serve(&on_disk(dir.path(), &files)).await;
    let directory =
        |uri| client.read_resource_directory(ReadResourceDirectoryRequestParams::new(uri));
    for uri in [
        "",
        "skill://",
        "skill://b",
        "other://a/SKILL.md",
        "skill://a/",
        "skill://a/doc",
        "skill://a/docs/",
        "skill://a//docs/x",
        "skill://a/docs%2Fx",
        "skill://a/docs/x?y",
        "skill://a/skill.md",
        "skill://a/..",
        "skill://a/../outside",
        "skill://a/%2E%2E/outside",
        "skill://a/%FF",
    ] {
        assert_eq!(code(read(&client, uri).await), ErrorCode::INVALID_PARAMS, "{uri}");
        assert_eq!(code(directory(uri).await), ErrorCode::INVALID_PARAMS, "{uri}");
    }
    assert_eq!(code(read(&client, "skill://a/docs").await), ErrorCode::INVALID_PARAMS);
    assert_eq!(code(directory("skill://a/docs/x").await), ErrorCode::INVALID_PARAMS);
}

#[tokio::test]
async fn evals_are_neither_listed_nor_read() {
    let paths = ["evals/a.json", "inner/SKILL.md", "inner/evals/a.json", "pages/evals/a.md"];
    let with_files = paths.iter().fold(skill("a"), |skill, path| skill.resource(*path, b"1"));
    let client = serve(&registry([with_files])).await;
    let entry = client.list_all_skills().await.unwrap().remove(0);
    let uris: Vec<_> = manifest(&entry).iter().map(|file| &file.uri).collect();
    assert_eq!(
        uris,
        ["skill://a/SKILL.md", "skill://a/inner/SKILL.md", "skill://a/pages/evals/a.md"]
    );
    assert!(read(&client, "skill://a/evals/a.json").await.is_err());
}
