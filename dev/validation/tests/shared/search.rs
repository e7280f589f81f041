//! Search, on requests that their publisher labelled.

use serde_json::json;
use skills_runtime::{Registry, Skill, Strictness};
use validation::shared_json;

#[test]
fn the_right_skill_is_among_the_first_five_for_four_requests_in_five() {
    let data = shared_json("search/queries.json");
    let skill = |(name, description)| {
        let text = format!("---\nname: {}\ndescription: {description}\n---\n", json!(name));
        Skill::parse(text, Strictness::Lenient).unwrap().0
    };
    let registry: Registry = data["skills"].as_object().unwrap().iter().map(skill).collect();
    let requests = data["queries"].as_array().unwrap();
    let ranks: Vec<_> = requests
        .iter()
        .filter_map(|request| {
            let hits = registry.search(request["query"].as_str().unwrap(), 5);
            hits.iter().position(|hit| hit.skill().name() == request["skill"])
        })
        .collect();
    let first = ranks.iter().filter(|&&rank| rank == 0).count();
    println!(
        "search: of {} requests, {} in the first five and {first} first",
        requests.len(),
        ranks.len()
    );
    assert!(ranks.len() * 5 >= requests.len() * 4);
}
