//! Keeps the documentation true.

use std::fs;

use crate::support::{Folder, repository};

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// The contents of the README's code block that holds `text`.
fn block_with(text: &str) -> String {
    let readme = page("README.md");
    let block = readme.split("```").skip(1).step_by(2).find(|block| block.contains(text));
    block.unwrap_or_else(|| panic!("no block holds {text}")).split_once('\n').unwrap().1.into()
}

#[test]
fn the_rules_page_is_what_explain_prints() {
    let folder = Folder::new();
    let rules = page("docs/rules.md");
    assert!(
        folder.run("explain --all").stdout == rules,
        "run `cargo skills explain --all > docs/rules.md`"
    );
    let one = folder.run("explain truncated-value").stdout;
    assert!(one.starts_with("## truncated-value\n") && rules.contains(&one), "{one}");
}

#[test]
fn the_readme_shows_real_output() {
    let folder = Folder::new();
    folder.package(".", "my-agent", "").run("init");
    folder.write("src/main.rs", block_with("fn main()"));
    folder
        .write("skills/notes/SKILL.md", block_with("---\nname: notes"))
        .write("skills/notes/forms.md", "");

    assert_eq!(
        format!("$ cargo build\n{}", folder.cargo("build --quiet").stderr),
        block_with("$ cargo build")
    );
    assert_eq!(
        format!("$ cargo skills check\n{}", folder.run("check").stdout),
        block_with("$ cargo skills check")
    );
    folder.run("check --fix");
    let run = folder.cargo("run --quiet");
    assert!(run.stdout.contains("<name>notes</name>") && run.stderr.is_empty(), "{}", run.stderr);
}

#[test]
fn every_page_with_rust_in_it_is_compiled() {
    let compiled = ["dev/manual/src/lib.rs", "skills-mcp/Cargo.toml", "skills-clap/Cargo.toml"]
        .map(page)
        .concat()
        + include_str!("recipes.rs");
    for file in repository().join("docs").read_dir().unwrap() {
        let path = format!("docs/{}", file.unwrap().file_name().display());
        assert_eq!(
            page(&path).contains("```rust"),
            compiled.contains(&format!("/{path}\"")),
            "{path}"
        );
    }
}
