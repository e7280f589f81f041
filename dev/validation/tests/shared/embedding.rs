//! The published skills, in real release binaries.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use validation::{Package, WAIVERS, shared, shared_json};

const OURS: &str =
    "skills-runtime = { path = 'RUNTIME', features = ['compress', 'extract'] }\nserde_json = '1'";

/// Extracts every skill to the folder given, and prints what it knows of each.
const EXTRACT_ALL: &str = r#"
static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
fn main() {
    let cache = std::env::args().nth(1).unwrap();
    let all: serde_json::Value = SKILLS.iter().map(|skill| (skill.name(), serde_json::json!({
        "description": skill.description(),
        "resources": skill.resources().map(|file| file.path()).collect::<Vec<_>>(),
        "extracted": skill.extract(&cache).unwrap(),
    }))).collect();
    println!("{all}");
}"#;

#[test]
fn every_skill_is_whole_in_the_binary_once_its_folder_is_gone() {
    let expected = shared_json("real-skills/expected.json");
    for compress in [false, true] {
        let package =
            Package::new("whole", OURS, &format!("compress = {compress}\n{WAIVERS}"), EXTRACT_ALL);
        let program = package.build().unwrap();
        fs::remove_dir_all(package.path("skills")).unwrap();
        let output = Command::new(program).arg(package.path("cache")).output().unwrap();
        let embedded: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (embedded.as_object().unwrap().len(), expected.as_object().unwrap().len()),
            (156, 156)
        );
        for (name, expected) in expected.as_object().unwrap() {
            let own = &embedded[name];
            assert_eq!(
                (&own["description"], &own["resources"]),
                (&expected["description"], &expected["resources"]),
                "{name}"
            );
            let source = shared("real-skills/skills").join(expected["folder"].as_str().unwrap());
            for path in expected["resources"].as_array().unwrap().iter().chain([&json!("SKILL.md")])
            {
                let path = path.as_str().unwrap();
                let extracted =
                    fs::read(format!("{}/{path}", own["extracted"].as_str().unwrap())).unwrap();
                assert!(extracted == fs::read(source.join(path)).unwrap(), "{name}/{path}");
            }
        }
    }
}

#[test]
fn without_waivers_the_build_names_exactly_the_two_violations() {
    let stderr = Package::new("unwaived", OURS, "", EXTRACT_ALL).build().unwrap_err();
    assert!(stderr.contains("due to 2 previous errors"), "{stderr}");
    for folder in ["search-speed-optimization", "sliding-time-window"] {
        assert!(stderr.contains(&format!("error: [name-mismatch] the name `qdrant-{folder}`")));
        assert!(stderr.contains(&format!("--> skills/github/{folder}/SKILL.md:2:7")));
    }
}

#[test]
fn compressed_skills_add_at_most_six_tenths_of_what_include_dir_adds() {
    let size = |name, dependencies, settings: &str, main| {
        Package::new(name, dependencies, settings, main).build().unwrap().metadata().unwrap().len()
            as f64
    };
    let bare = size("bare", "", "", "fn main() { println!(); }");
    let peer = size(
        "peer",
        "include_dir = '0.7'",
        "",
        r#"static DIR: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/skills");
        fn main() { println!("{}", std::hint::black_box(&DIR).entries().len()); }"#,
    );
    let reads_all = r#"static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();
        fn main() {
            let files = std::hint::black_box(&SKILLS).iter().flat_map(|skill| skill.resources());
            println!("{}", files.map(|file| file.read().unwrap().len()).sum::<usize>());
        }"#;
    let [plain, compressed] = [false, true].map(|compress| {
        (size("ours", OURS, &format!("compress = {compress}\n{WAIVERS}"), reads_all) - bare)
            / (peer - bare)
    });
    println!(
        "size: include_dir adds {:.2} MB; ours {plain:.3} of that, {compressed:.3} compressed",
        (peer - bare) / 1e6
    );
    assert!(compressed <= 0.6);
}
