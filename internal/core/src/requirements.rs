//! Which skills must stay, because others require them.

use std::collections::{BTreeMap, BTreeSet};

/// Names of skills, by the name of one.
pub type Names = BTreeMap<String, Vec<String>>;

/// The skills in `leaving` that must stay, because one that stays requires them, directly or not.
/// Each comes with the skills that require it. `requirements` has every skill that is there, with
/// the skills that it requires.
pub fn still_needed(leaving: &BTreeSet<&str>, requirements: &Names) -> Names {
    let mut needed = Names::new();
    let mut staying: Vec<_> =
        requirements.keys().filter(|name| !leaving.contains(name.as_str())).collect();
    while let Some(dependent) = staying.pop() {
        let Some(required) = requirements.get(dependent) else { continue };
        for name in required.iter().filter(|name| leaving.contains(name.as_str())) {
            if !needed.contains_key(name) {
                staying.push(name);
            }
            needed.entry(name.clone()).or_default().push(dependent.clone());
        }
    }
    for dependents in needed.values_mut() {
        dependents.sort();
    }
    needed
}

#[cfg(test)]
mod tests {
    use super::{Names, still_needed};

    #[test]
    fn a_cycle_leaves_together_unless_something_else_needs_it() {
        let names = |pairs: &[(&str, &[&str])]| -> Names {
            let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
            pairs.iter().map(|&(name, others)| (name.into(), owned(others))).collect()
        };
        let all = names(&[("a", &["b"]), ("b", &["c"]), ("c", &["b"])]);
        assert_eq!(still_needed(&["a", "b", "c"].into(), &all), Names::new());
        assert_eq!(
            still_needed(&["b", "c"].into(), &all),
            names(&[("b", &["a", "c"]), ("c", &["b"])])
        );
    }
}
