//! `skills-mcp`.

use std::fmt::{Debug, Display};

use rmcp::ServerHandler;
use rmcp::model::{Implementation, ServerCapabilities, Tool};
use skills_mcp::{Omission, OmissionKind, SkillsServer};
use skills_runtime::{Conversation, Irregularity, Registry, Skill};

use crate::traits::{Choice, Common};

implements!(SkillsServer: Clone | Debug | Send | Sync | Unpin | ServerHandler);
implements!(Omission: Common | Display);
implements!(OmissionKind: Choice);

pub const KINDS: [OmissionKind; 7] = [
    OmissionKind::Irregular(Irregularity::Encoding),
    OmissionKind::Name,
    OmissionKind::Description,
    OmissionKind::Frontmatter,
    OmissionKind::Path,
    OmissionKind::TooLarge,
    OmissionKind::Unreadable,
];

pub fn functions<H: Fn(&Omission) + Send + Sync + 'static>() {
    let _: fn(Registry) -> SkillsServer = SkillsServer::new;
    let _: fn(Conversation) -> SkillsServer = SkillsServer::from_conversation;
    let _: fn(SkillsServer, Implementation) -> SkillsServer = SkillsServer::with_server_info;
    let _: fn(SkillsServer, H) -> SkillsServer = SkillsServer::with_omission_handler;
    let _: fn(&SkillsServer) -> Vec<Omission> = SkillsServer::omissions;
    let _: fn(&SkillsServer, ServerCapabilities) -> ServerCapabilities =
        SkillsServer::extend_capabilities;
    let _: fn(&SkillsServer) -> Vec<Tool> = SkillsServer::tools;
    let _: [fn(&SkillsServer, &str) -> bool; 2] =
        [SkillsServer::handles_tool, SkillsServer::handles_uri];

    let _: fn(&Omission) -> &Skill = Omission::skill;
    let _: fn(&Omission) -> OmissionKind = Omission::kind;
}
