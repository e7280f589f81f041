//! `check --fix` and `--diff`.

use crate::support::{Folder, skill_md};

const BEFORE: &str = "---\nname: Notes\ndescription: Reviews notes: owners first.\nallowed_tools: Read # ours\n---\nRead GUIDE.md.\n";

fn untidy() -> Folder {
    let folder = Folder::new();
    folder
        .write("notes/skill.md", BEFORE)
        .write("notes/guide.md", "See [more](More.md).\n")
        .write("notes/more.md", "");
    folder
}

#[test]
fn a_diff_shows_every_change_and_makes_none() {
    let folder = untidy();
    let before = folder.tree();
    insta::assert_snapshot!(folder.run("check . --diff").stdout);
    assert_eq!(folder.tree(), before);
}

#[test]
fn a_second_run_changes_nothing_and_a_rename_needs_asking_for() {
    let folder = untidy();
    assert_eq!(folder.check(". --fix"), "1 error:invalid-name");
    let once = folder.tree();
    assert_eq!(once.len(), 3);
    let again = folder.run("check . --fix");
    assert_eq!(
        (again.status, again.stdout.lines().last(), folder.tree()),
        (1, Some("Checked 1 skill: 1 error. `--fix --unsafe-fixes` can fix 1."), once)
    );
    assert_eq!(
        folder.run("check . --fix --unsafe-fixes").stdout,
        "Fixed 1 problem. Checked 1 skill: no problems.\n"
    );
    let after = "---\nname: notes\ndescription: \"Reviews notes: owners first.\"\nallowed-tools: Read # ours\n---\nRead guide.md.\n";
    assert_eq!(folder.read("notes/SKILL.md"), after);
}

#[cfg(unix)]
#[test]
fn modes_links_and_mixed_line_ends_stay() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    folder.write(
        "source.md",
        format!("\u{feff}{}", skill_md("notes", "licence: MIT\r\n", "One.\r\nTwo.\n")),
    );
    fs::set_permissions(folder.path("source.md"), Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(folder.path("notes")).unwrap();
    symlink("../source.md", folder.path("notes/SKILL.md")).unwrap();
    assert_eq!(folder.check("notes --fix"), "0");
    assert_eq!(folder.read("source.md"), skill_md("notes", "license: MIT\r\n", "One.\r\nTwo.\n"));
    assert_eq!(folder.path("source.md").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(folder.path("notes/SKILL.md").is_symlink());
}
