//! The server as rmcp's client sees it.

use rmcp::ServiceError;
use rmcp::model::{
    CallToolRequest, ClientRequest, ErrorCode, GetPromptRequestParams, ReadResourceRequestParams,
};
use rmcp::service::PeerRequestOptions;
use serde_json::{Value, json};

use crate::program::{AMPLE_MS, Session, endless, request};

/// Holds only what every client takes: see `registry/parameter.rs`.
fn assert_flat(schema: &Value) {
    const KEYS: [&str; 6] = [
        "type",
        "description",
        "properties",
        "required",
        "items",
        "enum",
    ];
    assert!(
        schema
            .as_object()
            .unwrap()
            .keys()
            .all(|key| KEYS.contains(&key.as_str())),
        "{schema}"
    );
    assert!(schema["type"].is_string(), "{schema}");
    if schema["type"] == "array" {
        assert_flat(&schema["items"]);
    }
    schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|properties| properties.values())
        .for_each(assert_flat);
}

#[tokio::test]
async fn tools_are_flat_and_read_only() {
    let session = Session::start(&[]).await;
    assert!(
        session
            .client
            .peer_info()
            .unwrap()
            .instructions
            .as_ref()
            .unwrap()
            .contains("check_steps")
    );
    let tools = session.client.list_all_tools().await.unwrap();
    assert!((10..=40).contains(&tools.len()));
    for tool in tools {
        let schema = tool.schema_as_json_value();
        assert_flat(&schema);
        assert!(schema.to_string().len() < 5000, "{}", tool.name);
        let has_state = ["run", "notebook"].contains(&&*tool.name);
        let expected = json!({"readOnlyHint": !has_state, "destructiveHint": has_state, "idempotentHint": !has_state, "openWorldHint": false});
        assert_eq!(json!(tool.annotations), expected);
    }
}

/// The list takes at least 3.8 bytes a token: see `docs/measurements.md`.
#[tokio::test]
async fn the_tool_list_costs_under_eight_thousand_tokens() {
    let tools = Session::start(&[]).await.client.list_all_tools().await;
    let bytes = json!(tools.unwrap()).to_string().len();
    assert!(bytes < 30_000, "{bytes} bytes");
}

#[tokio::test]
async fn a_broken_step_is_found() {
    let session = Session::start(&["serve"]).await;
    let report = session
        .call(
            "check_steps",
            json!({"steps": "(x+1)^2 - 1 = x^2 + 1 - 1 = x^2"}),
        )
        .await;
    assert_eq!(
        (&report["verdict"], &report["first_invalid"]),
        (&json!("refuted"), &json!(1))
    );
}

#[tokio::test]
async fn only_the_chosen_tools_are_offered() {
    let session = Session::start(&["serve", "--tools", "verify_equal,parse"]).await;
    let names: Vec<String> = session
        .client
        .list_all_tools()
        .await
        .unwrap()
        .iter()
        .map(|tool| tool.name.to_string())
        .collect();
    assert_eq!(names, ["verify_equal", "parse"]);
    let refusal = session
        .client
        .call_tool(request("evaluate", json!({"expr": "1"})))
        .await;
    assert!(
        matches!(refusal, Err(ServiceError::McpError(error)) if error.code == ErrorCode::INVALID_PARAMS)
    );
    session.assert_serves().await;
}

#[tokio::test]
async fn prompts_take_their_arguments() {
    let session = Session::start(&[]).await;
    let prompts = session.client.list_all_prompts().await.unwrap();
    let names: Vec<&str> = prompts.iter().map(|prompt| prompt.name.as_str()).collect();
    assert_eq!(
        names,
        [
            "verify-derivation",
            "check-formula",
            "derive-jacobian",
            "analyse-approximation",
            "solve-with-constraints"
        ]
    );
    for prompt in prompts {
        let bare = GetPromptRequestParams::new(&prompt.name);
        assert!(session.client.get_prompt(bare.clone()).await.is_err());
        let required = prompt
            .arguments
            .unwrap()
            .into_iter()
            .filter(|argument| argument.required == Some(true));
        let filled = bare.with_arguments(
            required
                .map(|argument| (argument.name, json!("q^7")))
                .collect(),
        );
        let text = json!(session.client.get_prompt(filled).await.unwrap().messages).to_string();
        assert!(text.contains("q^7") && text.contains("1. "), "{text}");
    }
}

#[tokio::test]
async fn resources_can_be_read() {
    let session = Session::start(&[]).await;
    let expected = [
        ("veracas://syntax", "ambiguous-division"),
        ("veracas://functions", "LambertW"),
        ("veracas://reliability", "| verify_equal |"),
    ];
    let listed: Vec<String> = session
        .client
        .list_all_resources()
        .await
        .unwrap()
        .into_iter()
        .map(|resource| resource.uri)
        .collect();
    assert_eq!(listed, expected.map(|(uri, _)| uri));
    for (uri, words) in expected {
        let read = session
            .client
            .read_resource(ReadResourceRequestParams::new(uri))
            .await
            .unwrap();
        assert!(
            json!(read.contents)[0]["text"]
                .as_str()
                .unwrap()
                .contains(words),
            "{uri}"
        );
    }
    assert!(
        session
            .client
            .read_resource(ReadResourceRequestParams::new("veracas://other"))
            .await
            .is_err()
    );
}

#[tokio::test]
async fn a_timeout_is_followed_by_a_normal_call() {
    let session = Session::start(&[]).await;
    let (tool, arguments) = endless(200);
    let report = session.call(tool, arguments).await;
    assert_eq!(report["status"], "timeout", "{report}");
    assert!(
        report["message"].as_str().unwrap().contains("time budget"),
        "{report}"
    );
    session.assert_serves().await;
}

#[tokio::test]
async fn a_long_call_holds_up_no_other_and_can_be_cancelled() {
    let mut session = Session::start(&[]).await;
    let (tool, arguments) = endless(AMPLE_MS);
    let long = ClientRequest::CallToolRequest(CallToolRequest::new(request(tool, arguments)));
    let mut long = session
        .client
        .send_cancellable_request(long, PeerRequestOptions::no_options())
        .await
        .unwrap();

    let mut calls = tokio::task::JoinSet::new();
    for number in 0..50 {
        let (peer, call) = (
            session.client.peer().clone(),
            request(
                "evaluate",
                json!({"expr": format!("{number}^2"), "timeout_ms": AMPLE_MS}),
            ),
        );
        calls.spawn(async move {
            (
                number,
                peer.call_tool(call)
                    .await
                    .unwrap()
                    .structured_content
                    .unwrap(),
            )
        });
    }
    for (number, report) in calls.join_all().await {
        assert_eq!(report["result"], (number * number).to_string());
    }
    assert!(long.rx.try_recv().is_err(), "the long call has ended");

    long.cancel(None).await.unwrap();
    session.assert_serves().await;
    // The server waits for every call that is still running, so it ends only if this one has stopped.
    session.client.cancel().await.unwrap();
    assert!(session.server.wait().await.unwrap().success());
}
