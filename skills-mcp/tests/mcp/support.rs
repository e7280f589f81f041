//! Skills to serve, and a client to ask for them.

use std::fmt::Debug;
use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    CallToolRequestParams, ErrorCode, ReadResourceRequestParams, ResourceContents, Skill as Entry,
    SkillResource, SkillResources,
};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServerHandler, ServiceError, ServiceExt};
use serde_json::Value;
use skills_mcp::SkillsServer;
use skills_runtime::{Registry, Skill, SkillBuilder, Source};

pub type Client = RunningService<RoleClient, ()>;

pub const DESCRIPTION: &str = "Stands for a skill. Use when testing a server.";
pub const BODY: &str = "Follow these steps.\n";

pub async fn connect(server: impl ServerHandler) -> Client {
    let (server_end, client_end) = tokio::io::duplex(1 << 16);
    tokio::spawn(async { server.serve(server_end).await.unwrap().waiting().await });
    ().serve(client_end).await.unwrap()
}

pub async fn serve(registry: &Registry) -> Client {
    connect(SkillsServer::new(registry.clone())).await
}

pub fn skill(name: &str) -> SkillBuilder {
    Skill::builder(name, DESCRIPTION).body(BODY)
}

pub fn registry(skills: impl IntoIterator<Item = SkillBuilder>) -> Registry {
    skills.into_iter().map(|skill| skill.build().unwrap()).collect()
}

pub fn skill_md(name: &str, extra: &str) -> String {
    format!("---\nname: {name}\ndescription: {DESCRIPTION}\n{extra}---\n{BODY}")
}

/// Writes `files` under `dir`, and loads the skills there whatever is wrong with them.
pub fn on_disk(dir: &Path, files: &[(&str, &str)]) -> Registry {
    for (path, text) in files {
        let path = dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let registry = Registry::new();
    let _report = registry.load(Source::dir(dir)).unwrap();
    registry
}

pub async fn listed_names(client: &Client) -> Vec<String> {
    client.list_all_skills().await.unwrap().iter().map(|entry| entry.name().into()).collect()
}

pub fn manifest(entry: &Entry) -> &[SkillResource] {
    match &entry.resources {
        SkillResources::Files(files) => files,
        other => panic!("no manifest: {other:?}"),
    }
}

pub async fn read(client: &Client, uri: &str) -> Result<Vec<u8>, ServiceError> {
    let result = client.read_resource(ReadResourceRequestParams::new(uri)).await?;
    match &result.contents[..] {
        [ResourceContents::TextResourceContents { text, .. }] => Ok(text.clone().into()),
        [ResourceContents::BlobResourceContents { blob, .. }] => {
            Ok(BASE64_STANDARD.decode(blob).unwrap())
        }
        other => panic!("not one file: {other:?}"),
    }
}

/// The text of a tool's result, as an `Err` if the result is marked as an error.
pub async fn call(client: &Client, tool: &'static str, arguments: Value) -> Result<String, String> {
    let request = CallToolRequestParams::new(tool).with_arguments(rmcp::model::object(arguments));
    let result = client.call_tool(request).await.unwrap();
    let text = result.content[0].as_text().unwrap().text.clone();
    if result.is_error == Some(true) { Err(text) } else { Ok(text) }
}

#[track_caller]
pub fn code(result: Result<impl Debug, ServiceError>) -> ErrorCode {
    match result {
        Err(ServiceError::McpError(error)) => error.code,
        other => panic!("not an error from the server: {other:?}"),
    }
}
