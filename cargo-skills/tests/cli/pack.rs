//! `cargo skills pack`

use std::io::{Cursor, Read};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Folder, skill_md};

const MANIFEST: &str = "authors = ['The Team <team@example.com>']\nlicense = 'MIT'\n\
    [package.metadata.skills]\nvars = { version = '$CARGO_PKG_VERSION' }\nshared = ['TERMS.md']\n";

fn package(body: &str) -> Folder {
    let folder = Folder::new();
    folder
        .package(".", "my_app", MANIFEST)
        .write("TERMS.md", "Terms.\n")
        .skill("skills/more/rules");
    folder.write("skills/notes/SKILL.md", skill_md("notes", "", body));
    folder.write("skills/notes/run.sh", "#!/bin/sh\n").write("skills/notes/evals/evals.json", "{}");
    folder
}

/// Each file's name, mode and text.
fn unzip(bytes: &[u8]) -> Vec<(String, u32, String)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let each = (0..zip.len()).map(|index| {
        let mut file = zip.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().to_string(), file.unix_mode().unwrap() & 0o777, text)
    });
    each.collect()
}

fn packed(folder: &Folder, path: &str) -> Vec<u8> {
    std::fs::read(folder.path(path)).unwrap()
}

#[test]
fn an_archive_has_what_the_binary_would_and_the_same_bytes_each_time() {
    let [one, other] = [(); 2].map(|()| package("For {{version}}.\n"));
    let old = std::fs::File::options().write(true).open(other.path("skills/notes/run.sh"));
    old.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    for folder in [&one, &other, &one] {
        assert_eq!(folder.run("pack --as skill --out dist").status, 0);
    }
    let bytes = packed(&one, "dist/notes.skill");
    assert_eq!(bytes, packed(&other, "dist/notes.skill"));
    let skill_md = ("notes/SKILL.md".into(), 0o644, skill_md("notes", "", "For 0.1.0.\n"));
    assert_eq!(unzip(&bytes), [skill_md, ("notes/run.sh".into(), 0o755, "#!/bin/sh\n".into())]);
}

#[test]
fn only_an_upload_is_held_to_anthropics_rules() {
    let folder = package("Go.\n");
    folder.write("skills/notes/SKILL.md", skill_md("notes", "argument-hint: x\n", "Go.\n"));
    let run = folder.run("pack --as skill --out dist");
    assert!(run.status == 1 && run.stdout.contains("unknown-key") && !folder.path("dist").exists());
    assert_eq!(folder.run("pack --as plugin --out dist").status, 0);
}

#[test]
fn a_plugin_has_its_manifest_from_cargo_and_never_replaces_the_source() {
    let folder = package("Go.\n");
    assert_eq!(folder.run("pack --as plugin --out dist").status, 0);
    let manifest: Value =
        serde_json::from_str(&folder.read("dist/.claude-plugin/plugin.json")).unwrap();
    let author = json!({"name": "The Team", "email": "team@example.com"});
    assert_eq!(
        manifest,
        json!({"name": "my-app", "version": "0.1.0", "license": "MIT", "author": author})
    );
    assert!(
        folder.path("dist/skills/rules/SKILL.md").exists()
            && !folder.path("dist/skills/notes/evals").exists()
    );

    folder
        .write("dist/.claude-plugin/plugin.json", r#"{"name": "my-app", "hooks": "./hooks.json"}"#);
    folder.run("pack --as plugin --out dist");
    assert!(folder.read("dist/.claude-plugin/plugin.json").contains("./hooks.json"));

    folder.write("named/.claude-plugin/plugin.json", r#"{"name": "mine"}"#);
    let before = folder.skill("theirs/skills/notes").tree();
    for out in [".", "skills/notes", "theirs", "named"] {
        assert_eq!(folder.run(&format!("pack --as plugin --out {out}")).status, 2, "{out}");
    }
    assert_eq!(folder.run("pack skills --as plugin --out dist").status, 0);
    assert_eq!(folder.tree(), before);
}

#[test]
fn the_index_has_the_digest_of_each_file() {
    let folder = package("Go.\n");
    assert_eq!(folder.run("pack --as well-known --out site").status, 0);
    let served = |url: &str| packed(&folder, &format!("site/.well-known/agent-skills/{url}"));
    let index: Value = serde_json::from_slice(&served("index.json")).unwrap();
    for (at, (kind, url)) in
        [("archive", "notes.zip"), ("skill-md", "rules/SKILL.md")].into_iter().enumerate()
    {
        let hex: String =
            Sha256::digest(served(url)).iter().map(|byte| format!("{byte:02x}")).collect();
        let entry = &index["skills"][at];
        assert_eq!(
            [&entry["type"], &entry["url"], &entry["digest"]],
            [kind, url, &format!("sha256:{hex}")]
        );
    }
    assert_eq!(unzip(&served("notes.zip"))[0].0, "SKILL.md");
}

#[test]
fn a_shared_file_comes_along_and_each_link_works_where_it_lands() {
    let body = "[a](../more/rules/SKILL.md#top) [b](./../../TERMS.md), `{baseDir}/../../TERMS.md`. Not ../../TERMS.md.in\r\n";
    let folder = package(body);
    let settings = MANIFEST.replace("'TERMS.md'", "'TERMS.md', 'docs/my guide.md', 'unused.md'");
    folder.package(".", "my_app", &settings).write("unused.md", "").write(
        "docs/my guide.md",
        "[c](../TERMS.md) [f](../skills/more/./rules/SKILL.md) [g](../skills/notes/run.sh)",
    );
    folder
        .write("skills/notes/pages/a.md", "[d](../../more/rules) [e](../../../docs/my%20guide.md)");
    for kind in ["skill", "plugin"] {
        assert_eq!(folder.run(&format!("pack --as {kind} --out dist")).status, 0);
    }
    let corrected = "[a](../rules/SKILL.md#top) [b](./_shared/TERMS.md), `{baseDir}/_shared/TERMS.md`. Not ../../TERMS.md.in\r\n";
    let expected = [
        ("SKILL.md", &*skill_md("notes", "", corrected)),
        ("_shared/TERMS.md", "Terms.\n"),
        (
            "_shared/docs/my guide.md",
            "[c](../TERMS.md) [f](../../../rules/SKILL.md) [g](../../../notes/run.sh)",
        ),
        ("pages/a.md", "[d](../../rules) [e](../_shared/docs/my%20guide.md)"),
        ("run.sh", "#!/bin/sh\n"),
    ]
    .map(|(path, text)| (format!("notes/{path}"), text.to_owned()));
    let archive =
        unzip(&packed(&folder, "dist/notes.skill")).into_iter().map(|(path, _, text)| (path, text));
    assert_eq!(archive.collect::<Vec<_>>(), expected);
    assert_eq!(folder.check("dist/skills"), "0");

    let requires = "metadata:\n  requires-skills: notes\n";
    folder
        .write("skills/work/plan/SKILL.md", skill_md("plan", requires, "Go.\n"))
        .skill("skills/spare");
    let alone = folder.run("pack skills/work/plan --as plugin --out other");
    assert!(alone.stdout.contains("Packed 3 skills"), "{}{}", alone.stdout, alone.stderr);
    assert_eq!(folder.check("other/skills"), "0");
    assert!(
        folder.path("other/skills/rules").exists() && !folder.path("other/skills/spare").exists()
    );
}

#[test]
fn each_variable_of_a_build_is_filled_in_or_nothing_is_packed() {
    let folder = Folder::new();
    let rest = "rust-version = '1.89'\n[package.metadata.skills]\nvars.all = '$CARGO_PKG_RUST_VERSION $CARGO_CRATE_NAME $TEAM_OF_TEST'";
    folder
        .package(".", "my-app", rest)
        .write("skills/notes/SKILL.md", skill_md("notes", "", "{{all}}"));
    let unset = folder.run("pack --as plugin --out dist");
    assert!(
        unset.status == 2
            && unset.stderr.contains("`$TEAM_OF_TEST` is not set")
            && !folder.path("dist").exists()
    );
    folder
        .write(".cargo/config.toml", "[env]\nTEAM_OF_TEST = { value = 'storage' }\n")
        .run("pack --as plugin --out dist");
    assert_eq!(
        folder.read("dist/skills/notes/SKILL.md"),
        skill_md("notes", "", "1.89 my_app storage")
    );
}

fn json_in(folder: &Folder, path: &str) -> Value {
    serde_json::from_str(folder.read(path).trim_start_matches('\u{feff}')).unwrap()
}

#[test]
fn a_plugin_is_portable_and_is_its_own_marketplace() {
    let folder = Folder::new();
    folder.package(".", "claude-notes", "homepage = 'example.com/notes'\n").skill("skills/notes");
    let run = folder.run("pack --as plugin --out dist");
    assert!(
        run.status == 0 && run.stderr.contains("reserves names like `claude-notes`"),
        "{}",
        run.stderr
    );
    let schema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
    assert_eq!(
        json_in(&folder, "dist/plugin.json"),
        json!({"$schema": schema, "name": "notes-plugin", "version": "0.1.0", "homepage": "https://example.com/notes"})
    );
    let market = json_in(&folder, "dist/.claude-plugin/marketplace.json");
    assert_eq!(market["plugins"], json!([{"name": "notes-plugin", "source": "./"}]));

    let reserved = Folder::new();
    let run = reserved
        .package(".", "claude", "")
        .skill("skills/notes")
        .run("pack --as plugin --out dist");
    assert!(run.status == 2 && run.stderr.contains("reserves the name `claude`"), "{}", run.stderr);

    let marked = format!("\u{feff}{}", folder.read("dist/.claude-plugin/plugin.json"));
    let files = [
        (".claude-plugin/plugin.json", &*marked),
        ("plugin.json", "[1]"),
        (".claude-plugin/marketplace.json", "{}"),
    ];
    for (file, text) in files {
        folder.write(&format!("dist/{file}"), text);
    }
    let run = folder.run("pack --as plugin --out dist --force");
    assert_eq!((run.status, run.stderr.matches("left alone").count()), (0, 2), "{}", run.stderr);
    for (file, text) in files {
        assert_eq!(folder.read(&format!("dist/{file}")), text);
    }
}

#[test]
fn what_a_target_refuses_is_said_and_evals_do_not_count() {
    let folder = Folder::new();
    folder.skill("skills/notes").skill("skills/notes/evals/files/sample");
    for number in 0..1000 {
        folder.write(&format!("skills/notes/evals/{number}.txt"), "");
    }
    let said = |kind: &str| {
        let run = folder.run(&format!("pack skills --as {kind} --out dist-{kind}"));
        run.stdout + &run.stderr
    };
    assert!(!said("skill").contains("upload-limit") && !said("well-known").contains("drop"));

    folder.write("skills/notes/café.txt", "").skill("skills/notes/assets/sample");
    for kind in ["skill", "plugin"] {
        let text = said(kind);
        assert!(text.contains("outside ASCII") && text.contains("sample/SKILL.md"), "{text}");
    }
    let long = format!("---\nname: café\ndescription: Use when {}\n---\nGo.\n", "🍰".repeat(600));
    folder.write("skills/café/SKILL.md", long);
    assert_eq!(said("well-known").matches("will drop the skill `café`").count(), 2);
}
