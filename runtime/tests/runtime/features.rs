//! Real builds without features. The other tests have them all on.

use crate::scratch::{Project, manifest};

fn without_features(name: &str, rest: &str) -> String {
    manifest(name, "skills-runtime", rest).replacen(", features = ['compress']", "", 1)
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn the_default_runtime_serves_skills() {
    let project = Project::new("featureless");
    project.write("Cargo.toml", without_features("featureless", "serde_json = '1'\n"));
    project.write("skills/notes/guide.md", "Be brief.").write(
        "src/main.rs",
        r#"use serde_json::json;
        use skills_runtime::{Registry, Skill, include_skills};
        fn main() {
            let registry = Registry::from(&include_skills!());
            for name in ["हिंदी", "cafe\u{301}"] {
                registry.add(Skill::builder(name, "Translates letters.").build().unwrap());
            }
            let mut chat = registry.conversation();
            let mut call = |tool, arguments| chat.call(tool, &arguments).unwrap().data().clone();
            println!("{}", call("search_skills", json!({"query": "meetings"}))["skills"][0]["name"]);
            println!("{}", call("load_skill", json!({"name": "notes"}))["content"]);
            println!("{}", call("read_skill_resource", json!({"name": "notes", "path": "guide.md"}))["content"]);
            println!("{}", call("list_skills", json!({}))["count"]);
        }"#,
    );
    assert_eq!(project.succeed("run").stdout, "\"notes\"\n\"First.\\n\"\n\"Be brief.\"\n3\n");

    project.write(
        "Cargo.toml",
        without_features("featureless", "[package.metadata.skills]\ncompress = true\n"),
    );
    assert!(project.cargo("build").stderr.contains("error: `compress = true` in Cargo.toml needs"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_build_dependency_cannot_turn_compression_on() {
    let project = Project::new("build-only");
    let runtime = env!("CARGO_MANIFEST_DIR");
    let rest = format!(
        "[build-dependencies]\nskills-runtime = {{ path = '{runtime}', features = ['compress'] }}\n\
         [package.metadata.skills]\ncompress = true\n[profile.dev.package.build-only]\ndebug-assertions = false\n"
    );
    project.write("Cargo.toml", without_features("build-only", &rest));
    let run = project.write("skills/notes/a.txt", "repeated".repeat(100)).succeed("run");
    assert!(run.stdout.contains(r#"a.txt 800 "repeated""#), "{}", run.stdout);
    assert!(run.stderr.contains("so nothing is compressed"), "{}", run.stderr);
}
