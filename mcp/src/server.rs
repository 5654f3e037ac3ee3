//! The MCP methods, answered from the registry.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult,
    ErrorCode, GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use veracas_verify::registry::{self, Cancellation, Page, Registry};

use crate::{instructions, paging, prompts};

/// How often a long call tells a client that asked for progress that it is still running.
const HEARTBEAT: Duration = Duration::from_secs(2);
const MARKDOWN: &str = "text/markdown";

type Context = RequestContext<RoleServer>;

pub(crate) struct Server {
    registry: Arc<Registry>,
}

impl Server {
    pub fn new(registry: Registry) -> Self {
        Self {
            registry: Arc::new(registry),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_prompts()
                .enable_resources()
                .build(),
        )
        .with_server_info(
            Implementation::new("veracas", env!("CARGO_PKG_VERSION")).with_title("Veracas"),
        )
        .with_instructions(instructions::for_tools(&self.registry))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.registry.tools().iter().map(describe).collect(),
        ))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.registry.tool(name).ok().map(describe)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = self
            .registry
            .tool(&request.name)
            .map_err(|message| ErrorData::invalid_params(message, None))?
            .name;
        let mut arguments = request.arguments.unwrap_or_default();
        let cancellation = Cancellation::default();
        let (registry, flag) = (Arc::clone(&self.registry), cancellation.clone());
        let mut call = tokio::task::spawn_blocking(move || {
            let report = match paging::take_page(&mut arguments) {
                Ok(page) => paging::fit(registry.call(name, arguments.into(), &flag), page),
                Err(message) => registry::failed(message),
            };
            result(report)
        });
        tokio::select! {
            ending = &mut call => ending.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None)),
            () = until_cancelled(&context) => {
                cancellation.cancel();
                Err(ErrorData::internal_error("The call was cancelled.", None))
            }
        }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompt = prompts::fill(
            &request.name,
            &request.arguments.unwrap_or_default(),
            &self.registry,
        );
        prompt
            .map(Into::into)
            .map_err(|message| ErrorData::invalid_params(message, None))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resource = |page: &Page| {
            Resource::new(uri(page), page.name)
                .with_description(page.description)
                .with_mime_type(MARKDOWN)
        };
        Ok(ListResourcesResult::with_all_items(
            self.registry.pages().iter().map(resource).collect(),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let pages = self.registry.pages();
        let Some(page) = pages.iter().find(|page| uri(page) == request.uri) else {
            let known: Vec<String> = pages.iter().map(uri).collect();
            return Err(ErrorData::resource_not_found(
                format!(
                    "There is no such resource. There are: {}.",
                    known.join(", ")
                ),
                None,
            ));
        };
        Ok(ReadResourceResult::new(vec![
            ResourceContents::text(&page.text, request.uri).with_mime_type(MARKDOWN),
        ])
        .into())
    }

    /// Whatever rmcp could not read as a known request comes here.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: Context,
    ) -> Result<CustomResult, ErrorData> {
        let needs = match request.method.as_str() {
            "initialize" => "`protocolVersion`, `capabilities` and `clientInfo`",
            "prompts/get" => "a `name`, and its `arguments` as an object",
            "resources/read" => "a `uri`",
            other => {
                return Err(ErrorData::new(
                    ErrorCode::METHOD_NOT_FOUND,
                    format!("There is no method `{other:.60}`."),
                    None,
                ));
            }
        };
        Err(ErrorData::invalid_params(
            format!("The params of `{}` must hold {needs}.", request.method),
            None,
        ))
    }
}

fn uri(page: &Page) -> String {
    format!("veracas://{}", page.name)
}

fn describe(tool: &registry::Tool) -> Tool {
    let mut schema = tool.schema();
    schema["properties"]["page"] = paging::page_schema();
    let annotations = ToolAnnotations::new()
        .read_only(tool.read_only)
        .destructive(!tool.read_only)
        .idempotent(tool.read_only)
        .open_world(false);
    Tool::new(tool.name, tool.description, schema).with_annotations(annotations)
}

fn result(report: Value) -> CallToolResult {
    if report["status"] == "failed" {
        CallToolResult::structured_error(report)
    } else {
        CallToolResult::structured(report)
    }
}

/// Waits for a cancellation, and meanwhile reports the seconds gone, which keeps some clients from giving up.
async fn until_cancelled(context: &Context) {
    let Some(token) = context.meta.get_progress_token() else {
        return context.ct.cancelled().await;
    };
    let mut gone = Duration::ZERO;
    while tokio::time::timeout(HEARTBEAT, context.ct.cancelled())
        .await
        .is_err()
    {
        gone += HEARTBEAT;
        // Progress is a courtesy: the call goes on without it.
        let _ = context
            .peer
            .notify_progress(ProgressNotificationParam::new(
                token.clone(),
                gone.as_secs_f64(),
            ))
            .await;
    }
}
