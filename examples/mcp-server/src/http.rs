//! The Streamable HTTP transport.

use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;

use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use skills_mcp::SkillsServer;
use tokio::net::TcpListener;

pub fn loopback_address(text: &str) -> Result<SocketAddr, String> {
    match text.parse::<SocketAddr>() {
        Ok(address) if address.ip().is_loopback() => Ok(address),
        Ok(_) => Err("this server has no authentication, so it listens only on loopback".into()),
        Err(_) => Err("expected an IP address and a port, such as 127.0.0.1:8000".into()),
    }
}

pub async fn serve(server: SkillsServer, address: SocketAddr) -> Result<(), Box<dyn Error>> {
    let listener = TcpListener::bind(address)
        .await
        .map_err(|error| format!("cannot listen on {address}: {error}"))?;
    // The server keeps nothing for a client, so it needs no sessions. Checking `Host` and `Origin`
    // keeps a web page in the user's browser from reading the skills.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_allowed_hosts(["localhost".into(), address.ip().to_string()])
        .enforce_origin_validation();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);

    eprintln!("listening on http://{}/mcp", listener.local_addr()?);
    axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?;
    Ok(())
}

#[test]
fn only_a_loopback_address_is_accepted() {
    assert!(loopback_address("[::1]:8000").is_ok());
    assert!(loopback_address("0.0.0.0:8000").unwrap_err().contains("only on loopback"));
}
