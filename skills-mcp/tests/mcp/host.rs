//! A server with a tool and a resource of its own, which passes the rest on.

use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, tool, tool_router};
use serde_json::json;
use skills_mcp::SkillsServer;

use crate::support::*;

type Context = RequestContext<RoleServer>;
type Paging = Option<PaginatedRequestParams>;
type Answer<T> = Result<T, ErrorData>;

const STATUS: &str = "host://status";

struct Host(SkillsServer);

#[tool_router]
impl Host {
    #[tool(description = "Answers pong.")]
    fn ping_host(&self) -> String {
        "pong".into()
    }
}

impl ServerHandler for Host {
    fn get_info(&self) -> ServerConfig {
        let own = json!({"tools": {"listChanged": true}, "extensions": {"org.example/own": {}}});
        ServerConfig::new(self.0.extend_capabilities(serde_json::from_value(own).unwrap()))
    }

    async fn list_tools(&self, _: Paging, _: Context) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(
            [Self::tool_router().list_all(), self.0.tools()].concat(),
        ))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        cx: Context,
    ) -> Answer<CallToolResponse> {
        if self.0.handles_tool(&call.name) {
            return self.0.call_tool(call, cx).await;
        }
        Self::tool_router().call(ToolCallContext::new(self, call, cx)).await
    }

    async fn list_resources(&self, page: Paging, cx: Context) -> Answer<ListResourcesResult> {
        let is_first = page.as_ref().is_none_or(|page| page.cursor.is_none());
        let mut result = self.0.list_resources(page, cx).await?;
        if is_first {
            result.resources.push(Resource::new(STATUS, "status"));
        }
        Ok(result)
    }

    async fn read_resource(
        &self,
        read: ReadResourceRequestParams,
        cx: Context,
    ) -> Answer<ReadResourceResponse> {
        if self.0.handles_uri(&read.uri) {
            return self.0.read_resource(read, cx).await;
        }
        Ok(ReadResourceResult::new(vec![ResourceContents::text("fine", read.uri)]).into())
    }

    async fn read_resource_directory(
        &self,
        read: ReadResourceDirectoryRequestParams,
        cx: Context,
    ) -> Answer<ListResourcesResult> {
        self.0.read_resource_directory(read, cx).await
    }

    async fn list_skills(&self, page: Paging, cx: Context) -> Answer<ListSkillsResult> {
        self.0.list_skills(page, cx).await
    }

    async fn get_skill(&self, get: GetSkillRequestParams, cx: Context) -> Answer<GetSkillResult> {
        self.0.get_skill(get, cx).await
    }
}

async fn host() -> Client {
    connect(Host(SkillsServer::new(registry([skill("a").resource("x", b"bytes")])))).await
}

#[tokio::test]
async fn the_host_keeps_its_capabilities() {
    assert_eq!(
        json!(host().await.peer_info().unwrap().capabilities),
        json!({
            "tools": {"listChanged": true},
            "resources": {},
            "extensions": {"org.example/own": {}, "io.modelcontextprotocol/skills": {"directoryRead": true}},
        })
    );
}

#[tokio::test]
async fn both_sets_of_tools_answer() {
    let client = host().await;
    assert_eq!(client.list_all_tools().await.unwrap().len(), 5);
    assert_eq!(call(&client, "ping_host", json!({})).await.unwrap(), "pong");
    let arguments = json!({"name": "a", "path": "x"});
    assert_eq!(call(&client, "read_skill_resource", arguments).await.unwrap(), "bytes");
}

#[tokio::test]
async fn the_extension_works_beside_the_hosts_resources() {
    let client = host().await;
    assert_eq!(listed_names(&client).await, ["a"]);
    let entry = client.get_skill(GetSkillRequestParams::new("skill://a/SKILL.md")).await.unwrap();
    manifest(&entry.skill)[1].verify(&read(&client, "skill://a/x").await.unwrap()).unwrap();
    let root = client.read_resource_directory(ReadResourceDirectoryRequestParams::new("skill://a"));
    assert_eq!(root.await.unwrap().resources.len(), 2);

    assert_eq!(client.list_all_resources().await.unwrap().len(), 2);
    assert_eq!(read(&client, STATUS).await.unwrap(), b"fine");
}
