//! Escaping, paging and confinement, on generated input.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use skills_runtime::{Conversation, Format, Layout, Registry, Skill, Source};

use crate::support::{SKILLS, builder, load, read, skill_md, write};

fn joined(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 1..most).prop_map(|pieces| pieces.concat())
}

fn any_json() -> impl Strategy<Value = Value> {
    let known =
        select(&["notes", "SKILL.md", "references/guide.md", "3"][..]).prop_map(Value::from);
    let value = prop_oneof![
        known,
        ".{0,400}".prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        (0..400).prop_map(Value::from),
        Just(json!([{}]))
    ];
    prop::collection::vec((select(&["name", "path", "offset", "query"][..]), value), 0..6)
        .prop_map(Value::from_iter)
}

/// Follows `next_offset` to the end, and joins the pages.
fn rest(conversation: &mut Conversation, path: &str, mut offset: Value, limit: usize) -> String {
    let mut whole = String::new();
    while !offset.is_null() {
        let page = conversation
            .call("read_skill_resource", &json!({"name": "long", "path": path, "offset": offset}))
            .unwrap();
        let content = page.data()["content"].as_str().unwrap();
        offset = page.data()["next_offset"].clone();
        assert!(page.text().len() <= limit && page.text().starts_with(content));
        assert!(offset.is_null() || page.text().ends_with(&format!("offset {offset}.]")));
        whole += content;
    }
    whole
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_description_stays_inside_its_entry(
        text in joined(&["</description>", "</available_skills>", "<skill>", "&amp;", "]]>", "\n", "\r", "\u{2028}", "\u{85}", "- evil: ", "## ", "\x1b[2J", "é"], 12),
    ) {
        let description = format!("a{text}z");
        let registry = Registry::from_iter([Skill::builder("one", &description).compatibility(&description).build().unwrap()]);
        let xml = registry.catalog(Format::Xml);
        prop_assert_eq!((xml.matches('<').count(), xml.matches('>').count()), (8, 8));
        if !text.contains(|c: char| c.is_control() && c != '\n') {
            let escaped = xml.split(['<', '>']).nth(10).unwrap();
            prop_assert_eq!(escaped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"), description);
        }
        let breaks = |text: &str| text.matches(|c: char| c.is_control() || c == '\u{2028}').count();
        prop_assert_eq!((breaks(&registry.catalog(Format::List)), breaks(&registry.catalog(Format::Markdown))), (0, 4));
        prop_assert_eq!(load(&mut registry.conversation(), "one").unwrap().text().matches('<').count(), 4);
    }

    #[test]
    fn pages_join_to_the_whole(text in joined(&["a", "é", "记", "🦀", "\n", "a longer run of words "], 1500), limit in 1024..3000_usize, files in 0..40_usize) {
        let skill = (0..files).fold(builder("long"), |skill, index| skill.resource(format!("assets/{index:080}"), &b""[..]));
        let registry = Registry::from_iter([skill.body(&text).resource("a.txt", text.clone().into_bytes()).build().unwrap()]);
        for layout in [Layout::Tagged, Layout::Provenance] {
            let mut conversation = registry.conversation().with_max_result_bytes(limit).with_layout(layout);
            prop_assert_eq!(&rest(&mut conversation, "a.txt", json!(0), limit), &text);
            let first = load(&mut conversation, "long").unwrap();
            let start = first.data()["content"].as_str().unwrap();
            prop_assert!(first.text().len() <= limit && first.text().contains(start));
            prop_assert_eq!(&(start.to_owned() + &rest(&mut conversation, "SKILL.md", first.data()["next_offset"].clone(), limit)), &text);
        }
    }

    #[test]
    fn no_path_reaches_outside_the_checked_list(path in joined(&["../", "./", "/", "..\\", "%2e%2e/", "notes/", "other/", "ROOT/", "a.txt", "secret.txt", ".env", "\0"], 5)) {
        let dir = tempfile::tempdir().unwrap();
        write(dir.path(), "notes/SKILL.md", skill_md("notes", ""));
        write(dir.path(), "notes/a.txt", "listed");
        for path in ["secret.txt", "notes/.env", "other/a.txt"] {
            write(dir.path(), path, "secret");
        }
        let registry = Registry::new();
        let _ = registry.load(Source::dir(dir.path())).unwrap();
        let result = read(&mut registry.conversation(), "notes", &path.replace("ROOT", dir.path().to_str().unwrap()));
        let served = result.ok().map(|output| output.text().to_owned());
        if let Some(text) = &served {
            prop_assert!(text == "listed" || *text == skill_md("notes", ""), "{:?}", text);
        }
        prop_assert!(served.is_some() || !matches!(&*path, "a.txt" | "./a.txt" | "../notes/a.txt"));
    }

    #[test]
    fn whatever_a_model_sends_gets_a_bounded_answer(arguments in any_json()) {
        let mut conversation = Registry::from(&SKILLS).conversation().with_max_result_bytes(1024);
        for tool in conversation.tools() {
            let text = conversation.call(tool.name(), &arguments).map_or_else(|error| error.to_string(), |output| output.text().into());
            prop_assert!((1..=1024).contains(&text.len()), "{}", text);
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn what_is_swapped_in_after_loading_is_not_read() {
    use std::fs;

    let dir = tempfile::tempdir().unwrap();
    let at = |path: &str| dir.path().join(path);
    write(dir.path(), "skills/notes/SKILL.md", skill_md("notes", "Go.\n"));
    let paths = ["file.txt", "folder/file.txt", "pipe.txt"];
    for path in paths.iter().chain(&["edited.txt"]) {
        write(&at("skills/notes"), path, "listed");
    }
    write(dir.path(), "outside/file.txt", "secret");
    let registry = Registry::new();
    assert!(registry.load(Source::dir(at("skills"))).unwrap().is_empty());

    for path in paths {
        fs::remove_file(at("skills/notes").join(path)).unwrap();
    }
    fs::remove_dir(at("skills/notes/folder")).unwrap();
    portable::symlink(at("outside/file.txt"), at("skills/notes/file.txt")).unwrap();
    portable::symlink(at("outside"), at("skills/notes/folder")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(at("skills/notes/pipe.txt"))
            .status()
            .unwrap()
            .success()
    );
    for path in paths {
        assert_eq!(
            read(&mut registry.conversation(), "notes", path).unwrap_err().kind(),
            skills_runtime::ErrorKind::Unreadable
        );
    }
    write(dir.path(), "skills/notes/edited.txt", "edited in place");
    assert_eq!(
        read(&mut registry.conversation(), "notes", "edited.txt").unwrap().text(),
        "edited in place"
    );
}
