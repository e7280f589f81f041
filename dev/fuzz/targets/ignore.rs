//! Any bytes as a `.gitignore`, above a skill and in it.
#![no_main]

use skills_read::check::Checker;
use skills_read::config::{Root, Settings};
use skills_read::fs::Memory;

const FILES: [&str; 6] =
    ["a.log", "keep.log", "#odd ", "café.md", "deep/er/[b].txt", "private.txt"];

/// The files of the skill that ship with `lines` in `ignore_file`.
fn shipped(ignore_file: &str, lines: &str) -> Vec<String> {
    let skill_md = "---\nname: notes\ndescription: Takes notes.\n---\nGo.\n";
    let mut files = Vec::from(FILES.map(|file| (format!("notes/{file}"), b"text".to_vec())));
    files.push(("notes/SKILL.md".into(), skill_md.into()));
    files.push((ignore_file.into(), lines.into()));
    let checked =
        Checker::new(&Memory::from_iter(files), &Settings::default()).run(&[Root::at("")]);
    checked.skills.iter().flat_map(|skill| &skill.files).map(|file| file.path.clone()).collect()
}

libfuzzer_sys::fuzz_target!(|lines: &str| {
    for ignore_file in [".gitignore", "notes/.gitignore"] {
        // No line above it may swallow a last line, or change what that does to other files.
        let mut expected = shipped(ignore_file, &format!("{lines}\n"));
        expected.retain(|file| file != "private.txt");
        assert_eq!(shipped(ignore_file, &format!("{lines}\nprivate.txt\n")), expected);
    }
});
