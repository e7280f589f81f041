//! Runs the real binary, and speaks JSON-RPC to it.

mod http;
mod stdio;

use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

const PROTOCOL: &str = "2026-07-28";

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-server"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// A request that needs no handshake before it.
fn request(method: &str, mut params: Value) -> String {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": PROTOCOL,
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

#[test]
fn bad_options_get_a_clear_error() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (arguments, message) in [
        (["--dir", "no-such-folder"], "cannot read no-such-folder"),
        (["--http", "8000"], "an IP address and a port"),
        (["--http", &taken.local_addr().unwrap().to_string()], "cannot listen on"),
    ] {
        let output = spawn(&arguments).wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && stderr.contains(message), "{stderr}");
    }
}
