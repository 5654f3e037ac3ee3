//! The MCP server: transports, prompts and resources. It does no mathematics.

mod instructions;
pub mod lines;
mod paging;
mod prompts;
mod server;
mod transport;

use std::io::{self, BufRead, Write};
use std::num::NonZero;

use veracas_verify::registry::Registry;

/// Calls past this many, or past the number of cores if that is more, wait their turn.
const CALLS_AT_ONCE: usize = 16;

/// Serves one client, a JSON-RPC message a line, until `input` ends and every call is answered.
pub fn serve(
    registry: Registry,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(CALLS_AT_ONCE.max(cores))
        .build()?;
    let (transport, writer) = transport::Lines::start(input, output)?;
    let ending = runtime.block_on(async {
        // Unlike `serve`, this also answers a client that skips the handshake.
        rmcp::service::serve_directly(server::Server::new(registry), transport, None)
            .waiting()
            .await
    });
    drop(runtime);
    ending.map_err(io::Error::other)?;
    writer.finish()
}
