//! The tools, for clients without the extension.

use rmcp::model::{CallToolRequestParams, ErrorCode};
use serde_json::json;
use skills_mcp::SkillsServer;
use skills_runtime::{Registry, Tool, ToolNames};

use crate::support::*;

#[tokio::test]
async fn the_load_tool_carries_the_current_catalog() {
    let registry = Registry::new();
    let client = serve(&registry).await;
    assert_eq!(client.list_all_tools().await.unwrap(), []);

    registry.add(skill("fresh").build().unwrap());
    let tools = client.list_all_tools().await.unwrap();
    let names: Vec<_> = tools.iter().map(|tool| &*tool.name).collect();
    assert_eq!(names, ["load_skill", "read_skill_resource", "list_skills", "search_skills"]);
    assert!(tools[0].description.as_ref().unwrap().ends_with(&format!("- fresh: {DESCRIPTION}")));
    assert_eq!(tools[0].input_schema["properties"]["name"].get("enum"), None);
    assert_eq!(tools[0].annotations.as_ref().unwrap().read_only_hint, Some(true));
}

#[tokio::test]
async fn a_large_catalog_gives_way_to_search() {
    let client = serve(&registry((0..300).map(|n| skill(&format!("s{n}"))))).await;
    let description = client.list_all_tools().await.unwrap().remove(0).description.unwrap();
    assert!(description.len() < 1000 && description.contains("search_skills"), "{description}");
    assert!(
        call(&client, "search_skills", json!({"query": "s42"})).await.unwrap().contains("- s42 ")
    );
}

#[tokio::test]
async fn no_client_is_told_that_a_skill_is_already_loaded() {
    let server = SkillsServer::new(registry([skill("a")]));
    let one = connect(server.clone()).await;
    let other = connect(server).await;
    for client in [&one, &other, &one] {
        assert!(
            call(client, "load_skill", json!({"name": "a"})).await.unwrap().contains(BODY.trim())
        );
    }
}

#[tokio::test]
async fn a_conversation_gives_its_settings_but_not_what_it_loaded() {
    let registry = registry([skill("a"), skill("deploy").hidden_from_model()]);
    let names = ToolNames::default().with_tool(Tool::Load, "open").unwrap();
    let mut conversation = registry.conversation().with_tool_names(names);
    conversation.activate("a").unwrap();
    conversation.activate("deploy").unwrap();
    let client = connect(SkillsServer::from_conversation(conversation)).await;

    assert!(call(&client, "open", json!({"name": "a"})).await.unwrap().contains(BODY.trim()));
    let hidden = json!({"name": "deploy", "path": "SKILL.md"});
    assert!(call(&client, "read_skill_resource", hidden).await.unwrap_err().contains("no skill"));
}

#[tokio::test]
async fn the_tools_do_not_show_a_skill_hidden_from_the_model() {
    let client = serve(&registry([skill("a"), skill("deploy").hidden_from_model()])).await;
    assert!(!json!(client.list_all_tools().await.unwrap()).to_string().contains("deploy"));
    assert!(!call(&client, "list_skills", json!({})).await.unwrap().contains("deploy"));
    assert!(call(&client, "load_skill", json!({"name": "deploy"})).await.is_err());
}

#[tokio::test]
async fn a_bad_call_is_for_the_model_and_an_unknown_tool_for_the_client() {
    let client = serve(&registry([skill("review")])).await;
    let typo = call(&client, "load_skill", json!({"name": "reveiw"})).await.unwrap_err();
    assert!(typo.contains("Available: review"), "{typo}");
    let bare = |tool| client.call_tool(CallToolRequestParams::new(tool));
    assert_eq!(bare("load_skill").await.unwrap().is_error, Some(true));
    assert_eq!(bare("list_skills").await.unwrap().is_error, Some(false));
    assert_eq!(code(bare("other").await), ErrorCode::INVALID_PARAMS);
}

#[tokio::test]
async fn instructions_fit_in_two_kilobytes_and_load_is_never_deferred() {
    for (count, last) in [(3, DESCRIPTION), (35, "…"), (100, "- s99")] {
        let client = serve(&registry((0..count).map(|n| skill(&format!("s{n}"))))).await;
        let text = client.peer_info().unwrap().instructions.clone().unwrap();
        assert!(
            text.len() <= 2000 && text.contains("load_skill") && text.ends_with(last),
            "{text}"
        );
        let load = client.list_all_tools().await.unwrap().remove(0);
        assert_eq!(json!(load)["_meta"], json!({"anthropic/alwaysLoad": true}));
    }
}

#[tokio::test]
async fn results_are_paged_and_an_image_is_sent_as_one() {
    let long = skill("a").body("é".repeat(50_000)).resource("a.gif", &b"GIF89a\0"[..]);
    let client = serve(&registry([long])).await;
    let page = call(&client, "load_skill", json!({"name": "a"})).await.unwrap();
    assert!(page.len() <= 24_000 && page.contains("To go on, call read_skill_resource"));
    let arguments = rmcp::model::object(json!({"name": "a", "path": "a.gif"}));
    let result = client
        .call_tool(CallToolRequestParams::new("read_skill_resource").with_arguments(arguments))
        .await;
    assert_eq!(
        json!(result.unwrap().content[1]),
        json!({"type": "image", "mimeType": "image/gif", "data": "R0lGODlhAA=="})
    );
}

#[tokio::test]
async fn a_filter_holds_for_the_extension_too() {
    let conversation =
        registry([skill("a"), skill("b")]).conversation().with_filter(|skill| skill.name() == "a");
    let client = connect(SkillsServer::from_conversation(conversation)).await;
    assert_eq!(listed_names(&client).await, ["a"]);
    assert!(read(&client, "skill://b/SKILL.md").await.is_err());
}

#[tokio::test]
async fn a_limit_of_the_hosts_holds_even_if_it_is_the_runtimes_default() {
    let conversation = registry([skill("a").body("é".repeat(50_000))]).conversation();
    let default_limit = 256 * 1024;
    let server = SkillsServer::from_conversation(conversation.with_max_result_bytes(default_limit));
    let client = connect(server).await;
    let whole = call(&client, "load_skill", json!({"name": "a"})).await.unwrap();
    assert_eq!(whole.matches('é').count(), 50_000);
}
