//! JSON-RPC over lines. Unlike rmcp's own transport, this one answers every malformed request,
//! takes a last line that has no line feed, and waits for every call when the input ends.

use std::collections::HashSet;
use std::convert::Infallible;
use std::future;
use std::io::{self, BufRead, Write};
use std::sync::{Arc, OnceLock};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorCode,
    JsonRpcMessage, JsonRpcRequest, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::lines::{self, Line};

/// Reading has a thread of its own, so a client may write all its requests before it reads a reply.
/// Writing has none, which saves a switch of threads a call: it waits for a client that is slow to read.
pub(crate) struct Lines {
    incoming: UnboundedReceiver<Result<ClientJsonRpcMessage, Rejection>>,
    output: Box<dyn Write + Send>,
    failure: WriteFailure,
    unanswered: HashSet<RequestId>,
}

/// The first error in writing, after which nothing more is written.
#[derive(Clone, Default)]
pub(crate) struct WriteFailure(Arc<OnceLock<io::Error>>);

struct Rejection {
    id: Option<Value>,
    code: ErrorCode,
    message: String,
}

impl Lines {
    pub fn start(
        mut input: impl BufRead + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> io::Result<(Self, WriteFailure)> {
        let (received, incoming) = unbounded_channel();
        thread::Builder::new()
            .name("veracas-reader".into())
            .spawn(move || {
                let lines = std::iter::from_fn(|| lines::read_line(&mut input).ok().flatten());
                lines
                    .filter_map(decode)
                    .try_for_each(|message| received.send(message).ok())
            })?;
        let failure = WriteFailure::default();
        let lines = Self {
            incoming,
            output: Box::new(output),
            failure: failure.clone(),
            unanswered: HashSet::new(),
        };
        Ok((lines, failure))
    }

    fn write(&mut self, message: &impl serde::Serialize) {
        if self.failure.0.get().is_none()
            && let Ok(mut line) = serde_json::to_vec(message)
        {
            line.push(b'\n');
            if let Err(error) = self
                .output
                .write_all(&line)
                .and_then(|()| self.output.flush())
            {
                self.failure.0.get_or_init(|| error);
            }
        }
    }

    /// Keeps track of which requests are owed an answer.
    fn admit(&mut self, message: ClientJsonRpcMessage) -> Result<ClientJsonRpcMessage, Rejection> {
        match &message {
            JsonRpcMessage::Request(request) if !self.unanswered.insert(request.id.clone()) => {
                let id = Some(request.id.clone().into_json_value());
                return Err(invalid(
                    id,
                    "This id belongs to a request that is still running; give each request its own.",
                ));
            }
            JsonRpcMessage::Notification(notification) => {
                if let ClientNotification::CancelledNotification(cancelled) =
                    &notification.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            _ => {}
        }
        Ok(message)
    }
}

impl WriteFailure {
    /// A client that has gone is no error.
    pub fn check(&self) -> io::Result<()> {
        match self.0.get() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(io::Error::new(error.kind(), error.to_string()))
            }
            _ => Ok(()),
        }
    }
}

impl Transport<RoleServer> for Lines {
    type Error = Infallible;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Infallible>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        self.write(&message);
        future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(decoded) = self.incoming.recv().await {
            match decoded.and_then(|message| self.admit(message)) {
                Ok(message) => return Some(message),
                Err(Rejection { id, code, message }) => {
                    let id = id.filter(|id| id.is_string() || id.is_number());
                    self.write(&json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}));
                }
            }
        }
        // To send an answer, the service must drop this future; it then asks again.
        if self.unanswered.is_empty() {
            None
        } else {
            future::pending().await
        }
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

fn invalid(id: Option<Value>, message: &str) -> Rejection {
    Rejection {
        id,
        code: ErrorCode::INVALID_REQUEST,
        message: message.to_owned(),
    }
}

/// `None` for a line that needs no answer and means nothing: a blank one, or a bad notification.
fn decode(line: Line) -> Option<Result<ClientJsonRpcMessage, Rejection>> {
    const SHAPE: &str = r#"A request is one object a line: {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}, with a string or an integer as its id, and an object as its params."#;

    let bytes = match line {
        Line::Bytes(bytes) => bytes,
        Line::TooLong { id } => {
            return Some(Err(invalid(
                id,
                "The request is past the limit of 16 MB. Send less at a time.",
            )));
        }
    };
    let text = bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(&bytes)
        .trim_ascii();
    if text.is_empty() {
        return None;
    }
    // Most lines are calls, and the general type tries every other method first.
    if let Ok(call) = serde_json::from_slice::<JsonRpcRequest<CallToolRequest>>(text) {
        let request = ClientRequest::CallToolRequest(call.request);
        return Some(Ok(JsonRpcMessage::request(request, call.id)));
    }
    // From the text and not from a `Value`, which would not pass on numbers of every size.
    let problem = match serde_json::from_slice(text) {
        Ok(message) => return Some(Ok(message)),
        Err(problem) => problem,
    };
    if let Err(error) = serde_json::from_slice::<IgnoredAny>(text) {
        let message = format!("The line is not valid JSON: {error}.");
        return Some(Err(Rejection {
            id: None,
            code: ErrorCode::PARSE_ERROR,
            message,
        }));
    }
    let id = lines::find_id(text);
    let has_method =
        || serde_json::from_slice::<Value>(text).is_ok_and(|message| message["method"].is_string());
    if id.is_none() && has_method() {
        return None;
    }
    let message = if problem.is_syntax() {
        &format!("The request cannot be read: {problem}.")
    } else {
        SHAPE
    };
    Some(Err(invalid(id, message)))
}
