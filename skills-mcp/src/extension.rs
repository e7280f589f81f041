//! The answers to the extension's requests. They may read from disk.

use std::sync::Arc;

use rmcp::ErrorData;
use rmcp::model::{
    GetSkillResult, ListResourcesResult, ListSkillsResult, ReadResourceResult, Resource, SKILL_MD,
    Skill as Entry,
};
use skills_runtime::{Conversation, Skill};

use crate::omission::Fault;
use crate::page::Page;
use crate::served::Served;
use crate::{Omission, media, uri};

type OmissionHandler = dyn Fn(&Omission) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Extension {
    /// Only its registry and its filter are used.
    pub conversation: Conversation,
    pub on_omission: Option<Arc<OmissionHandler>>,
}

impl Extension {
    pub fn omissions(&self) -> Vec<Omission> {
        let omission = |skill| Some(Omission { fault: entry(&skill).err()?, skill });
        self.conversation.skills().into_iter().filter_map(omission).collect()
    }

    pub fn list_skills(&self, cursor: Option<&str>) -> Result<ListSkillsResult, ErrorData> {
        let page = Page::of("skills", cursor, self.conversation.skills(), Skill::name)?;
        let entries = page.items.iter().filter_map(|skill| self.or_report(skill, entry(skill)));
        let mut result = ListSkillsResult::with_all_items(entries.collect());
        result.next_cursor = page.next_cursor;
        Ok(result)
    }

    pub fn get_skill(&self, uri: &str) -> Result<GetSkillResult, ErrorData> {
        let (skill, _) = self.find(uri, "skill")?;
        // Compared as spelled, because the entry has to repeat the URI that was asked for.
        if uri != uri::format(skill.name(), SKILL_MD) {
            return Err(unknown("skill", uri));
        }
        served(&skill)?.entry().map(GetSkillResult::new).map_err(|fault| failed(&skill, &fault))
    }

    /// Each skill's `SKILL.md`. Clients show this list to the model with no frontmatter to say
    /// otherwise, so a skill that is hidden from the model is not in it.
    pub fn list_resources(&self, cursor: Option<&str>) -> Result<ListResourcesResult, ErrorData> {
        let mut skills = self.conversation.skills();
        skills.retain(Skill::is_model_invocable);
        let Page { items, next_cursor } = Page::of("resources", cursor, skills, Skill::name)?;
        let listed = items.iter().filter_map(|skill| self.or_report(skill, Served::new(skill)));
        Ok(resources(Page { items: listed.map(|skill| skill.skill_md()).collect(), next_cursor }))
    }

    pub fn read_file(&self, uri: &str) -> Result<ReadResourceResult, ErrorData> {
        let (skill, path) = self.find(uri, "file")?;
        let bytes = served(&skill)?.read(&path).ok_or_else(|| unknown("file", uri))?;
        let bytes = bytes.map_err(|fault| failed(&skill, &fault))?;
        Ok(ReadResourceResult::new(vec![media::contents(uri, &path, &bytes)]))
    }

    pub fn read_directory(
        &self,
        uri: &str,
        cursor: Option<&str>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let (skill, path) = self.find(uri, "directory")?;
        let children = served(&skill)?.children(&path);
        if children.is_empty() {
            return Err(unknown("directory", uri));
        }
        let listing = uri::format(skill.name(), &path);
        Page::of(&listing, cursor, children, |child| &child.uri).map(resources)
    }

    /// The skill that `uri` leads into, and the path inside it.
    fn find(&self, uri: &str, wanted: &str) -> Result<(Skill, String), ErrorData> {
        uri::parse(uri)
            .and_then(|(name, path)| {
                Some((
                    self.conversation.skills().into_iter().find(|skill| skill.name() == name)?,
                    path,
                ))
            })
            .ok_or_else(|| unknown(wanted, uri))
    }

    fn or_report<T>(&self, skill: &Skill, result: Result<T, Fault>) -> Option<T> {
        if let (Err(fault), Some(report)) = (&result, &self.on_omission) {
            report(&Omission { skill: skill.clone(), fault: fault.clone() });
        }
        result.ok()
    }
}

fn entry(skill: &Skill) -> Result<Entry, Fault> {
    Served::new(skill)?.entry()
}

fn served(skill: &Skill) -> Result<Served<'_>, ErrorData> {
    Served::new(skill).map_err(|fault| {
        ErrorData::invalid_params(Omission { skill: skill.clone(), fault }.to_string(), None)
    })
}

fn resources(page: Page<Resource>) -> ListResourcesResult {
    let mut result = ListResourcesResult::with_all_items(page.items);
    result.next_cursor = page.next_cursor;
    result
}

/// Not `resource_not_found`: rmcp gives that the extension's -32602 only on the newest protocol.
fn unknown(wanted: &str, uri: &str) -> ErrorData {
    ErrorData::invalid_params(format!("there is no {wanted} at {uri:?}"), None)
}

fn failed(skill: &Skill, fault: &Fault) -> ErrorData {
    let message = format!("the skill {:?} cannot be served: {}", skill.name(), fault.reason);
    ErrorData::internal_error(message, None)
}
