//! Each page with Rust in it, as a documentation test. `skills-clap` tests its
//! own front page, and `cargo-skills` builds the recipes in `docs/sources.md`.
#![cfg(doctest)]

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../docs/getting-started.md")]
struct GettingStarted;

#[doc = include_str!("../../../docs/agent-loop.md")]
struct AgentLoop;

#[doc = include_str!("../../../docs/libraries.md")]
struct Libraries;

#[doc = include_str!("../../../docs/moving.md")]
struct Moving;

#[doc = include_str!("../../../docs/scripts.md")]
struct Scripts;

#[doc = include_str!("../../../docs/shipping.md")]
struct Shipping;

#[doc = include_str!("../../../docs/clap.md")]
struct Clap;

#[doc = include_str!("../../../docs/mcp.md")]
struct Mcp;

#[doc = include_str!("../../../runtime/README.md")]
struct RuntimeReadme;

#[doc = include_str!("../../../skills-mcp/README.md")]
struct McpReadme;
