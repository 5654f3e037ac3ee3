//! Reads a request's body within limits of size and time.

use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::{Bytes, Incoming};

use super::READ_TIME;
use crate::lines::MAX_LINE_BYTES;

const GLANCE_BYTES: usize = 4096;
const GLANCE_TIME: Duration = Duration::from_millis(100);
const DISCARD_TIME: Duration = Duration::from_secs(1);

/// The error is the status and the message to refuse it with.
pub(super) async fn read(body: &mut Incoming) -> Result<Bytes, (StatusCode, &'static str)> {
    const BOM: &[u8] = "\u{feff}".as_bytes();
    let whole = Limited::new(body, MAX_LINE_BYTES).collect();
    match tokio::time::timeout(READ_TIME, whole).await {
        Ok(Ok(collected)) => {
            let bytes = collected.to_bytes();
            Ok(bytes.slice(if bytes.starts_with(BOM) { BOM.len() } else { 0 }..))
        }
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err((
            StatusCode::PAYLOAD_TOO_LARGE,
            "The request is past the limit of 16 MB. Send less at a time.",
        )),
        Ok(Err(_)) => Err((StatusCode::BAD_REQUEST, "The request's body broke off.")),
        Err(_) => Err((
            StatusCode::REQUEST_TIMEOUT,
            "The request's body took over a minute to arrive.",
        )),
    }
}

/// A body that is short and comes at once, for a server with no room for more.
pub(super) async fn glance(body: &mut Incoming) -> Option<Bytes> {
    let whole = tokio::time::timeout(GLANCE_TIME, Limited::new(body, GLANCE_BYTES).collect());
    Some(whole.await.ok()?.ok()?.to_bytes())
}

/// Takes the rest of a refused request while the refusal goes out. A client that is still writing
/// would otherwise see a broken connection, and not the reason.
pub(super) fn discard(mut body: Incoming) {
    tokio::spawn(tokio::time::timeout(DISCARD_TIME, async move {
        while let Some(Ok(_)) = body.frame().await {}
    }));
}
