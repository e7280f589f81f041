//! Notices when the lists that a client keeps are out of date.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use skills_runtime::Conversation;

/// Looking, unlike being told, also makes a live registry read its folders.
const INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Changes {
    conversation: Conversation,
    seen: u64,
}

impl Changes {
    pub fn from_now(conversation: &Conversation) -> Self {
        Self { seen: digest(conversation), conversation: conversation.clone() }
    }

    /// Waits for the next change. It is false once `is_over`.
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
            if std::mem::replace(&mut self.seen, now) != now {
                return true;
            }
        }
    }
}

/// Covers all that `tools/list` and `resources/list` show.
fn digest(conversation: &Conversation) -> u64 {
    let mut hasher = DefaultHasher::new();
    for skill in conversation.skills().iter().filter(|skill| skill.is_model_invocable()) {
        let when = skill.frontmatter().get("when_to_use").map(|value| format!("{value:?}"));
        (skill.name(), skill.description(), when, skill.location()).hash(&mut hasher);
    }
    hasher.finish()
}
