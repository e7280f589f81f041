//! `list_changed`, on both kinds of protocol.

use std::time::Duration;

use rmcp::model::{ProtocolVersion, ServerNotification, SubscriptionFilter};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, NotificationContext};
use rmcp::{ClientHandler, RoleClient, ServiceExt};
use skills_mcp::SkillsServer;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::support::*;

const PATIENCE: Duration = Duration::from_secs(30);

struct Listener(mpsc::UnboundedSender<()>);

impl ClientHandler for Listener {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.send(()).unwrap();
    }
}

#[tokio::test]
async fn a_client_is_told_of_a_change_and_of_nothing_else() {
    let registry = registry([skill("a")]);
    let (sender, mut told) = mpsc::unbounded_channel();
    let (server_end, client_end) = tokio::io::duplex(1 << 16);
    let (_server, _client) = tokio::join!(
        SkillsServer::new(registry.clone()).serve(server_end),
        Listener(sender).serve(client_end)
    );
    registry.add(skill("b").build().unwrap());
    timeout(PATIENCE, told.recv()).await.unwrap().unwrap();
    registry.replace(skill("b").metadata("team", "storage").build().unwrap());
    timeout(PATIENCE, told.recv()).await.unwrap().unwrap();
    registry.add(skill("hidden").hidden_from_model().build().unwrap());
    assert!(timeout(Duration::from_millis(600), told.recv()).await.is_err());
}

#[tokio::test]
async fn a_subscription_is_told_too() {
    let registry = registry([skill("a")]);
    let (server_end, client_end) = tokio::io::duplex(1 << 16);
    let server = SkillsServer::new(registry.clone());
    tokio::spawn(async { server.serve(server_end).await.unwrap().waiting().await });
    let lifecycle =
        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
    let client = ().serve_with_lifecycle(client_end, lifecycle).await.unwrap();
    let mut subscription =
        client.listen(SubscriptionFilter::builder().tools_list_changed().build()).await.unwrap();
    registry.disable("a");
    let told = timeout(PATIENCE, subscription.next()).await.unwrap().unwrap();
    assert!(matches!(told, Some(ServerNotification::ToolListChangedNotification(_))), "{told:?}");
}
