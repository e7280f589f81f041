//! The providers' side of each wire format.

use serde_json::{Value, json};

use crate::server::{Request, Response};

#[derive(Clone, Copy, Debug)]
pub enum Wire {
    Anthropic,
    OpenAi,
}

pub const BOTH: [Wire; 2] = [Wire::Anthropic, Wire::OpenAi];

impl Wire {
    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
        }
    }

    pub fn says(self, text: &str) -> Response {
        Response::json(&self.reply(Some(text), &[], false))
    }

    pub fn calls(self, calls: &[(&str, Value)]) -> Response {
        Response::json(&self.reply(None, calls, false))
    }

    /// The calls get the ids `call-0`, `call-1` and so on.
    pub fn reply(self, text: Option<&str>, calls: &[(&str, Value)], is_cut_off: bool) -> Value {
        let stop =
            |reasons: [&'static str; 3]| reasons[if is_cut_off { 2 } else { calls.len().min(1) }];
        let calls = calls.iter().enumerate().map(|(index, call)| (format!("call-{index}"), call));
        match self {
            Self::Anthropic => {
                let uses = calls.map(|(id, (name, input))| json!({"type": "tool_use", "id": id, "name": name, "input": input}));
                let text = text.map(|text| json!({"type": "text", "text": text}));
                let content: Vec<_> = text.into_iter().chain(uses).collect();
                json!({"role": "assistant", "content": content, "stop_reason": stop(["end_turn", "tool_use", "max_tokens"])})
            }
            Self::OpenAi => {
                let calls: Vec<_> = calls
                    .map(|(id, (name, input))| json!({"id": id, "type": "function", "function": {"name": name, "arguments": input.to_string()}}))
                    .collect();
                let message = json!({"role": "assistant", "content": text, "tool_calls": calls});
                json!({"choices": [{"message": message, "finish_reason": stop(["stop", "tool_calls", "length"])}]})
            }
        }
    }

    pub fn system(self, request: &Request) -> &str {
        match self {
            Self::Anthropic => &request.body["system"],
            Self::OpenAi => &request.body["messages"][0]["content"],
        }
        .as_str()
        .unwrap()
    }

    /// The results that end the request. Panics unless they answer the last calls, in order.
    pub fn results(self, request: &Request) -> Vec<Result<String, String>> {
        let history = history(request);
        let last_reply =
            history.iter().rposition(|message| message["role"] == "assistant").unwrap();
        let reply = &history[last_reply];
        let after = &history[last_reply + 1..];
        let (calls, results, id_field) = match (self, after) {
            (Self::Anthropic, [only]) => {
                (&reply["content"], &only["content"].as_array().unwrap()[..], "tool_use_id")
            }
            (Self::Anthropic, _) => panic!("the results must share one message: {after:?}"),
            (Self::OpenAi, _) => (&reply["tool_calls"], after, "tool_call_id"),
        };
        let ids: Vec<_> =
            calls.as_array().unwrap().iter().filter_map(|call| call.get("id")).collect();
        assert_eq!(ids, results.iter().map(|result| &result[id_field]).collect::<Vec<_>>());
        let outcome = |result: &Value| {
            let text = result["content"].as_str().unwrap();
            match (self, text.strip_prefix("Error: ")) {
                (Self::OpenAi, Some(error)) => Err(error.into()),
                (Self::Anthropic, _) if result["is_error"] == true => Err(text.into()),
                _ => Ok(text.into()),
            }
        };
        results.iter().map(outcome).collect()
    }
}

/// The messages, without any system prompt.
pub fn history(request: &Request) -> Vec<Value> {
    let messages = request.body["messages"].as_array().unwrap();
    messages.iter().filter(|message| message["role"] != "system").cloned().collect()
}

pub fn load(name: &str) -> (&'static str, Value) {
    ("load_skill", json!({"name": name}))
}

#[cfg(unix)]
pub fn run_script(name: &str, path: &str, args: &[&str]) -> (&'static str, Value) {
    ("run_skill_script", json!({"name": name, "path": path, "args": args}))
}
