use serde_json::json;

use super::{check, scratch};
use crate::web::Server;

#[test]
fn over_http_a_notebook_cannot_be_listed_or_guessed() {
    let workspace = scratch("privacy");
    for options in [&[][..], &["--workspace", workspace.to_str().unwrap()]] {
        let server = Server::start(options);
        let code = json!({"code": "pin := 4711", "notebook": "work", "key": "k"});
        let made = server.call("run", code);
        let id = made["notebook"].as_str().unwrap();
        let secret = id.strip_prefix("work-").unwrap();
        assert_eq!(secret.len(), 32);

        let near_miss = format!("x{id}");
        for (tool, arguments) in [
            ("notebook", json!({"action": "list"})),
            ("notebook", json!({"action": "status"})),
            ("notebook", json!({"action": "reconcile", "key": "k"})),
            ("notebook", json!({"action": "export", "notebook": "work"})),
            ("evaluate", json!({"expr": "pin", "notebook": "work"})),
            (
                "run",
                json!({"code": "pin", "notebook": "work", "key": "k"}),
            ),
            (
                "notebook",
                json!({"action": "variables", "notebook": near_miss}),
            ),
        ] {
            let report = server.call(tool, arguments).to_string();
            let told = report.replace(&near_miss, "");
            assert!(!told.contains(secret), "{report}");
            assert!(!told.contains(r#""4711""#), "{report}");
        }
        assert!(!server.get("/metrics", &[]).body.contains(secret));

        let own = server.call("run", json!({"code": "pin", "notebook": id}));
        check(&own, json!({"result": "4711", "notebook": id}));
    }
}
