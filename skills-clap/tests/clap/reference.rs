//! The generated reference.

use std::{fs, panic};

use skills_clap::reference;

use crate::program::command;

#[test]
fn lists_what_is_visible_once() {
    insta::assert_snapshot!(reference(command()));
}

#[test]
fn a_copy_that_is_missing_or_stale_fails() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("cli.md");
    let fresh = reference(command());
    let failure = || {
        let cause = panic::catch_unwind(|| fresh.assert_fresh(&path)).err();
        cause.map(|cause| *cause.downcast::<String>().unwrap())
    };
    assert!(failure().unwrap().contains("is missing"));
    fs::write(&path, fresh.to_string().replace('\n', "\r\n")).unwrap();
    assert_eq!(failure(), None);
    fs::write(&path, fresh.to_string().replace("Keeps", "Kept")).unwrap();
    assert!(failure().unwrap().contains("line 5:\n- Kept notes.\n+ Keeps notes.\nhelp: "));
}
