//! Drives the server with rmcp's client, over a pipe in memory.

mod changes;
mod entries;
mod files;
mod host;
mod omissions;
mod paging;
mod support;
mod tools;
