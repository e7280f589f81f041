//! `--http`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use serde_json::json;

use crate::{PROTOCOL, request, spawn};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start() -> Self {
        let mut server =
            Self { process: spawn(&["--http", "127.0.0.1:0"]), address: String::new() };
        let mut line = String::new();
        BufReader::new(server.process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim_end().strip_prefix("listening on http://").expect(&line);
        server.address = url.strip_suffix("/mcp").unwrap().into();
        server
    }

    /// The whole response to a call of `load_skill`, on a new connection.
    fn load_skill(&self, extra_headers: &str) -> String {
        let body = request(
            "tools/call",
            json!({"name": "load_skill", "arguments": {"name": "changelog"}}),
        );
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let message = format!(
            "POST /mcp HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n{extra_headers}\
             Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n\
             MCP-Protocol-Version: {PROTOCOL}\r\nMcp-Method: tools/call\r\nMcp-Name: load_skill\r\n\
             Content-Length: {}\r\n\r\n{body}",
            self.address,
            body.len()
        );
        stream.write_all(message.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn each_client_gets_the_whole_skill() {
    let server = Server::start();
    for _ in 0..2 {
        let response = server.load_skill("");
        assert!(
            response.starts_with("HTTP/1.1 200") && response.contains("# Changelog"),
            "{response}"
        );
    }
}

#[test]
fn a_web_page_is_refused() {
    let response = Server::start().load_skill("Origin: https://example.com\r\n");
    assert!(response.starts_with("HTTP/1.1 403"), "{response}");
}
