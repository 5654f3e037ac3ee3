//! `/health`: whether the server can still tell a true claim from a false one.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use veracas_verify::{Verdict, VerifyEqual};

/// The route needs no token and no turn, so it computes no more often than this.
const FRESH: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Health(Mutex<Option<(Instant, bool)>>);

impl Health {
    pub async fn is_good(&self) -> bool {
        let mut last = self.0.lock().await;
        if let Some((_, good)) = last.filter(|(time, _)| time.elapsed() < FRESH) {
            return good;
        }
        let good = tokio::task::spawn_blocking(probe).await.unwrap_or(false);
        *last = Some((Instant::now(), good));
        good
    }
}

fn probe() -> bool {
    let verdict = |right| VerifyEqual::new("(x+1)^2", right).run().details.verdict;
    verdict("x^2 + 2*x + 1") == Some(Verdict::Proved)
        && verdict("x^2 + 1") == Some(Verdict::Refuted)
}
