//! The skills and the block, killed before each call that changes the disk. `.ci/run kills` runs this.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::tool::Machine;

const CALLS: [&str; 6] = ["rename", "renameat", "renameat2", "unlink", "rmdir", "mkdir"];

fn files(machine: &Machine) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let mut pending = vec![String::from("project")];
    while let Some(path) = pending.pop() {
        if machine.path(&path).is_dir() {
            pending.extend(
                machine.names(&path).split_whitespace().map(|name| format!("{path}/{name}")),
            );
        } else {
            files.insert(path.clone(), fs::read_to_string(machine.path(&path)).unwrap());
        }
    }
    files
}

proptest! {
    #![proptest_config(Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(28),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    #[ignore = "needs strace"]
    fn the_next_run_finishes_the_skills_and_the_block(
        installed in select(vec!["", " notes", " rules"]),
        own_file in select(vec!["CLAUDE.md", "AGENTS.md", "README.md"]),
        version in 2..4,
        command in select(vec!["refresh", "skills update", "skills install", "skills uninstall"]),
    ) {
        let call = format!("{version} {command}");
        let prepare = || {
            let machine = Machine::with(&["home/.claude"]);
            machine.write(&format!("project/{own_file}"), "Mine.\n");
            machine.run(&format!("1 skills install{installed} --agents-md"));
            machine
        };
        let finish = |machine: &Machine| {
            let run = machine.run(&call);
            assert_eq!(run.status, 0, "{}{}", run.out, run.err);
            files(machine)
        };
        let expected = finish(&prepare());

        let mut kills = 0;
        for system_call in CALLS {
            for nth in 1.. {
                let machine = prepare();
                let strace = format!("strace -f --seccomp-bpf -o /dev/null -e trace={system_call} -e inject={system_call}:signal=KILL:when={nth}");
                let status = machine.run_after(&format!("WRAPPER='{strace}';"), &call).status;
                prop_assert_eq!(&finish(&machine), &expected, "after {} {}", system_call, nth);
                if status == 0 {
                    break;
                }
                kills += 1;
            }
        }
        prop_assert!(kills > 0);
    }
}
