//! Writes transcripts as Claude Code does.

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Script {
    pub records: Vec<Value>,
    session: &'static str,
}

impl Script {
    pub fn of(session: &'static str) -> Self {
        Self { records: Vec::new(), session }
    }

    /// A session that starts with a request.
    pub fn new() -> Self {
        Self::of("s1").user("Please get on with it.")
    }

    /// A session in which `ship` is applied and completed.
    pub fn shipped() -> Self {
        Self::new().skill("ship").work().close()
    }

    pub fn record(mut self, record: Value) -> Self {
        self.records.push(record);
        self
    }

    fn message(self, role: &str, content: Value) -> Self {
        let record =
            json!({ "type": role, "sessionId": self.session, "message": { "role": role, "content": content } });
        self.record(record)
    }

    /// Sets a field of the last record.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.records.last_mut().unwrap()[key] = value.into();
        self
    }

    pub fn user(self, text: &str) -> Self {
        self.message("user", text.into())
    }

    pub fn say(self, text: &str) -> Self {
        self.message("assistant", json!([{ "type": "text", "text": text }]))
    }

    pub fn think(self, text: &str) -> Self {
        self.message("assistant", json!([{ "type": "thinking", "thinking": text }]))
    }

    pub fn call(self, tool: &str, input: Value) -> Self {
        let id = format!("toolu_{}", self.records.len() + 1);
        self.message("assistant", json!([{ "type": "tool_use", "id": id, "name": tool, "input": input }]))
    }

    /// Answers the call just before it.
    pub fn result(self, text: &str, is_error: bool) -> Self {
        let id = format!("toolu_{}", self.records.len());
        self.message(
            "user",
            json!([{ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error }]),
        )
    }

    pub fn bash(self, output: &str, is_error: bool) -> Self {
        self.call("Bash", json!({ "command": "make" })).result(output, is_error)
    }

    pub fn work(self) -> Self {
        self.bash("built", false)
    }

    pub fn denied(self) -> Self {
        self.bash("The user doesn't want to proceed with this tool use.", true)
    }

    pub fn body(self, name: &str) -> Self {
        self.user(&format!("Base directory for this skill: /skills/{name}\n\n# About {name}\n\nThe fine print."))
            .with("isMeta", true)
    }

    pub fn skill(self, name: &str) -> Self {
        self.call("Skill", json!({ "skill": name })).result(&format!("Launching skill: {name}"), false).body(name)
    }

    pub fn unknown_skill(self, name: &str) -> Self {
        self.call("Skill", json!({ "skill": name })).result("<tool_use_error>Unknown skill</tool_use_error>", true)
    }

    pub fn command(self, name: &str) -> Self {
        self.user(&format!("<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"))
    }

    pub fn interrupt(self) -> Self {
        self.user("[Request interrupted by user]")
    }

    pub fn close(self) -> Self {
        self.say("All done.").record(json!({ "type": "system", "subtype": "turn_duration" }))
    }

    pub fn in_subagent(mut self, name: &str) -> Self {
        for record in &mut self.records {
            (record["isSidechain"], record["agentId"]) = (true.into(), name.into());
        }
        self
    }

    pub fn lines(&self) -> String {
        self.records.iter().map(|record| format!("{record}\n")).collect()
    }

    /// The same steps as `claude -p --verbose` prints them, ending in a result of this subtype.
    pub fn headless(self, subtype: &str) -> Self {
        let start = json!({ "type": "system", "subtype": "init", "session_id": self.session });
        let step = |record: &Value| json!({ "type": record["type"], "message": record["message"], "parent_tool_use_id": null, "session_id": self.session });
        let end = json!({ "type": "result", "subtype": subtype, "is_error": false, "session_id": self.session });
        Self { records: [start].into_iter().chain(self.records.iter().map(step)).chain([end]).collect(), ..self }
    }
}
