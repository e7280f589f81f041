//! The macros, skills and their values.

use std::borrow::Cow;
use std::error::Error;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::slice::Iter;
use std::str::FromStr;

use skills_runtime::{
    Format, InvalidSkill, Irregularity, Origin, Resource, Skill, SkillBuilder, Skills,
    TokenEstimate, UnknownSkill, Value, ValueKind, estimate_tokens, include_skills, skills,
};

use crate::traits::{Choice, Common};

pub static FROM_SETTINGS: Skills = include_skills!();
pub const FROM_PATH: Skills = include_skills!("$CARGO_MANIFEST_DIR/../../runtime/skills",);
pub const CONSTANTS: (&str, usize, bool) =
    (FROM_PATH.catalog(Format::Xml), FROM_PATH.len(), FROM_PATH.is_empty());

#[skills]
pub enum Bare {}

#[skills("../../runtime/skills", crate = skills_runtime)]
#[derive(Clone, Copy)]
pub enum Named {}

pub const GENERATED: (Skills, &[Named], &Skill) =
    (Named::SKILLS, Named::ALL, Named::CodeReview.skill());

implements!(Bare, Named: Choice | Ord | Display | FromStr<Err = UnknownSkill>);
implements!(Skill, SkillBuilder: Common);
implements!(Skills, Resource<'static>: Common | Copy);
implements!(Skills: IntoIterator<Item = &'static Skill, IntoIter = Iter<'static, Skill>>);
implements!(&Skills: IntoIterator<Item = &'static Skill, IntoIter = Iter<'static, Skill>>);
implements!(InvalidSkill, UnknownSkill: Common | Eq | Error);
implements!(Value<'static>, TokenEstimate: Common | Copy | Eq);
implements!(Format, TokenEstimate: Default);
implements!(Format, Irregularity, Origin, ValueKind: Choice);
implements!(Irregularity, Origin: Display);

variants!(Format: Xml, Markdown, List);
variants!(Irregularity: Encoding, TextBeforeFrontmatter, RecoveredYaml, DuplicateKey, AnchorOrTag);
variants!(Origin: BuiltIn, Code, Directory, User, Project);
variants!(ValueKind: Null, Bool, Integer, Float, String, List, Map);

pub fn functions() {
    let _: fn(&Skills, Format) -> &'static str = Skills::catalog;
    let _: fn(&Skills, &str) -> Option<&'static Skill> = Skills::get;
    let _: fn(&Skills) -> Iter<'static, Skill> = Skills::iter;

    let _: [fn(&Skill) -> &str; 3] = [Skill::name, Skill::description, Skill::body];
    let _: [fn(&Skill) -> Option<&str>; 2] = [Skill::license, Skill::compatibility];
    let _: [fn(&Skill) -> bool; 2] = [Skill::is_model_invocable, Skill::is_user_invocable];
    let _: fn(&Skill) -> &[u8] = Skill::skill_md;
    let _: fn(&Skill) -> Value<'_> = Skill::frontmatter;
    let _: fn(&Skill) -> Option<Value<'_>> = Skill::metadata;
    let _: fn(&Skill) -> Option<Irregularity> = Skill::irregularity;
    let _: fn(&Skill) -> Origin = Skill::origin;
    let _: fn(&Skill) -> Option<&Path> = Skill::location;
    let _: for<'a> fn(&'a Skill, &str) -> Option<Resource<'a>> = Skill::resource;
    let _: fn(&Skill) -> TokenEstimate = Skill::token_estimate;

    let _: fn(&str) -> usize = estimate_tokens;
    let _: [fn(TokenEstimate) -> usize; 3] =
        [TokenEstimate::catalog, TokenEstimate::body, TokenEstimate::resources];
}

pub fn borrowing<'a>(skill: &'a Skill, value: Value<'a>) {
    fn each<T>(_: impl Iterator<Item = T> + Clone + Send + Sync) {}
    each::<&'a str>(skill.allowed_tools());
    each::<Resource<'a>>(skill.resources());
    each::<Value<'a>>(value.items());
    each::<(&'a str, Value<'a>)>(value.entries());
    let _: &dyn ExactSizeIterator<Item = _> = &skill.resources();

    let _: fn(&Resource<'a>) -> &'a str = Resource::path;
    let _: fn(&Resource<'a>) -> u64 = Resource::size;
    let _: fn(&Resource<'a>) -> bool = Resource::is_executable;
    let _: fn(&Resource<'a>) -> io::Result<Cow<'a, [u8]>> = Resource::read;

    let _: fn(Value<'a>) -> ValueKind = Value::kind;
    let _: fn(Value<'a>) -> Option<&'a str> = Value::as_str;
    let _: fn(Value<'a>) -> Option<bool> = Value::as_bool;
    let _: fn(Value<'a>, &str) -> Option<Value<'a>> = Value::get;
}

pub fn building<T: Into<String>, B: Into<Cow<'static, [u8]>>>() {
    let _: fn(T, T) -> SkillBuilder = Skill::builder;
    let _: [fn(SkillBuilder, T) -> SkillBuilder; 4] = [
        SkillBuilder::body,
        SkillBuilder::license,
        SkillBuilder::compatibility,
        SkillBuilder::allowed_tool,
    ];
    let _: fn(SkillBuilder, T, T) -> SkillBuilder = SkillBuilder::metadata;
    let _: fn(SkillBuilder, T, B) -> SkillBuilder = SkillBuilder::resource;
    let _: [fn(SkillBuilder) -> SkillBuilder; 2] =
        [SkillBuilder::hidden_from_model, SkillBuilder::hidden_from_user];
    let _: fn(SkillBuilder) -> Result<Skill, InvalidSkill> = SkillBuilder::build;
}
