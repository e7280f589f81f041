//! `doctests!`, in a real library that has the runtime only as a dev-dependency.

use crate::scratch::Project;
use crate::support::skill_md;

fn library(name: &str, arguments: &str) -> Project {
    let project = Project::empty();
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[lib]\nname = 'shelf'\n\
         [dev-dependencies]\nskills-runtime = {{ path = '{}' }}\n[workspace]\n",
        env!("CARGO_MANIFEST_DIR")
    );
    let code = format!(
        "pub struct Book;\npub async fn open() -> std::io::Result<Book> {{ Ok(Book) }}\n\
         #[cfg(doctest)]\nskills_runtime::doctests!({arguments});\n"
    );
    project.write("Cargo.toml", manifest).write("src/lib.rs", code);
    project
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn rust_blocks_are_compiled_and_never_run() {
    let project = library("whole-blocks", "\"skills\"");
    let body = "```rust\npanic!(\"{}\", \"two\nlines\");\n```\n\n```\nnot Rust\n```\n\n\
                ```rust,ignore\nnot Rust\n```\n\n```rust,compile_fail\nshelf::Gone;\n```\n\n\
                <example>\n````rs\n/* \n```\n*/\n# use shelf::open;\nopen().await?;\n````\n</example>\n";
    project.write("skills/shelf/SKILL.md", skill_md("shelf", body));
    project.write("skills/shelf/evals/answer.md", "```rust\nnot Rust\n```\n");
    let awaiting = "```rust\n#![allow(unused)]\nshelf::open().await?;\nEND\n```\n";
    let ends = ["# Ok::<(), std::io::Error>(())", "Ok(()) // done"]
        .map(|end| awaiting.replace("END", end));
    let stale_test = "```rust,compile_fail\n#[test]\nfn closes() { shelf::close(); }\n```\n";
    project.write("skills/shelf/references/more.md", ends.concat() + stale_test);
    let passed = project.succeed("test --doc").stdout;
    assert_eq!(passed.matches("... ok").count(), 6, "{passed}");

    project.write(
        "skills/shelf/references/api.md",
        "# API\r\n\r\n- ```rust\r\n  let a = 1;\r\n  shelf::close(a);\r\n  ```\r\n",
    );
    let run = project.cargo("test --doc");
    assert!(!run.ok && run.stdout.contains("skills/shelf/references/api.md:5"), "{}", run.stdout);
    assert!(!run.stdout.contains("macros.rs"), "{}", run.stdout);
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn with_imports_only_this_crates_use_lines_count() {
    let project = library("only-imports", "\"skills\", imports");
    let body = "```rust\nuse other::Thing;\nuse shelf::...; use shelf::Book;\nuse shelf::{\n    Book, // again\n    open, ...\n};\nlet x = ...\n```\n";
    project.write("skills/shelf/SKILL.md", skill_md("shelf", body));
    assert!(project.succeed("test --doc").stdout.contains("1 passed"));
    project.write("skills/shelf/SKILL.md", skill_md("shelf", &body.replace("open", "close")));
    let run = project.cargo("test --doc");
    assert!(!run.ok && run.stdout.contains("skills/shelf/SKILL.md:10"), "{}", run.stdout);
}
