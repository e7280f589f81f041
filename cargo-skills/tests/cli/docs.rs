//! Keeps the documentation true.

use std::fs;

use crate::support::{Folder, repository};

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// The contents of the page's first code block that contains `text`.
fn block_with(path: &str, text: &str) -> String {
    let page = page(path);
    let block = page.split("```").skip(1).step_by(2).find(|block| block.contains(text));
    let block = block.unwrap_or_else(|| panic!("no block of {path} contains {text}"));
    block.split_once('\n').unwrap().1.into()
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
#[cfg_attr(wine, ignore = "needs a compiler")]
fn the_first_pages_show_real_output() {
    let guide = |text| block_with("docs/getting-started.md", text);
    let folder = Folder::new();
    folder.package(".", "my-agent", "").run("init");
    folder.write("src/main.rs", block_with("README.md", "fn main()"));
    folder
        .write("skills/notes/SKILL.md", guide("---\nname: notes"))
        .write("skills/notes/forms.md", "");

    let build = format!("$ cargo build\n{}", folder.cargo("build --quiet").stderr);
    assert_eq!(build, guide("$ cargo build"));
    assert!(build.starts_with(&block_with("README.md", "$ cargo build")), "{build}");
    assert_eq!(
        format!("$ cargo skills check\n{}", folder.run("check").stdout),
        guide("$ cargo skills check")
    );
    folder.run("check --fix");
    let run = folder.cargo("run --quiet");
    assert!(run.stdout.contains("<name>notes</name>") && run.stderr.is_empty(), "{}", run.stderr);
}

#[test]
fn every_page_with_rust_in_it_is_compiled() {
    let compiled = page("dev/manual/src/lib.rs") + include_str!("recipes.rs");
    for file in repository().join("docs").read_dir().unwrap() {
        let path = format!("docs/{}", file.unwrap().file_name().display());
        assert_eq!(
            page(&path).contains("```rust"),
            compiled.contains(&format!("/{path}\"")),
            "{path}"
        );
    }
}

#[test]
fn every_link_between_pages_leads_to_a_heading_or_a_file() {
    let in_docs = repository().join("docs").read_dir().unwrap().map(|file| file.unwrap().path());
    let at_top =
        ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(|name| repository().join(name));
    // The rules page shows broken links on purpose.
    for path in in_docs.chain(at_top).filter(|path| !path.ends_with("rules.md")) {
        for link in relative_links(&fs::read_to_string(&path).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            if !anchor.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                assert!(anchors(&text).any(|own| own == anchor), "{}: {link}", path.display());
            }
        }
    }
}

#[test]
fn no_front_page_of_a_package_needs_the_checkout() {
    for dir in ["cargo-skills", "internal", "runtime", "skills-clap", "skills-mcp"] {
        let text = page(&format!("{dir}/README.md"));
        assert_eq!(relative_links(&text).next(), None, "{dir}");
        assert!(!text.contains("--path") && !text.contains("path ="), "{dir}");
    }
}

fn relative_links(text: &str) -> impl Iterator<Item = &str> {
    let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
    links.filter(|link| !link.contains("://"))
}

/// What GitHub calls each heading in a link.
fn anchors(text: &str) -> impl Iterator<Item = String> {
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings.map(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    })
}
