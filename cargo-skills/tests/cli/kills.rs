//! `pack`, killed before each call that changes the disk. `.ci/run kills` runs this.

use std::fs;
use std::os::unix::process::ExitStatusExt;

use proptest::collection::btree_map;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Folder, skill_md};

/// `d` and `d/x` let a file become a folder, and the reverse.
const PATHS: [&str; 5] = ["a/d", "a/d/x", "a/y", "b/d", "b/d/x"];
const CALLS: [&str; 6] = ["rename", "renameat", "renameat2", "unlink", "rmdir", "mkdir"];

type Sources = std::collections::BTreeMap<&'static str, &'static str>;

fn sources() -> impl Strategy<Value = Sources> {
    btree_map(select(&PATHS[..]), select(vec!["1", "2"]), 0..4)
}

fn set_sources(folder: &Folder, sources: &Sources) {
    let _ = fs::remove_dir_all(folder.path("skills"));
    folder.skill("skills/c");
    for (path, text) in sources {
        let name = &path[..1];
        folder.write(&format!("skills/{name}/SKILL.md"), skill_md(name, "", text));
        if !sources.contains_key(format!("{path}/x").as_str()) {
            folder.write(&format!("skills/{path}"), text);
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 18,
        rng_seed: RngSeed::Fixed(28),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    #[ignore = "needs strace"]
    fn the_next_pack_finishes_and_keeps_the_users_file(
        old in proptest::option::weighted(0.8, sources()),
        new in sources(),
        kind in select(vec!["plugin", "plugin", "skill", "well-known"]),
    ) {
        let pack = format!("pack --as {kind} --out out skills");
        let prepare = || {
            let folder = Folder::new();
            if let Some(old) = &old {
                set_sources(&folder, old);
                assert_eq!(folder.run(&pack).status, 0);
            }
            set_sources(folder.write("out/skills/c/mine", "mine"), &new);
            folder
        };
        let finish = |folder: &Folder| {
            let run = folder.run(&pack);
            assert_eq!(run.status, 0, "{}", run.stderr);
            let relative = |(path, bytes): (std::path::PathBuf, _)| {
                (path.strip_prefix(folder.path("")).unwrap().to_owned(), bytes)
            };
            folder.tree().into_iter().map(relative).collect::<Vec<_>>()
        };
        let expected = finish(&prepare());

        let mut kills = 0;
        for call in CALLS {
            for nth in 1.. {
                let folder = prepare();
                let mut strace = folder.program("strace");
                strace.args(["-o", "/dev/null", "-e", &format!("inject={call}:signal=KILL:when={nth}")]);
                strace.args([env!("CARGO_BIN_EXE_cargo-skills"), "skills"]).args(pack.split(' '));
                let status = strace.output().expect("strace is installed").status;
                prop_assert!(finish(&folder) == expected, "after {} {}", call, nth);
                if status.signal().is_none() {
                    prop_assert!(status.success());
                    break;
                }
                kills += 1;
            }
        }
        prop_assert!(kills > 0 || old == Some(new));
    }
}
