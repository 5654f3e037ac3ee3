//! The MCP server: transports, prompts and resources. It does no mathematics.

mod calls;
pub mod http;
mod instructions;
mod journal;
pub mod lines;
mod metrics;
mod notebooks;
mod paging;
mod pictures;
mod progress;
mod prompts;
mod server;
mod tools;
mod transport;

use std::io::{self, BufRead, Write};
use std::num::NonZero;
use std::sync::Arc;

use veracas_verify::registry::Registry;

pub use journal::Journal;

/// What both transports can be given.
#[derive(Default)]
pub struct Settings {
    pub journal: Option<Journal>,
    /// How many calls run at once.
    pub jobs: Option<NonZero<u16>>,
}

/// Serves one client, a JSON-RPC message a line, until `input` ends and every call is answered.
pub fn serve(
    registry: Registry,
    settings: Settings,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let calls = calls::Calls::new(registry, settings);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(calls.blocking_threads())
        .build()?;
    let (transport, failure) = transport::Lines::start(input, output)?;
    let ending = runtime.block_on(async {
        // Unlike `serve`, this also answers a client that skips the handshake.
        let server = server::Server::new(Arc::clone(&calls));
        let ending = rmcp::service::serve_directly(server, transport, None)
            .waiting()
            .await;
        calls.end().await;
        ending
    });
    drop(runtime);
    ending.map_err(io::Error::other)?;
    failure.check()
}
