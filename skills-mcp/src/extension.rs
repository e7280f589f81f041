//! The answers to the extension's requests. They may read from disk.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rmcp::ErrorData;
use rmcp::model::{
    GetSkillResult, ListResourcesResult, ListSkillsResult, ReadResourceResult, Resource, SKILL_MD,
    Skill as SkillEntry,
};
use skills_runtime::{Conversation, Skill};

use crate::omission::{Cause, Omission};
use crate::served::{ServedSkill, contents};
use crate::uri;

const MIN_PAGE_SIZE: usize = 100;
/// Clients give up on a long walk, some after 50 pages, so a large listing gets larger pages.
const MAX_PAGES: usize = 40;

type OmissionHandler = dyn Fn(&Omission) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Extension {
    /// It has the registry, the filter and the tools' settings, and no skill loaded.
    pub conversation: Conversation,
    pub on_omission: Option<Arc<OmissionHandler>>,
}

impl Extension {
    pub fn omissions(&self) -> Vec<Omission> {
        let mut omissions = Vec::new();
        for skill in self.conversation.skills() {
            if let Err(cause) = entry(&skill) {
                omissions.push(Omission { skill, cause });
            }
        }
        omissions
    }

    pub fn list_skills(&self, cursor: Option<&str>) -> Result<ListSkillsResult, ErrorData> {
        let (skills, next_cursor) =
            page("skills", cursor, self.conversation.skills(), Skill::name)?;
        let entries = skills.iter().filter_map(|skill| self.or_report(skill, entry(skill)));
        let mut result = ListSkillsResult::with_all_items(entries.collect());
        result.next_cursor = next_cursor;
        Ok(result)
    }

    pub fn get_skill(&self, uri: &str) -> Result<GetSkillResult, ErrorData> {
        let (skill, _) = self.find(uri, "skill")?;
        // Compared as spelled, because the entry has to repeat the URI that was asked for.
        if uri != uri::format(skill.name(), SKILL_MD) {
            return Err(unknown("skill", uri));
        }
        let entry = served(&skill)?.entry().map_err(|cause| failed(&skill, &cause))?;
        Ok(GetSkillResult::new(entry))
    }

    /// Each skill's `SKILL.md`. Clients show this list to the model with no frontmatter to say
    /// otherwise, so a skill that is hidden from the model is not in it.
    pub fn list_resources(&self, cursor: Option<&str>) -> Result<ListResourcesResult, ErrorData> {
        let mut skills = self.conversation.skills();
        skills.retain(Skill::is_model_invocable);
        let (skills, next_cursor) = page("resources", cursor, skills, Skill::name)?;
        let mut resources = Vec::new();
        for skill in &skills {
            if let Some(served) = self.or_report(skill, ServedSkill::new(skill)) {
                resources.push(served.skill_md());
            }
        }
        Ok(resource_list(resources, next_cursor))
    }

    pub fn read_file(&self, uri: &str) -> Result<ReadResourceResult, ErrorData> {
        let (skill, path) = self.find(uri, "file")?;
        let bytes = served(&skill)?.read(&path).ok_or_else(|| unknown("file", uri))?;
        let bytes = bytes.map_err(|cause| failed(&skill, &cause))?;
        Ok(ReadResourceResult::new(vec![contents(uri, &path, &bytes)]))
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
        let (children, next_cursor) = page(&listing, cursor, children, |child| &child.uri)?;
        Ok(resource_list(children, next_cursor))
    }

    /// The skill that `uri` leads into, and the path inside it. `wanted` is a noun for the error.
    fn find(&self, uri: &str, wanted: &str) -> Result<(Skill, String), ErrorData> {
        let (name, path) = uri::parse(uri).ok_or_else(|| unknown(wanted, uri))?;
        let skill = self.conversation.skills().into_iter().find(|skill| skill.name() == name);
        Ok((skill.ok_or_else(|| unknown(wanted, uri))?, path))
    }

    /// The value of `result`. If it has none, the host's handler is told that `skill` is left out.
    fn or_report<T>(&self, skill: &Skill, result: Result<T, Cause>) -> Option<T> {
        if let (Err(cause), Some(handler)) = (&result, &self.on_omission) {
            handler(&Omission { skill: skill.clone(), cause: cause.clone() });
        }
        result.ok()
    }
}

fn entry(skill: &Skill) -> Result<SkillEntry, Cause> {
    ServedSkill::new(skill)?.entry()
}

fn served(skill: &Skill) -> Result<ServedSkill<'_>, ErrorData> {
    ServedSkill::new(skill).map_err(|cause| {
        ErrorData::invalid_params(Omission { skill: skill.clone(), cause }.to_string(), None)
    })
}

fn resource_list(resources: Vec<Resource>, next_cursor: Option<String>) -> ListResourcesResult {
    let mut result = ListResourcesResult::with_all_items(resources);
    result.next_cursor = next_cursor;
    result
}

/// The extension asks for the code -32602, which rmcp's `resource_not_found` has only on the newest
/// protocol.
fn unknown(wanted: &str, uri: &str) -> ErrorData {
    ErrorData::invalid_params(format!("there is no {wanted} at {uri:?}"), None)
}

fn failed(skill: &Skill, cause: &Cause) -> ErrorData {
    let message = format!("the skill {:?} cannot be served: {}", skill.name(), cause.reason);
    ErrorData::internal_error(message, None)
}

/// The part of `items` that follows `cursor`, and the next cursor. They must be sorted by `key`.
/// `listing` is a name for the list, so that the cursor of another list is refused.
///
/// A cursor names the last key that was sent. It needs no state on the server, and a change to the
/// registry between two pages neither repeats nor skips an entry that was there all along.
fn page<T>(
    listing: &str,
    cursor: Option<&str>,
    mut items: Vec<T>,
    key: impl Fn(&T) -> &str,
) -> Result<(Vec<T>, Option<String>), ErrorData> {
    let size = items.len().div_ceil(MAX_PAGES).max(MIN_PAGE_SIZE);
    if let Some(cursor) = cursor {
        let last_key = decode_cursor(listing, cursor).ok_or_else(|| {
            ErrorData::invalid_params("the cursor is not one that this listing gave", None)
        })?;
        let already_sent = items.partition_point(|item| key(item) <= last_key.as_str());
        items.drain(..already_sent);
    }
    if items.len() <= size {
        return Ok((items, None));
    }
    items.truncate(size);
    let next_cursor =
        BASE64_URL_SAFE_NO_PAD.encode(format!("{listing}\n{}", key(&items[size - 1])));
    Ok((items, Some(next_cursor)))
}

fn decode_cursor(listing: &str, cursor: &str) -> Option<String> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?;
    let text = String::from_utf8(bytes).ok()?;
    let key = text.strip_prefix(listing)?.strip_prefix('\n')?;
    Some(key.into())
}
