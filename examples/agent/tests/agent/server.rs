//! An HTTP server that gives scripted responses, and records what it was sent.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use serde_json::Value;

#[derive(Clone)]
pub enum Response {
    Bytes(String),
    /// Keeps the connection open, and says nothing.
    Silence,
}

impl Response {
    pub fn new(status: u16, headers: &[&str], body: &str) -> Self {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let length = body.len();
        Self::Bytes(format!(
            "HTTP/1.1 {status} Scripted\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
        ))
    }

    pub fn json(body: &Value) -> Self {
        Self::new(200, &[], &body.to_string())
    }

    /// An error that is not retried.
    pub fn rejection() -> Self {
        Self::new(400, &[], r#"{"error": {"message": "rejected"}}"#)
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
    pub time: Instant,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Requests beyond the script are recorded and rejected.
    pub fn start(script: impl IntoIterator<Item = Response>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = server.requests.clone();
        let mut script = Vec::from_iter(script).into_iter();
        thread::spawn(move || {
            let mut held_open = Vec::new();
            for stream in listener.incoming() {
                let mut stream = stream.unwrap();
                let request = read_request(&stream);
                requests.lock().unwrap().push(request);
                match script.next().unwrap_or_else(Response::rejection) {
                    Response::Bytes(bytes) => drop(stream.write_all(bytes.as_bytes())),
                    Response::Silence => held_open.push(stream),
                }
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let mut head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let path = head.next().unwrap().split(' ').nth(1).unwrap().into();
    let headers: BTreeMap<String, String> = head
        .filter_map(|line| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()))
        })
        .collect();
    let body =
        serde_json::from_reader(reader.take(headers["content-length"].parse().unwrap())).unwrap();
    Request { path, headers, body, time: Instant::now() }
}
