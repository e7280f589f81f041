//! The registry.

use std::borrow::Cow;
use std::fmt::Display;

use skills_runtime::{
    Conversation, Format, Registry, SearchHit, Shadowed, Skill, Skills, TokenEstimate,
};

use crate::traits::Common;

implements!(Registry: Common | Default | From<Skills> | From<&'static Skills> | FromIterator<Skill>);
implements!(SearchHit: Common);
implements!(Shadowed: Common | Display);

pub fn functions() {
    let _: fn() -> Registry = Registry::new;
    let _: fn(&Registry) -> Conversation = Registry::conversation;
    let _: fn(&Registry, &Skills) = Registry::add_embedded;
    let _: [fn(&Registry, Skill) -> Option<Skill>; 2] = [Registry::add, Registry::replace];
    let _: [fn(&Registry, &str) -> Option<Skill>; 2] = [Registry::remove, Registry::get];
    let _: [fn(&Registry, &str); 2] = [Registry::disable, Registry::enable];
    let _: fn(&Registry) -> Vec<Skill> = Registry::skills;
    let _: fn(&Registry) -> usize = Registry::len;
    let _: fn(&Registry) -> bool = Registry::is_empty;
    let _: fn(&Registry) -> Vec<Shadowed> = Registry::shadowed;
    let _: fn(&Registry, Format) -> Cow<'static, str> = Registry::catalog;
    let _: fn(&Registry, &str, usize) -> Vec<SearchHit> = Registry::search;
    let _: fn(&Registry) -> TokenEstimate = Registry::token_estimate;

    let _: fn(&SearchHit) -> &Skill = SearchHit::skill;
    let _: fn(&SearchHit) -> f32 = SearchHit::score;
    let _: [fn(&Shadowed) -> &Skill; 2] = [Shadowed::winner, Shadowed::hidden];
}
