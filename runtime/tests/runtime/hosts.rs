//! What an agent that already has skills brings: its folders, its plugins, its files and its words.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use skills_runtime::install::{Installer, Version};
use skills_runtime::{
    Disclosure, ErrorKind, Origin, Registry, Skills, Source, Trust, include_skills,
};

use crate::support::{SKILLS, builder, load, read, skill, skill_md, write};

#[test]
fn a_glob_embeds_each_match() {
    static FLAT: Skills = include_skills!("tests/fixtures/flat/*.md");
    static DEEP: Skills = include_skills!("tests/fixtures/flat/**/*.md");
    let names =
        |skills: &Skills| skills.iter().map(|skill| skill.name().to_owned()).collect::<Vec<_>>();
    assert_eq!(names(&FLAT), ["maps", "tides"]);
    assert_eq!(names(&DEEP), ["maps", "reefs", "tides", "winds"]);
    assert_eq!(Registry::live(&FLAT).len(), 2);
}

#[test]
fn the_hosts_folders_rank_and_are_trusted_like_ours() {
    let dir = tempfile::tempdir().unwrap();
    let at = |name: &str| dir.path().join(name);
    for place in ["named", "user", "project"] {
        write(&at(place), "maps/SKILL.md", skill_md("maps", place));
    }
    let registry = Registry::new();
    assert!(registry.load(Source::user_dir(at("absent"))).unwrap().is_empty());
    let report = registry.load(Source::project_dir(at("project"), Trust::Untrusted)).unwrap();
    assert_eq!((report.untrusted(), registry.len()), (&[at("project")][..], 0));
    for source in [Source::user_dir(at("user")), Source::dir(at("named"))] {
        let _ = registry.load(source).unwrap();
    }
    assert_eq!(registry.get("maps").unwrap().origin(), Origin::User);
    let _ = registry.load(Source::project_dir(at("project"), Trust::Trusted)).unwrap();
    assert_eq!(registry.get("maps").unwrap().body(), "project");
}

fn plugins(dir: &std::path::Path) -> Registry {
    let registry = Registry::from_iter([skill("maps", "Plain.")]);
    for plugin in ["sales", "legal"] {
        let body = "Read [the rules](../rules/SKILL.md) and [this](../../$TERMS.md).";
        write(dir, &format!("{plugin}/skills/brief/SKILL.md"), skill_md("brief", body));
        write(dir, &format!("{plugin}/skills/rules/SKILL.md"), skill_md("rules", plugin));
        write(dir, &format!("{plugin}/$TERMS.md"), format!("Terms of {plugin}."));
        write(
            dir,
            &format!("{plugin}/skills/{plugin}-only/SKILL.md"),
            skill_md(&format!("{plugin}-only"), "Go."),
        );
        let source = Source::dir(dir.join(plugin).join("skills"))
            .with_namespace(plugin)
            .with_shared([dir.join(plugin).join("$TERMS.md")]);
        let report = registry.load(source).unwrap();
        assert!(report.is_empty(), "{report}");
    }
    registry
}

#[test]
fn a_plugins_links_stay_in_the_plugin() {
    let dir = tempfile::tempdir().unwrap();
    let registry = plugins(dir.path());
    let brief = registry.get("sales:brief").unwrap();
    assert_eq!(brief.requires().collect::<Vec<_>>(), ["sales:rules"]);
    assert_eq!(brief.to_builder().build().unwrap().skill_md(), brief.skill_md());
    let mut chat = registry.conversation();
    for (path, end) in [
        ("../rules/SKILL.md", "legal"),
        ("../legal-only/SKILL.md", "Go."),
        ("../../$TERMS.md", "Terms of legal."),
    ] {
        assert!(read(&mut chat, "legal:brief", path).unwrap().text().ends_with(end), "{path}");
    }
}

#[test]
fn a_name_works_with_or_without_its_namespace() {
    let dir = tempfile::tempdir().unwrap();
    let mut chat = plugins(dir.path()).conversation();
    for (asked, found) in [("sales-only", "sales:sales-only"), ("other:maps", "maps")] {
        assert_eq!(load(&mut chat, asked).unwrap().data()["name"], found);
        assert_eq!(chat.slash(&format!("/{asked}")).unwrap().unwrap().data()["name"], found);
        chat.forget(asked);
    }
    assert!(chat.active().is_empty() && load(&mut chat, "legal:sales-only").is_err());
    let unclear = load(&mut chat, "brief").unwrap_err().to_string();
    assert!(unclear.contains("legal:brief, sales:brief"), "{unclear}");
    assert!(chat.slash("/brief").unwrap().is_err());
    assert!(chat.hint("sales_only").unwrap().contains("sales:sales-only"));
    chat.registry().add(skill("brief", "Another."));
    chat.registry().disable("sales:brief");
    assert!(load(&mut chat, "sales:brief").is_err());

    let error =
        Registry::new().load(Source::dir(dir.path()).with_namespace("My Plugin")).unwrap_err();
    assert!(error.to_string().contains("the namespace `My Plugin` contains ' '"), "{error}");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn each_file_may_link_to_a_store_path_of_its_own() {
    let dir = tempfile::tempdir().unwrap();
    let skills = dir.path().join("skills");
    std::fs::create_dir_all(skills.join("maps")).unwrap();
    for (stored, name, text) in [
        ("store/a1-SKILL.md", "SKILL.md", &*skill_md("maps", "See [it](guide.md).")),
        ("store/b2-source/guide.md", "guide.md", "North."),
    ] {
        write(dir.path(), stored, text);
        portable::symlink(dir.path().join(stored), skills.join("maps").join(name)).unwrap();
    }
    let registry = Registry::new();
    assert!(!registry.load(Source::user_dir(&skills)).unwrap().is_empty());
    assert!(read(&mut registry.conversation(), "maps", "guide.md").is_err());
    let report = registry.load(Source::user_dir(&skills).with_outside_links()).unwrap();
    assert!(report.is_empty(), "{report}");
    assert_eq!(read(&mut registry.conversation(), "maps", "guide.md").unwrap().text(), "North.");
}

#[test]
fn a_lazy_file_is_fetched_at_each_read_and_no_sooner() {
    let fetches = Arc::new(AtomicUsize::new(0));
    let count = fetches.clone();
    let fetch =
        move || Ok(format!("{{{{team}}}} {}", count.fetch_add(1, Ordering::SeqCst)).into_bytes());
    let remote = builder("maps")
        .origin(Origin::User)
        .location("/remote/maps/SKILL.md")
        .lazy_resource("guide.md", 10, fetch)
        .lazy_resource("gone.md", 1, || Err(io::Error::other("offline\n".repeat(1000))))
        .lazy_resource("huge.md", 1, || Ok(vec![b'a'; (64 << 20) + 1]))
        .var("team", "storage");
    let registry = Registry::from_iter([remote.build().unwrap()]);
    let mut chat = registry.conversation().with_max_result_bytes(1024);
    assert!(chat.system_prompt().contains("<location>/remote/maps/SKILL.md</location>"));
    assert!(load(&mut chat, "maps").unwrap().text().contains("Origin: user"));
    assert_eq!(fetches.load(Ordering::SeqCst), 0);
    for path in ["gone.md", "huge.md"] {
        let error = read(&mut chat, "maps", path).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unreadable && error.to_string().len() <= 1024,
            "{error}"
        );
    }
    for expected in ["storage 0", "storage 1"] {
        assert_eq!(read(&mut chat, "maps", "guide.md").unwrap().text(), expected);
    }
    let cache = tempfile::tempdir().unwrap();
    let nowhere = builder("maps").lazy_resource("a.md", 1, || panic!("nobody asked for it"));
    let registry = Registry::from_iter([nowhere.build().unwrap()]);
    load(&mut registry.conversation().with_cache_dir(cache.path()), "maps").unwrap();
    for (path, size) in [("../up.md", 1), ("SKILL.md", 1), ("big.md", u64::MAX)] {
        assert!(builder("maps").lazy_resource(path, size, || Ok(Vec::new())).build().is_err());
    }
}

#[test]
fn a_wrapper_that_escapes_still_fits_and_loses_nothing() {
    let body = "<a>".repeat(2000);
    let mut chat = Registry::from_iter([skill("maps", &body)])
        .conversation()
        .with_max_result_bytes(2048)
        .with_envelope(|skill, body| format!("[{}]{}", skill.name(), body.replace('<', "&lt;")));
    let first = load(&mut chat, "maps").unwrap();
    assert!(first.text().starts_with("[maps]&lt;a>") && first.text().len() <= 2048);
    let mut page = first.data().clone();
    let mut whole = page["content"].as_str().unwrap().to_owned();
    while !page["next_offset"].is_null() {
        let arguments = json!({"name": "maps", "path": "SKILL.md", "offset": page["next_offset"]});
        page = chat.call("read_skill_resource", &arguments).unwrap().data().clone();
        whole += page["content"].as_str().unwrap();
    }
    assert_eq!(whole, body);
}

#[test]
fn every_skill_has_a_location() {
    let cache = tempfile::tempdir().unwrap();
    let registry = Registry::from(&SKILLS);
    registry.add(builder("maps").location("/remote/SKILL.md").build().unwrap());
    let chat = registry.conversation().with_cache_dir(cache.path());
    let notes = chat.location("notes").unwrap();
    assert_eq!(std::fs::read(&notes).unwrap(), SKILLS.get("notes").unwrap().skill_md());
    assert!(notes.with_file_name("assets/logo.png").is_file());
    assert_eq!(chat.location("maps").unwrap().to_str(), Some("/remote/SKILL.md"));
    assert_eq!(chat.location("absent").unwrap_err().kind(), io::ErrorKind::NotFound);
}

#[test]
fn a_prompt_can_list_names_only() {
    let registry = Registry::from_iter([skill("maps", "Go."), skill("tides", "Go.")]);
    let chat = registry.conversation().with_disclosure("names".parse::<Disclosure>().unwrap());
    let prompt = chat.system_prompt();
    assert!(prompt.ends_with("\n- maps\n- tides") && prompt.contains("search_skills"), "{prompt}");
    assert!(!prompt.contains("meeting"));
    assert_eq!(chat.with_pinned(["maps"]).system_prompt().matches("meeting").count(), 1);
}

#[test]
fn a_programs_own_copies_are_passed_over_in_silence() {
    let project = tempfile::tempdir().unwrap();
    let dir = project.path().join(".agents/skills");
    let earlier = Installer::new(env!("CARGO_PKG_NAME"), &dir).with_version(Version::new(0, 0, 1));
    for name in ["notes", "retired"] {
        earlier.install(&skill(name, "See [it](absent.md).")).unwrap();
    }
    let registry = Registry::from(&SKILLS).child();
    for trust in [Trust::Untrusted, Trust::Trusted] {
        let report = registry.load(Source::project(project.path(), trust).strict()).unwrap();
        assert!(report.is_empty(), "{report}");
        assert_eq!(registry.len(), SKILLS.len());
    }

    write(&dir, "retired/SKILL.md", skill_md("retired", "See [mine](absent.md)."));
    assert_eq!(registry.reload().unwrap().findings().len(), 1);
    assert!(registry.get("retired").is_some());
    let report = registry.load(Source::project(project.path(), Trust::Untrusted)).unwrap();
    assert_eq!(report.untrusted(), [dir]);
}

#[test]
fn a_limit_holds_for_the_text_that_is_filled_in() {
    let builder =
        skills_runtime::Skill::builder("notes", "Takes notes.").compatibility("{{needs}}");
    assert!(builder.clone().var("needs", "a".repeat(500)).build().is_ok());
    assert!(builder.var("needs", "a".repeat(501)).build().is_err());
}
