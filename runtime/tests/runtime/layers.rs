//! Children of a registry, and forks of a conversation.

use proptest::prelude::*;
use skills_runtime::{Disclosure, Registry};

use crate::support::{SKILLS, is_deferred, load, skill};

fn bodies(registry: &Registry) -> Vec<String> {
    registry.skills().iter().map(|skill| format!("{}={}", skill.name(), skill.body())).collect()
}

#[test]
fn a_child_follows_its_parent_which_does_not_see_it() {
    let parent = Registry::from_iter([skill("maps", "old"), skill("tides", "old")]);
    let child = parent.child();
    let mut chat = child.conversation();
    child.add(skill("maps", "own"));
    child.disable("tides");
    parent.add(skill("winds", "new"));
    assert_eq!(bodies(&child), ["maps=own", "winds=new"]);
    assert_eq!(bodies(&parent), ["maps=old", "tides=old", "winds=new"]);
    assert_eq!(child.shadowed()[0].hidden().body(), "old");
    assert!(parent.shadowed().is_empty());
    assert!(load(&mut chat, "winds").is_ok() && load(&mut chat, "tides").is_err());

    parent.disable("winds");
    child.enable("winds");
    assert_eq!(bodies(&child), ["maps=own"]);
}

#[test]
fn a_fork_has_the_settings_and_nothing_loaded() {
    let mut chat = Registry::from(&SKILLS).conversation().with_disclosure(Disclosure::Deferred);
    load(&mut chat, "notes").unwrap();
    let fork = chat.fork();
    assert!(is_deferred(&fork) && fork.active().is_empty());
    assert_eq!(chat.active().len(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(21),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn three_layers_agree_with_a_plain_map(steps in prop::collection::vec((0..3usize, 0..4u8, "[a-e]"), 0..30)) {
        let top = Registry::new();
        let middle = top.child();
        let registries = [top, middle.clone(), middle.child()];
        let mut added = [const { std::collections::BTreeSet::new() }; 3];
        let mut disabled = added.clone();
        for (layer, action, name) in steps {
            match action {
                0 => {
                    registries[layer].add(skill(&name, &layer.to_string()));
                    added[layer].insert(name);
                }
                1 => {
                    registries[layer].remove(&name);
                    added[layer].remove(&name);
                }
                2 => {
                    registries[layer].disable(&name);
                    disabled[layer].insert(name);
                }
                _ => {
                    registries[layer].enable(&name);
                    disabled[layer].remove(&name);
                }
            }
            let mut expected = std::collections::BTreeMap::new();
            for (layer, registry) in registries.iter().enumerate() {
                expected.extend(added[layer].iter().map(|name| (name, format!("{name}={layer}"))));
                expected.retain(|name, _| disabled[..=layer].iter().all(|names| !names.contains(*name)));
                let expected: Vec<_> = expected.values().cloned().collect();
                prop_assert_eq!(&bodies(registry), &expected);
                let hits = registry.search("meeting notes", 9);
                let mut found: Vec<_> =
                    hits.iter().map(|hit| format!("{}={}", hit.skill().name(), hit.skill().body())).collect();
                found.sort();
                prop_assert_eq!(found, expected);
            }
        }
    }
}
