//! Just past each limit is refused, and just below it works.

use std::fs::File;
use std::process::Command;

use skills_read::config::Settings;

use crate::invariants::read;
use crate::support::{Tree, found, messages, skill_md};

const MIB: u64 = 1 << 20;

fn sparse(tree: &Tree, path: &str, size: u64) {
    File::create(tree.path(path)).unwrap().set_len(size).unwrap();
}

fn with_yaml(extra: &str) -> String {
    messages(&read(
        skill_md("notes", &format!("{extra}\n"), "Go.").as_bytes(),
        &Settings::default(),
    ))
}

#[test]
fn yaml() {
    let nested = |depth| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(with_yaml(&nested(31)), "");
    for deep in [
        nested(32),
        format!("a: {}", "[".repeat(50_000)),
        format!("a: {}", "[\"]\", ".repeat(9000)),
    ] {
        assert!(
            with_yaml(&deep).contains("[limit-exceeded]: the frontmatter nests deeper than 32")
        );
    }
    assert_eq!(with_yaml(&format!("a: '{}'", "[".repeat(5000))), "");

    // The root, and three keys with their values, are seven nodes.
    let list = |items| format!("a: [{}]", "1,".repeat(items));
    assert_eq!(with_yaml(&list(9993)), "");
    assert!(with_yaml(&list(9994)).contains("more than 10000 YAML nodes"));
    let bomb: String = (1..20)
        .map(|level| format!("\nl{level}: &l{level} [{}]", format!("*l{},", level - 1).repeat(9)))
        .collect();
    assert!(with_yaml(&format!("l0: &l0 x{bomb}")).contains("[limit-exceeded]"));
    assert!(
        with_yaml(&format!("a: &a {}\nb: [{}]", "x".repeat(30_000), "*a,".repeat(5000)))
            .contains("aliases make")
    );

    let room = 64 * 1024 + "---\n---\n".len() - skill_md("notes", "a: \n", "").len();
    assert_eq!(with_yaml(&format!("a: {}", "x".repeat(room))), "");
    assert!(
        with_yaml(&format!("a: {}", "x".repeat(room + 1))).contains("over the limit of 64.0 KiB")
    );
}

#[test]
fn skill_md_size() {
    let tree = Tree::new();
    let mut text = skill_md("notes", "", "Go.\n");
    text += &"x".repeat(4 * MIB as usize - text.len());
    assert_eq!(found(&tree.file("notes/SKILL.md", &text).load()), "body-too-long@5");
    assert!(
        messages(&tree.file("notes/SKILL.md", text + "x").load())
            .contains("over the limit of 4.0 MiB")
    );
    assert_eq!(found(&tree.load_with("limits.skill-md-size = '5 MiB'")), "body-too-long@5");
}

#[test]
fn file_and_skill_sizes() {
    let tree = Tree::with_notes();
    for index in 0..7 {
        sparse(&tree, &format!("notes/{index}.bin"), 64 * MIB);
    }
    let rest = 64 * MIB - tree.path("notes/SKILL.md").metadata().unwrap().len();
    sparse(&tree, "notes/last.bin", rest);
    assert_eq!(found(&tree.load()), "");
    sparse(&tree, "notes/last.bin", rest + 1);
    assert!(messages(&tree.load()).contains("over the limit of 512.0 MiB"));
    sparse(&tree, "notes/last.bin", 64 * MIB + 1);
    assert!(
        messages(&tree.load_with("lints.limit-exceeded = 'allow'"))
            .contains("error[limit-exceeded]: this file has 67108865 bytes")
    );
    assert_eq!(
        found(&tree.load_with("limits = { file-size = 67108865, skill-size = '1 GiB' }")),
        ""
    );
}

#[test]
fn folder_depth() {
    let tree = Tree::new();
    tree.skill(&format!("{}notes", "d/".repeat(31)));
    tree.skill("flat").file(&format!("flat/{}a.txt", "d/".repeat(32)), "x");
    assert_eq!(found(&tree.load()), "");
    tree.skill(&format!("{}deep", "e/".repeat(32)))
        .file(&format!("flat/{}a.txt", "d/".repeat(33)), "x");
    assert_eq!(found(&tree.load()), "limit-exceeded limit-exceeded");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn what_is_no_regular_file_is_refused_without_waiting() {
    let tree = Tree::with_notes();
    tree.link("notes/loop", "loop")
        .link("notes/gone", "absent")
        .link("dangling", "absent")
        .link("b/SKILL.md", "SKILL.md");
    tree.file("c/SKILL.md/inner", "x").file("d/other", "x");
    assert!(
        Command::new("mkfifo")
            .args([tree.path("notes/pipe"), tree.path("d/SKILL.md")])
            .status()
            .unwrap()
            .success()
    );
    let all = tree.load();
    assert_eq!(found(&all), ["unreadable"; 7].join(" "), "{}", messages(&all));
    assert_eq!(all.skills.len(), 1);
    // A waiver can drop a resource, but never a skill.
    assert_eq!(found(&tree.load_with("lints.unreadable = 'allow'")), ["unreadable"; 3].join(" "));
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let tree = Tree::with_notes();
    let odd = std::ffi::OsStr::from_bytes(b"caf\xe9");
    File::create(tree.path("notes").join(odd)).unwrap();
    tree.skill("other");
    std::fs::rename(tree.path("other"), tree.path("").join(odd)).unwrap();
    assert_eq!(
        messages(&tree.load()).matches("error[unreadable]: this name is not UTF-8").count(),
        2
    );
}
