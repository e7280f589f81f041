//! The handler that rmcp calls.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetSkillRequestParams, GetSkillResult, Implementation,
    InitializeRequestParams, InitializeResult, ListResourcesResult, ListSkillsResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceDirectoryRequestParams,
    ReadResourceDirectoryResult, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler};
use skills_runtime::{Conversation, Disclosure, Format, Registry};

use crate::extension::Extension;
use crate::omission::Omission;
use crate::{tools, uri};

/// Claude Code cuts a result at 25,000 tokens, each of which has a byte at least, and Gemini CLI at
/// 40,000 characters.
const MAX_RESULT_BYTES: usize = 24_000;
/// How often to poll. Polling, unlike a callback, also makes a live registry read its folders.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Serves a [`Registry`] through the MCP Skills extension, and through tools.
///
/// It remembers nothing of a client, so one server or its clones can serve any number of them. Each
/// request sees the registry as it is then. Files are read on Tokio's blocking threads.
///
/// # In your own server
///
/// Keep a `SkillsServer` in your handler, and pass requests on to its [`ServerHandler`] methods.
///
/// ```
/// use rmcp::model::*;
/// use rmcp::service::RequestContext;
/// use rmcp::{ErrorData, RoleServer, ServerHandler};
/// use skills_mcp::SkillsServer;
///
/// type Context = RequestContext<RoleServer>;
/// type Paging = Option<PaginatedRequestParams>;
///
/// struct Host {
///     skills: SkillsServer,
/// }
///
/// impl ServerHandler for Host {
///     fn get_info(&self) -> ServerConfig {
///         let own = ServerCapabilities::builder().enable_tools().build();
///         ServerConfig::new(self.skills.extend_capabilities(own))
///     }
///
///     async fn list_tools(&self, _: Paging, _: Context) -> Result<ListToolsResult, ErrorData> {
///         let mut tools = vec![Tool::new("ping", "Answers pong.", object(serde_json::json!({"type": "object"})))];
///         tools.extend(self.skills.tools());
///         Ok(ListToolsResult::with_all_items(tools))
///     }
///
///     async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
///         match &*request.name {
///             name if self.skills.handles_tool(name) => self.skills.call_tool(request, context).await,
///             "ping" => Ok(CallToolResult::success(vec![ContentBlock::text("pong")]).into()),
///             _ => Err(ErrorData::invalid_params("no such tool", None)),
///         }
///     }
///
///     // With resources of your own, ask `handles_uri` first in these two.
///     async fn read_resource(&self, request: ReadResourceRequestParams, context: Context) -> Result<ReadResourceResponse, ErrorData> {
///         self.skills.read_resource(request, context).await
///     }
///
///     async fn read_resource_directory(&self, request: ReadResourceDirectoryRequestParams, context: Context) -> Result<ReadResourceDirectoryResult, ErrorData> {
///         self.skills.read_resource_directory(request, context).await
///     }
///
///     async fn list_resources(&self, request: Paging, context: Context) -> Result<ListResourcesResult, ErrorData> {
///         self.skills.list_resources(request, context).await
///     }
///
///     async fn list_skills(&self, request: Paging, context: Context) -> Result<ListSkillsResult, ErrorData> {
///         self.skills.list_skills(request, context).await
///     }
///
///     async fn get_skill(&self, request: GetSkillRequestParams, context: Context) -> Result<GetSkillResult, ErrorData> {
///         self.skills.get_skill(request, context).await
///     }
/// }
///
/// let host = Host { skills: SkillsServer::new(skills_runtime::Registry::new()) };
/// assert!(host.get_info().capabilities.supports_skills());
/// ```
#[derive(Clone)]
#[must_use]
pub struct SkillsServer {
    extension: Extension,
    info: Implementation,
}

impl SkillsServer {
    /// Serves `registry`. Keep a clone of it to change the skills while the server runs.
    ///
    /// The catalog is in the description of `load_skill` until it reaches about 2,000 tokens, and
    /// then the model is told to search.
    pub fn new(registry: Registry) -> Self {
        // The XML catalog would show each skill's path on the server.
        let settings = registry.conversation().with_format(Format::List);
        Self::from_conversation(settings.with_disclosure(Disclosure::Auto { percent: 1 }))
    }

    /// Serves the registry of `conversation`, with its filter and its settings for the tools. What
    /// it has loaded is forgotten. Unless it has a limit of its own, results are paged at 24,000 bytes.
    ///
    /// ```
    /// use skills_mcp::SkillsServer;
    /// use skills_runtime::{Registry, Tool, ToolNames};
    ///
    /// let names = ToolNames::default().with_tool(Tool::Load, "open_guide")?;
    /// let server = SkillsServer::from_conversation(Registry::new().conversation().with_tool_names(names));
    /// assert!(server.handles_tool("open_guide") && !server.handles_tool("load_skill"));
    /// # Ok::<(), skills_runtime::InvalidSetting>(())
    /// ```
    pub fn from_conversation(conversation: Conversation) -> Self {
        // A client may cut the catalog short, and may keep its first list of tools while skills are added.
        let mut conversation = conversation.for_server(MAX_RESULT_BYTES);
        conversation.forget_all();
        Self {
            extension: Extension { conversation, on_omission: None },
            info: Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")),
        }
    }

    /// Sets the name and the version that clients see. The default is this crate's.
    pub fn with_server_info(self, info: Implementation) -> Self {
        Self { info, ..self }
    }

    /// Calls `handler` each time that a listing leaves a skill out, as when one of its files has
    /// just been deleted. It runs on a blocking thread, and replaces any earlier handler.
    pub fn with_omission_handler(
        mut self,
        handler: impl Fn(&Omission) + Send + Sync + 'static,
    ) -> Self {
        self.extension.on_omission = Some(Arc::new(handler));
        self
    }

    /// The skills that the extension leaves out just now, sorted by name. It blocks while it reads
    /// every file of the others.
    ///
    /// ```
    /// use skills_mcp::{OmissionKind, SkillsServer};
    /// use skills_runtime::{Registry, Skill};
    ///
    /// let skill = Skill::builder("café", "Orders coffee. Use when asked for a drink.").build()?;
    /// let omissions = SkillsServer::new(Registry::from_iter([skill])).omissions();
    /// assert_eq!(omissions[0].kind(), OmissionKind::Name);
    /// assert!(omissions[0].to_string().contains("only through the tools"));
    /// # Ok::<(), skills_runtime::InvalidSkill>(())
    /// ```
    #[must_use]
    pub fn omissions(&self) -> Vec<Omission> {
        self.extension.omissions()
    }

    /// Adds tools, resources and the Skills extension to a host's `capabilities`, and keeps the rest.
    #[must_use]
    pub fn extend_capabilities(&self, mut capabilities: ServerCapabilities) -> ServerCapabilities {
        let own = ServerCapabilities::builder()
            .enable_tools()
            .enable_resources()
            .enable_skills_with_directory_read()
            .build();
        capabilities.tools = capabilities.tools.or(own.tools);
        capabilities.resources = capabilities.resources.or(own.resources);
        capabilities.extensions.get_or_insert_default().extend(own.extensions.unwrap_or_default());
        capabilities
    }

    /// The skill tools, for a host to list with its own. There are none if the model has no skill.
    #[must_use]
    pub fn tools(&self) -> Vec<Tool> {
        tools::list(&self.extension.conversation)
    }

    /// Text for a host's `instructions`: how to use the skills, and as much of the catalog as fits
    /// in 2,000 bytes. It is `None` if the model has no skill.
    #[must_use]
    pub fn instructions(&self) -> Option<String> {
        tools::instructions(&self.extension.conversation)
    }

    /// Sends `list_changed` for tools and resources to `peer` whenever the skills change, until it
    /// disconnects. A host calls it in `initialize`, which protocols before 2026-07-28 have.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime.
    pub fn notify_changes(&self, peer: Peer<RoleServer>) {
        let mut changes = ChangeWatcher::from_now(&self.extension.conversation);
        tokio::spawn(async move {
            while changes.next(|| peer.is_transport_closed()).await {
                // A client that cannot be told lists again when it reconnects.
                let _ = peer.notify_tool_list_changed().await;
                let _ = peer.notify_resource_list_changed().await;
            }
        });
    }

    /// Whether `name` is one of the skill tools, rather than one of the host's own.
    #[must_use]
    pub fn handles_tool(&self, name: &str) -> bool {
        self.extension.conversation.handles(name)
    }

    /// Whether `uri` is this server's to answer, even if only with an error: any `skill://` URI is.
    #[must_use]
    pub fn handles_uri(&self, uri: &str) -> bool {
        uri.starts_with(uri::SCHEME)
    }

    /// Answers on a blocking thread, since a request may read from disk.
    async fn answer<T: Send + 'static>(
        &self,
        request: impl FnOnce(Extension) -> Result<T, ErrorData> + Send + 'static,
    ) -> Result<T, ErrorData> {
        let extension = self.extension.clone();
        let stopped =
            |_| ErrorData::internal_error("the server stopped before it had an answer", None);
        tokio::task::spawn_blocking(move || request(extension)).await.map_err(stopped)?
    }
}

impl ServerHandler for SkillsServer {
    fn get_info(&self) -> ServerConfig {
        let notifying = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed()
            .enable_resources()
            .enable_resources_list_changed();
        let mut info = ServerConfig::new(self.extend_capabilities(notifying.build()))
            .with_server_info(self.info.clone());
        info.instructions = self.instructions();
        info
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        self.notify_changes(context.peer);
        self.negotiate_initialize(&request)
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        // rmcp keeps only what the capabilities offer.
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = ChangeWatcher::from_now(&self.extension.conversation);
        while changes.next(|| context.request_context().ct.is_cancelled()).await {
            // Each fails if the client did not ask for it.
            let _ = context.sink().notify_tool_list_changed().await;
            let _ = context.sink().notify_resource_list_changed().await;
        }
        Ok(())
    }

    async fn list_skills(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListSkillsResult, ErrorData> {
        self.answer(move |extension| extension.list_skills(cursor(&request))).await
    }

    async fn get_skill(
        &self,
        request: GetSkillRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetSkillResult, ErrorData> {
        self.answer(move |extension| extension.get_skill(&request.uri)).await
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.answer(move |extension| extension.list_resources(cursor(&request))).await
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.answer(move |extension| extension.read_file(&request.uri)).await.map(Into::into)
    }

    async fn read_resource_directory(
        &self,
        request: ReadResourceDirectoryRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceDirectoryResult, ErrorData> {
        self.answer(move |extension| {
            extension.read_directory(&request.uri, request.cursor.as_deref())
        })
        .await
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        match cursor(&request) {
            None => Ok(ListToolsResult::with_all_items(self.tools())),
            Some(_) => Err(ErrorData::invalid_params("the tools are all on one page", None)),
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.answer(move |extension| tools::call(extension.conversation, request))
            .await
            .map(Into::into)
    }
}

impl fmt::Debug for SkillsServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkillsServer")
            .field("registry", self.extension.conversation.registry())
            .finish_non_exhaustive()
    }
}

fn cursor(request: &Option<PaginatedRequestParams>) -> Option<&str> {
    request.as_ref()?.cursor.as_deref()
}

/// Notices when the lists that a client keeps are out of date.
struct ChangeWatcher {
    conversation: Conversation,
    last_digest: u64,
}

impl ChangeWatcher {
    fn from_now(conversation: &Conversation) -> Self {
        Self { last_digest: digest(conversation), conversation: conversation.clone() }
    }

    /// Waits for the next change and returns true, or returns false once `is_over`.
    async fn next(&mut self, is_over: impl Fn() -> bool) -> bool {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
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
