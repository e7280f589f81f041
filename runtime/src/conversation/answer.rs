//! Takes a provider's tool call, and gives back its result in that provider's shape.

use serde_json::Value;

use super::chat::Conversation;
use super::provider::{Provider, ToolReply};

impl Conversation {
    /// Answers one tool call as `provider` sent it, with the block or message to send back. That
    /// has the call's id, says if it failed, and for Anthropic and OpenAI Responses holds an image
    /// that was read. It is `None` if `tool_call` is no call of a skill tool.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use skills_runtime::Provider;
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// let mut conversation = skills_runtime::Registry::from(&SKILLS).conversation();
    /// let call = json!({"type": "tool_use", "id": "a1", "name": "load_skill", "input": {"name": "nope"}});
    /// let result = conversation.answer(Provider::Anthropic, &call).unwrap();
    /// assert_eq!((&result["tool_use_id"], &result["is_error"]), (&json!("a1"), &json!(true)));
    /// ```
    pub fn answer(&mut self, provider: Provider, tool_call: &Value) -> Option<Value> {
        let api = provider.row();
        let call = (api.call)(tool_call).filter(|call| self.handles(call.name))?;
        let outcome = match call.arguments {
            Value::String(text) => self.call_with_json_text(call.name, text),
            arguments => self.call(call.name, arguments),
        };
        let reply = match &outcome {
            Ok(output) => ToolReply { text: output.text(), is_error: false, image: output.image() },
            Err(error) => ToolReply { text: error.message(), is_error: true, image: None },
        };
        Some((api.result)(&call, &reply))
    }
}

impl Provider {
    /// The same kind of result as [`Conversation::answer`] gives, for a call of one of your own
    /// tools. It is `None` if `tool_call` is no tool call.
    #[must_use]
    pub fn tool_result(self, tool_call: &Value, outcome: Result<&str, &str>) -> Option<Value> {
        let api = self.row();
        let call = (api.call)(tool_call)?;
        let reply = match outcome {
            Ok(text) => ToolReply { text, is_error: false, image: None },
            Err(text) => ToolReply { text, is_error: true, image: None },
        };
        Some((api.result)(&call, &reply))
    }
}
