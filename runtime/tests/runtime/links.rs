//! Skills that point into each other, at run time.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use skills_runtime::{
    Conversation, ErrorKind, Registry, Skill, Skills, Source, Strictness, cache, include_skills,
};
use tempfile::tempdir;

use crate::support::{self, listing, load, read};

static LINKED: Skills = include_skills!("tests/fixtures/linked");

fn directory(conversation: &mut Conversation, name: &str) -> PathBuf {
    conversation.forget_all();
    load(conversation, name).unwrap().data()["directory"].as_str().unwrap().into()
}

#[test]
fn a_skill_knows_what_it_requires() {
    let beds = LINKED.get("beds").unwrap();
    assert_eq!(
        (beds.category(), beds.requires().collect::<Vec<_>>()),
        (Some("garden"), vec!["burn", "shed", "yard"])
    );
    let names: Vec<_> = LINKED.with_required("shed").into_iter().map(Skill::name).collect();
    assert_eq!(names, ["shed", "beds", "burn", "yard"]);
    assert_eq!(LINKED.with_required("yard").len(), 1);
}

#[test]
fn a_path_is_read_as_the_text_wrote_it() {
    let on_disk = Registry::new();
    assert!(on_disk.load(Source::dir("tests/fixtures/linked").strict()).is_ok());
    let cache = tempdir().unwrap();
    for registry in [Registry::from(&LINKED), on_disk] {
        let mut conversation = registry.conversation().with_cache_dir(cache.path());
        let dir = directory(&mut conversation, "beds");
        for (path, expected) in [
            ("../yard/scripts/rake.sh", "echo raked"),
            ("../yard", "name: yard"),
            ("../../tools/shed/SKILL.md", "name: shed"),
            ("../shed/SKILL.md", "name: shed"),
            ("./references/soil.md#loam", "Loam"),
            (r"references\soil.md", "Loam"),
            ("{baseDir}/references/soil.md", "Loam"),
            ("${CLAUDE_SKILL_DIR}/../yard/SKILL.md", "name: yard"),
            ("../assets/my%20form.md", "A form"),
            (dir.join("references/soil.md").to_str().unwrap(), "Loam"),
            (dir.join("../yard/SKILL.md").to_str().unwrap(), "name: yard"),
        ] {
            assert!(
                read(&mut conversation, "beds", path).unwrap().text().contains(expected),
                "{path}"
            );
        }
        for path in [
            "../../../yard/SKILL.md",
            "../yard/gone.md",
            "../../../../Cargo.toml",
            "/etc/passwd",
            "..",
            "",
        ] {
            assert!(read(&mut conversation, "beds", path).is_err(), "{path}");
        }
    }
}

#[test]
fn a_path_that_could_be_two_files_is_refused() {
    let skill = support::builder("a").resource("x/a.md", &b""[..]).resource("y/a.md", &b""[..]);
    let mut conversation = Registry::from_iter([skill.build().unwrap()]).conversation();
    let error = read(&mut conversation, "a", "a.md").unwrap_err().to_string();
    assert!(
        error.starts_with(r#""a.md" could be more than one file. Available: x/a.md, y/a.md. "#)
    );
}

#[test]
fn a_skill_that_may_not_be_used_stays_unreadable() {
    let registry = Registry::from(&LINKED);
    let cache = tempdir().unwrap();
    let mut conversation = registry.conversation().with_cache_dir(cache.path());
    registry.disable("yard");
    for name in ["burn", "yard"] {
        let error = read(&mut conversation, "beds", &format!("../{name}/SKILL.md")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(!directory(&mut conversation, "beds").join("..").join(name).exists());
    }
    conversation.activate("burn").unwrap();
    assert!(read(&mut conversation, "beds", "../burn/SKILL.md").is_ok());
}

#[test]
fn a_long_file_of_another_skill_is_paged_by_the_same_path() {
    let registry = Registry::from(&LINKED);
    registry.replace(support::skill("yard", &"x".repeat(2000)));
    let mut conversation = registry.conversation().with_max_result_bytes(1024);
    let first = conversation
        .call("read_skill_resource", &json!({"name": "beds", "path": "../yard/SKILL.md"}))
        .unwrap();
    assert!(
        first.text().contains(r#"with path "../yard/SKILL.md" and offset"#),
        "{}",
        first.text()
    );
}

#[test]
fn the_folder_has_the_required_skills_beside_it() {
    let cache = tempdir().unwrap();
    let mut conversation = Registry::from(&LINKED).conversation().with_cache_dir(cache.path());
    let dir = directory(&mut conversation, "beds");
    let script = dir.join("../yard/scripts/rake.sh");
    for path in [
        "../shed/SKILL.md",
        "../../tools/shed/SKILL.md",
        "../../tools/shed/../../garden/beds/SKILL.md",
    ] {
        assert!(dir.join(path).is_file(), "{path}");
    }
    fs::write(&script, "tampered").unwrap();
    assert_eq!(directory(&mut conversation, "beds"), dir);
    #[cfg(unix)]
    assert_eq!(std::process::Command::new(&script).output().unwrap().stdout, b"raked\n");

    let alone = LINKED.get("beds").unwrap().extract(cache.path()).unwrap();
    assert_eq!((alone.parent(), listing(cache.path()).len()), (Some(cache.path()), 2));
    assert!(cache::prune(cache.path(), LINKED, Duration::ZERO).unwrap().is_empty());
    assert_eq!(cache::prune(cache.path(), [], Duration::ZERO).unwrap().len(), 2);
}

#[test]
fn the_folder_that_was_told_still_reads_when_the_required_skills_change() {
    let cache = tempdir().unwrap();
    let registry = Registry::from(&LINKED);
    let mut conversation = registry.conversation().with_cache_dir(cache.path());
    let dir = directory(&mut conversation, "beds");
    let [soil, rake] = ["references/soil.md", "../yard/scripts/rake.sh"]
        .map(|path| dir.join(path).to_str().unwrap().to_owned());
    assert!(read(&mut conversation, "yard", &rake).unwrap().text().contains("echo raked"));
    registry.disable("yard");
    assert!(read(&mut conversation, "beds", &soil).unwrap().text().contains("Loam"));
    assert!(read(&mut conversation, "beds", &rake).is_err());
}

#[test]
fn a_copy_keeps_every_key_resource_and_link() {
    for skill in support::SKILLS.iter().chain(&LINKED) {
        let same = skill.to_builder().build().unwrap();
        assert_eq!(same.skill_md(), skill.skill_md());
        assert!(same.requires().eq(skill.requires()) && same.category() == skill.category());
        let files = |skill: &Skill| {
            let each = skill.resources().map(|file| {
                (file.path().to_owned(), file.is_executable(), file.read().unwrap().to_vec())
            });
            each.collect::<Vec<_>>()
        };
        assert_eq!(files(&same), files(skill));
    }

    let text = "---\nname: Odd_Name\ndescription: For {{team}}, when they ask.\nhooks: {1: [~, {on: 1.10}], e: []}\n\
        allowed-tools: Read Grep\nmetadata: {a: 1}\ndisable-model-invocation: yes\n---\nAsk {{team}}.\n";
    let (odd, _) = Skill::parse(text, Strictness::Lenient).unwrap();
    let builder = odd.to_builder().var("team", "a: \"b\"").metadata("b", "2").allowed_tool("Bash");
    let changed = builder
        .resource("a.md", &b"{{team}}"[..])
        .resource("a.txt", &b"{{team}}"[..])
        .build()
        .unwrap();
    assert_eq!(
        (changed.description(), changed.body()),
        ("For a: \"b\", when they ask.", "Ask a: \"b\".\n")
    );
    let contents: Vec<_> = changed.resources().map(|file| file.read().unwrap()).collect();
    assert_eq!(contents, [&b"a: \"b\""[..], b"{{team}}"]);
    let (parsed, _) = Skill::parse(changed.skill_md(), Strictness::Lenient).unwrap();
    assert_eq!((parsed.frontmatter(), parsed.is_model_invocable()), (changed.frontmatter(), false));
    assert_eq!(parsed.frontmatter().get("hooks"), odd.frontmatter().get("hooks"));
    assert_eq!(format!("{:?}", parsed.metadata().unwrap()), r#"{"a": 1, "b": "2"}"#);
    assert!(changed.allowed_tools().eq(["Read", "Grep", "Bash"]));
}
