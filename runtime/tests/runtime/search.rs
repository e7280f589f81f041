//! What a body adds to search.

use skills_runtime::{Registry, Skill};

fn registry(skills: &[(&str, &str, &str)]) -> Registry {
    let each = skills
        .iter()
        .map(|&(name, description, body)| Skill::builder(name, description).body(body));
    each.map(|skill| skill.build().unwrap()).collect()
}

fn found(registry: &Registry, query: &str) -> Vec<String> {
    registry.search(query, 5).iter().map(|hit| hit.skill().name().into()).collect()
}

#[test]
fn a_word_of_the_body_is_found_even_with_a_typo() {
    let all = registry(&[
        ("beds", "Plans a garden.", "Rotate the Brassicas yearly."),
        ("bread", "Bakes a loaf.", "Knead."),
    ]);
    for query in ["brassica", "brasicas", "brassicsa", "brassikas", "braassicas", "gardne"] {
        assert_eq!(found(&all, query), ["beds"], "{query}");
    }
    assert!(found(&all, "lofa").is_empty());
}

#[test]
fn a_description_beats_a_passing_word_in_a_long_body() {
    let long = "Water the beds, and keep the invoices. ".repeat(2) + &"Weed each row. ".repeat(100);
    let all = registry(&[("beds", "Plans a garden.", &long), ("books", "Files invoices.", "Go.")]);
    assert_eq!(found(&all, "invoices"), ["books", "beds"]);
}

#[test]
fn chinese_counts_only_in_a_description() {
    let all = registry(&[
        ("tests", "编写测试", "先写代码"),
        ("review", "审查代码", "运行测试 with pytest"),
    ]);
    assert_eq!(
        (found(&all, "测试"), found(&all, "pytest")),
        (vec!["tests".into()], vec!["review".into()])
    );
}
