//! Progress notifications: the seconds gone, and what the computation last said of itself.

use std::convert::Infallible;
use std::future;
use std::time::{Duration, Instant};

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use veracas_verify::registry::Cancellation;

/// News goes out no more often than this.
const GLANCE: Duration = Duration::from_millis(250);
/// With no news, a notification still keeps some clients from giving up.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// Keeps a client that asked for progress informed, until this is dropped.
pub(crate) async fn relay(context: &RequestContext<RoleServer>, call: &Cancellation) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return future::pending().await;
    };
    let started = Instant::now();
    let (mut last_sent, mut last_message) = (started, None);
    loop {
        tokio::time::sleep(GLANCE).await;
        let message = call.progress();
        if call.is_cancelled() || (message == last_message && last_sent.elapsed() < HEARTBEAT) {
            continue;
        }
        let seconds = started.elapsed().as_millis() as f64 / 1000.0;
        let mut notification = ProgressNotificationParam::new(token.clone(), seconds);
        notification.message.clone_from(&message);
        // Progress is a courtesy: the call goes on without it.
        let _ = context.peer.notify_progress(notification).await;
        (last_sent, last_message) = (Instant::now(), message);
    }
}
