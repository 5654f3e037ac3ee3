//! The MCP methods, answered from the registry.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult,
    ErrorCode, GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use veracas_verify::registry::Page;

use crate::calls::Calls;
use crate::{instructions, pictures, progress, prompts, tools};

const MARKDOWN: &str = "text/markdown";

type Context = RequestContext<RoleServer>;

#[derive(Clone)]
pub(crate) struct Server {
    calls: Arc<Calls>,
}

impl Server {
    pub fn new(calls: Arc<Calls>) -> Self {
        Self { calls }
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
        .with_instructions(instructions::for_tools(&self.calls.registry))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list(
            &self.calls.registry,
        )))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.calls.registry.tool(name).ok().map(tools::describe)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let draws = request.name == "plot";
        let unknown = self.calls.registry.tool(&request.name).err();
        let watch = Arc::default();
        let call = self.calls.make(
            request.name.into_owned(),
            request.arguments.unwrap_or_default(),
            &watch,
            context.ct.cancelled(),
        );
        let report = tokio::select! {
            report = call => report,
            never = progress::relay(&context, watch.cancellation()) => match never {},
        };
        match (report, unknown) {
            (_, Some(message)) => Err(ErrorData::invalid_params(message, None)),
            (Ok(reply), None) if draws || !reply.pictures.is_empty() => {
                Ok(pictures::result(reply.pictures, &reply.report).into())
            }
            (Ok(reply), None) => Ok(result(reply.report).into()),
            (Err(error), None) => Err(ErrorData::internal_error(error.to_string(), None)),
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
            &self.calls.registry,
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
            self.calls.registry.pages().iter().map(resource).collect(),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let pages = self.calls.registry.pages();
        let Some(page) = pages.iter().find(|page| uri(page) == request.uri) else {
            let known: Vec<String> = pages.iter().map(uri).collect();
            return Err(ErrorData::resource_not_found(
                format!(
                    "There is no such resource. There are: {}.",
                    known.join(", ")
                ),
                Some(json!({"uri": request.uri})),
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
        context: Context,
    ) -> Result<CustomResult, ErrorData> {
        // The revisions that name themselves in each request have no handshake.
        let has_handshake = context.meta.protocol_version().is_none();
        let needs = match request.method.as_str() {
            "initialize" if has_handshake => "`protocolVersion`, `capabilities` and `clientInfo`",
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

fn result(report: Value) -> CallToolResult {
    if report["status"] == "failed" {
        CallToolResult::structured_error(report)
    } else {
        CallToolResult::structured(report)
    }
}
