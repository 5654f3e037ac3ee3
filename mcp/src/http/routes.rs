//! `/mcp`, `/health` and `/metrics`, behind the checks of access and the bound on the queue.

use std::convert::Infallible;
use std::sync::Arc;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};
use rmcp::model::ErrorCode;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::health::Health;
use super::{Access, body};
use crate::calls::Calls;
use crate::lines::{self, MAX_LINE_BYTES};
use crate::notebooks;
use crate::server::Server;

const JSON: &str = "application/json";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// From the range that JSON-RPC leaves to servers.
const BUSY: ErrorCode = ErrorCode(-32000);

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

pub(super) struct Routes {
    access: Access,
    calls: Arc<Calls>,
    health: Health,
    /// One for each request that is being read, waits or runs, so they also bound the memory of bodies.
    places: Arc<Semaphore>,
    mcp: StreamableHttpService<Server, NeverSessionManager>,
}

impl Routes {
    pub fn new(calls: &Arc<Calls>, access: Access, queue: usize) -> Self {
        // `Access` checks the host, since rmcp would guard only its own route.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_LINE_BYTES);
        let server = Server::new(Arc::clone(calls));
        Self {
            access,
            calls: Arc::clone(calls),
            health: Health::default(),
            places: Arc::new(Semaphore::new(calls.at_once + queue)),
            mcp: StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config),
        }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Response {
        let (head, mut body) = request.into_parts();
        let origin = self.access.named_origin(&head.headers);
        let mut response = self.route(head, &mut body).await;
        body::discard(body);
        if let Some(origin) = origin {
            let headers = response.headers_mut();
            headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            headers.insert(header::VARY, HeaderValue::from_static("origin"));
        }
        self.calls
            .metrics
            .count_response(response.status().as_u16());
        response
    }

    async fn route(&self, head: Parts, body: &mut Incoming) -> Response {
        if let Err(message) = self.access.check_site(&head.headers) {
            return refusal(StatusCode::FORBIDDEN, message);
        }
        let reads = matches!(head.method, Method::GET | Method::HEAD);
        match head.uri.path().trim_end_matches('/') {
            "/health" if reads => self.health().await,
            "/mcp" if head.method == Method::OPTIONS => preflight(&head),
            _ if !self.access.is_authorised(&head.headers) => with_header(
                refusal(
                    StatusCode::UNAUTHORIZED,
                    "Send the server's token, in the header `Authorization: Bearer TOKEN`.",
                ),
                header::WWW_AUTHENTICATE,
                "Bearer",
            ),
            "/metrics" if reads => {
                response(StatusCode::OK, OPEN_METRICS, self.calls.metrics.text())
            }
            "/mcp" if head.method == Method::POST => self.mcp(head, body).await,
            "/mcp" => wrong_method("POST"),
            "/health" | "/metrics" => wrong_method("GET, HEAD"),
            _ => refusal(
                StatusCode::NOT_FOUND,
                "There is no such path. MCP is at /mcp; there are also /health and /metrics.",
            ),
        }
    }

    async fn health(&self) -> Response {
        let (code, status) = if self.health.is_good().await {
            (StatusCode::OK, "ok")
        } else {
            (StatusCode::SERVICE_UNAVAILABLE, "failing")
        };
        let report = json!({"status": status, "version": env!("CARGO_PKG_VERSION")});
        response(code, JSON, format!("{report}\n"))
    }

    async fn mcp(&self, mut head: Parts, body: &mut Incoming) -> Response {
        let bytes = match Arc::clone(&self.places).try_acquire_owned() {
            Ok(place) => {
                // rmcp hands the head to the handler, so the place is held even while progress is streamed.
                head.extensions.insert(Arc::new(place));
                match body::read(body).await {
                    Ok(bytes) => bytes,
                    Err((status, message)) => return refusal(status, message),
                }
            }
            Err(_) => match body::glance(body).await {
                Some(bytes) if needs_no_place(&bytes) => bytes,
                bytes => return busy(bytes.and_then(|bytes| lines::find_id(&bytes[..]))),
            },
        };
        // As curl sends it. rmcp wants both types by name.
        if head
            .headers
            .get(header::ACCEPT)
            .is_none_or(|accepted| accepted == "*/*")
        {
            let both = HeaderValue::from_static("application/json, text/event-stream");
            head.headers.insert(header::ACCEPT, both);
        }
        self.mcp
            .handle(Request::from_parts(head, Full::new(bytes)))
            .await
    }
}

/// A client can still connect to a full server, and stop what fills it.
fn needs_no_place(body: &[u8]) -> bool {
    let message: Value = serde_json::from_slice(body).unwrap_or_default();
    let call = &message["params"];
    message["method"]
        .as_str()
        .is_some_and(|method| method != "tools/call")
        || (call["name"].as_str().zip(call["arguments"].as_object()))
            .is_some_and(|(tool, arguments)| notebooks::is_urgent(tool, arguments))
}

fn busy(id: Option<Value>) -> Response {
    const MESSAGE: &str =
        "The server's queue is full, and this request was not started. Send it again in a second.";
    with_header(
        error(StatusCode::SERVICE_UNAVAILABLE, id, BUSY, MESSAGE),
        header::RETRY_AFTER,
        "1",
    )
}

/// A browser goes on only if `answer` adds the origin to this.
fn preflight(head: &Parts) -> Response {
    let mut response = hyper::Response::default();
    *response.status_mut() = StatusCode::NO_CONTENT;
    if let Some(asked) = head.headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response
            .headers_mut()
            .insert(header::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
    }
    with_header(response, header::ACCESS_CONTROL_ALLOW_METHODS, "POST")
}

fn wrong_method(allowed: &'static str) -> Response {
    let message = format!("This path takes only {allowed}.");
    with_header(
        refusal(StatusCode::METHOD_NOT_ALLOWED, &message),
        header::ALLOW,
        allowed,
    )
}

fn refusal(status: StatusCode, message: &str) -> Response {
    error(status, None, ErrorCode::INVALID_REQUEST, message)
}

/// A JSON-RPC error, which MCP clients show to their user.
fn error(status: StatusCode, id: Option<Value>, code: ErrorCode, message: &str) -> Response {
    let error = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}});
    response(status, JSON, format!("{error}\n"))
}

fn response(status: StatusCode, content_type: &'static str, text: String) -> Response {
    let mut response = hyper::Response::new(Full::from(text).boxed());
    *response.status_mut() = status;
    with_header(response, header::CONTENT_TYPE, content_type)
}

fn with_header(mut response: Response, name: HeaderName, value: &'static str) -> Response {
    response
        .headers_mut()
        .insert(name, HeaderValue::from_static(value));
    response
}
