//! Serve [Agent Skills](https://agentskills.io) over the Model Context Protocol, on [`rmcp`].
//!
//! A [`SkillsServer`] offers a [`Registry`](skills_runtime::Registry) in two ways at once: through
//! the MCP Skills extension (SEP-2640), and through ordinary tools for clients without it. Run it
//! as a server of its own, or [add it to yours](SkillsServer#in-your-own-server).
//!
//! ```
//! use rmcp::ServiceExt;
//! use skills_mcp::SkillsServer;
//! use skills_runtime::{Registry, Skill};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let haiku = Skill::builder("haiku", "Writes haiku. Use when asked for a short poem.").build()?;
//! let server = SkillsServer::new(Registry::from_iter([haiku]));
//!
//! // A real server would use `rmcp::transport::stdio()`, or HTTP.
//! let (server_end, client_end) = tokio::io::duplex(4096);
//! let (server, client) = tokio::join!(server.serve(server_end), ().serve(client_end));
//! let (_server, client) = (server?, client?);
//!
//! assert_eq!(client.list_all_skills().await?[0].uri, "skill://haiku/SKILL.md");
//! assert_eq!(client.list_all_tools().await?[0].name, "load_skill");
//! # Ok(())
//! # }
//! ```

mod extension;
mod frontmatter;
mod omission;
mod served;
mod server;
mod tools;
mod uri;

pub use omission::{Omission, OmissionKind};
pub use server::SkillsServer;
