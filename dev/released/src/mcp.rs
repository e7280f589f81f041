//! Serves skills over the Model Context Protocol.

use std::error::Error;

use rmcp::model::{ServerCapabilities, Tool};
use rmcp::{Peer, RoleServer, ServiceExt};
use skills_mcp::{OmissionKind, SkillsServer};
use skills_runtime::{Conversation, Registry};

use crate::share;

pub async fn serve(registry: Registry) -> Result<(), Box<dyn Error>> {
    let server =
        SkillsServer::new(registry).with_omission_handler(|omission| eprintln!("{omission}"));
    for omission in server.omissions() {
        eprintln!("{}: {}", omission.skill().name(), is_about_text(omission.kind()));
    }
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

fn is_about_text(kind: OmissionKind) -> bool {
    use OmissionKind::{Description, Frontmatter, Irregular, Name, Path, TooLarge, Unreadable};
    match kind {
        Irregular(_) | Name | Description | Frontmatter => true,
        Path | TooLarge | Unreadable => false,
        _ => unimplemented!("a later release added {kind:?}"),
    }
}

pub fn in_your_own_server(
    conversation: Conversation,
    own: ServerCapabilities,
    peer: Peer<RoleServer>,
) {
    let server = SkillsServer::from_conversation(conversation);
    let _: ServerCapabilities = server.extend_capabilities(own);
    let _: Option<String> = server.instructions();
    let _: Vec<Tool> = server.tools();
    let _: [bool; 2] = [server.handles_tool("ping"), server.handles_uri("file:///a")];
    server.notify_changes(peer);
    share(server);
}
