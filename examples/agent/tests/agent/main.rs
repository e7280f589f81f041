//! Drives the real binary against a scripted server on loopback.

mod chat;
mod endpoint;
mod layers;
mod retries;
mod sandbox;
#[cfg(unix)]
mod script_limits;
#[cfg(unix)]
mod scripts;
mod server;
mod wire;
