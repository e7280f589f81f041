//! Notices when the lists that a client keeps are out of date.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use skills_runtime::Conversation;

/// How often to poll. Polling, unlike a callback, also makes a live registry read its folders.
const INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct ChangeWatcher {
    conversation: Conversation,
    last_digest: u64,
}

impl ChangeWatcher {
    pub fn from_now(conversation: &Conversation) -> Self {
        Self { last_digest: digest(conversation), conversation: conversation.clone() }
    }

    /// Waits for the next change and returns true, or returns false once `is_over`.
    pub async fn next(&mut self, is_over: impl Fn() -> bool) -> bool {
        loop {
            tokio::time::sleep(INTERVAL).await;
            if is_over() {
                return false;
            }
            let conversation = self.conversation.clone();
            let Ok(now) = tokio::task::spawn_blocking(move || digest(&conversation)).await else {
                return false;
            };
            if now != self.last_digest {
                self.last_digest = now;
                return true;
            }
        }
    }
}

/// A hash of what `tools/list` and `resources/list` are made from. It reads no file of a skill.
fn digest(conversation: &Conversation) -> u64 {
    let mut hasher = DefaultHasher::new();
    for skill in conversation.skills().iter().filter(|skill| skill.is_model_invocable()) {
        (skill.name(), skill.description(), skill.location()).hash(&mut hasher);
        // Any key can decide whether the extension lists the skill.
        (skill.frontmatter(), skill.irregularity()).hash(&mut hasher);
    }
    hasher.finish()
}
