//! Search, on requests that their publisher labelled.

use serde_json::{Value, json};
use skills_runtime::{Registry, Skill, Strictness};
use validation::shared_json;

/// How many requests have the right skill first, and how many among the first five.
fn measure(title: &str, bodies: &Value, retype: fn(&str) -> String) -> (usize, usize) {
    let data = shared_json("search/queries.json");
    let skill = |(name, description): (&String, &Value)| {
        let body = bodies[name].as_str().unwrap_or_default();
        let text = format!("---\nname: {}\ndescription: {description}\n---\n{body}", json!(name));
        Skill::parse(text, Strictness::Lenient).unwrap().0
    };
    let registry: Registry = data["skills"].as_object().unwrap().iter().map(skill).collect();
    let requests = data["queries"].as_array().unwrap();
    let rank = |request: &Value| {
        let hits = registry.search(&retype(request["query"].as_str().unwrap()), 5);
        hits.iter().position(|hit| hit.skill().name() == request["skill"])
    };
    let ranks: Vec<_> = requests.iter().filter_map(rank).collect();
    let first = ranks.iter().filter(|&&rank| rank == 0).count();
    println!(
        "search, {title}: of {} requests, {first} first and {} in the first five",
        requests.len(),
        ranks.len()
    );
    (first, ranks.len())
}

#[test]
fn with_bodies() {
    let (first, in_five) =
        measure("with bodies", &shared_json("search/bodies.json"), str::to_owned);
    // 78% and 96% of 378.
    assert!(first >= 295 && in_five >= 363);
}

#[test]
fn without_bodies() {
    let (first, in_five) = measure("without bodies", &Value::Null, str::to_owned);
    // What the first release found.
    assert!(first >= 246 && in_five >= 336);
}

#[test]
fn with_the_third_letter_of_each_long_word_dropped() {
    let mistype = |query: &str| {
        let words = query.split(' ').map(|word| {
            let is_long = word.len() > 6 && word.is_ascii();
            if is_long { [&word[..2], &word[3..]].concat() } else { word.into() }
        });
        words.collect::<Vec<_>>().join(" ")
    };
    let (_, in_five) = measure("with typos", &shared_json("search/bodies.json"), mistype);
    assert!(in_five >= 336);
}
