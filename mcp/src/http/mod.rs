//! MCP over Streamable HTTP, with no sessions: any server behind a load balancer can take any request.

mod access;
mod body;
mod health;
mod routes;

use std::convert::Infallible;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use veracas_verify::registry::Registry;

pub use access::Access;
use routes::Routes;

use crate::Settings;
use crate::calls::Calls;

/// For a request's head, and again for its body. An idle connection is closed after as long.
const READ_TIME: Duration = Duration::from_secs(60);
/// For the replies of cancelled calls to go out.
const LAST_REPLIES: Duration = Duration::from_secs(2);
/// The threads that read and write. Calls compute on others.
const MOST_IO_THREADS: usize = 4;

pub struct Options {
    pub access: Access,
    /// How many requests may wait for a turn.
    pub queue: usize,
    /// How long calls may go on after a signal to stop.
    pub grace: Duration,
}

/// Serves until a signal to stop. `ready` is called once requests and signals are both handled.
pub fn serve(
    registry: Registry,
    settings: Settings,
    listener: TcpListener,
    options: Options,
    ready: impl FnOnce(SocketAddr),
) -> io::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let calls = Calls::new(registry, settings);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(cores.min(MOST_IO_THREADS))
        .max_blocking_threads(calls.blocking_threads())
        .enable_all()
        .build()?;
    let ending = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let mut signals = Signals::new()?;
        let routes = Arc::new(Routes::new(&calls, options.access, options.queue));
        let connections = GracefulShutdown::new();
        ready(listener.local_addr()?);
        tokio::select! {
            never = accept(&listener, &routes, &connections) => match never {},
            () = signals.next() => drop(listener),
        }
        let mut closed = std::pin::pin!(connections.shutdown());
        let all_closed = tokio::select! {
            () = &mut closed => true,
            _ = tokio::time::timeout(options.grace, signals.next()) => false,
        };
        calls.end().await;
        if !all_closed {
            // A client that does not read its reply is not waited for.
            let _ = tokio::time::timeout(LAST_REPLIES, closed).await;
        }
        Ok(())
    });
    runtime.shutdown_background();
    ending
}

async fn accept(
    listener: &tokio::net::TcpListener,
    routes: &Arc<Routes>,
    connections: &GracefulShutdown,
) -> Infallible {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely, until some connection closes.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        // Without it a reply is only slower.
        let _ = stream.set_nodelay(true);
        let routes = Arc::clone(routes);
        let service = service_fn(move |request| {
            let routes = Arc::clone(&routes);
            async move { Ok::<_, Infallible>(routes.answer(request).await) }
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(READ_TIME)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(connections.watch(connection));
    }
}

/// Requests to stop.
#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        ]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
