//! Token counts by real tokenizers.

use serde_json::{Value, json};
use skills_core::tokens::estimate as estimate_tokens;
use skills_runtime::{Conversation, Disclosure, Provider, Registry, Skill, Source, Strictness};
use validation::shared;

fn skills(dir: &str) -> Vec<Skill> {
    let registry = Registry::new();
    let _known_violations = registry.load(Source::dir(shared(dir))).unwrap();
    registry.skills()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[test]
fn the_estimate_is_within_fifteen_percent() {
    for (name, tokenizer) in [
        ("o200k_base", tiktoken_rs::o200k_base_singleton()),
        ("cl100k_base", tiktoken_rs::cl100k_base_singleton()),
    ] {
        for dir in ["real-skills/skills", "real-skills/skills/superpowers-zh"] {
            let skills = skills(dir);
            let error = |text: &str| {
                (estimate_tokens(text) as f64 / tokenizer.encode_ordinary(text).len() as f64 - 1.0)
                    .abs()
            };
            let bodies = median(skills.iter().map(|skill| error(skill.body())));
            println!(
                "estimate: {name}, {} skills: median error {:.1}%",
                skills.len(),
                bodies * 100.0
            );
            assert!(bodies <= 0.15);
        }
    }
}

#[test]
fn loading_on_demand_costs_a_fraction_of_inlining() {
    let count = |text: &str| tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len();
    let all = skills("real-skills/skills");
    for size in [10, 50, 156] {
        // Evenly spaced by name, and without this machine's paths in the catalog.
        let sample = (0..size).map(|index| &all[index * all.len() / size]);
        let embed = |skill: &Skill| Skill::parse(skill.skill_md(), Strictness::Lenient).unwrap().0;
        let registry: Registry = sample.clone().map(embed).collect();
        let conversation = registry.conversation().with_disclosure(Disclosure::UpFront);
        let inlined: usize = sample.clone().map(|skill| count(skill.body())).sum();
        let prompt = count(&conversation.system_prompt());
        let tools = count(&Value::from(conversation.tools_json(Provider::Anthropic)).to_string());

        let on_disk: Registry = sample.cloned().collect();
        let load = |skill: Skill| {
            on_disk.conversation().call("load_skill", &json!({"name": skill.name()})).ok()
        };
        let without_folder = |text: &str| {
            text.lines()
                .filter(|line| !line.starts_with("Directory: "))
                .collect::<Vec<_>>()
                .join("\n")
        };
        let loads: Vec<_> = on_disk
            .skills()
            .into_iter()
            .filter_map(load)
            .map(|output| count(&without_folder(output.text())))
            .collect();
        let mean_load = loads.iter().sum::<usize>() / loads.len();
        let total = prompt + tools + mean_load;
        println!(
            "cost: {size} skills: inlined {inlined}; prompt {prompt} + tools {tools} + mean load {mean_load} = {total}"
        );
        assert!(total * 3 < inlined);
    }
}

#[test]
fn deferred_tools_cost_nothing_until_their_skill_is_loaded() {
    let tools: Vec<_> =
        (0..100).map(|index| format!("service_{}_action_{}", index / 5, index % 5)).collect();
    let skill = |(index, tools): (usize, &[String])| {
        let description = format!("Works with service {index}. Use when the user asks about it.");
        let builder = Skill::builder(format!("service-{index}"), description);
        tools
            .iter()
            .fold(builder, |builder, tool| builder.allowed_tool(tool))
            .body("Go.")
            .build()
            .unwrap()
    };
    let registry: Registry = tools.chunks(5).enumerate().map(skill).collect();
    let count = |conversation: &Conversation| {
        let mut definitions = conversation.tools_json(Provider::Anthropic);
        for name in tools.iter().filter(|name| conversation.offers(name)) {
            let properties = json!({
                "id": {"type": "string", "description": "The record to work on."},
                "note": {"type": "string", "description": "A note to store with it."},
            });
            let schema = json!({"type": "object", "properties": properties, "required": ["id"]});
            definitions.push(json!({"name": name, "description": "Changes one record, and returns it as it then is.", "input_schema": schema}));
        }
        tiktoken_rs::o200k_base_singleton()
            .encode_ordinary(&Value::from(definitions).to_string())
            .len()
    };
    let all = count(&registry.conversation());
    let mut conversation = registry.conversation().with_deferred_tools(tools.clone());
    let at_first = count(&conversation);
    conversation.activate("service-3").unwrap();
    let with_one = count(&conversation);
    println!(
        "tools: 100 in 20 skills: all {all}; deferred {at_first}; with one skill loaded {with_one}"
    );
    assert!(at_first < with_one && with_one * 10 < all);
}
