//! Images, over MCP and in files.

use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::program::{AMPLE_MS, Session, file, request, run};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

#[tokio::test]
async fn an_image_comes_with_its_report_as_text() {
    let session = Session::start(&[]).await;
    let reply = async |tool, arguments| {
        let result = json!(
            session
                .client
                .call_tool(request(tool, arguments))
                .await
                .unwrap()
        );
        assert!(result["structuredContent"].is_null());
        let text = result["content"].as_array().unwrap().last().unwrap()["text"]
            .as_str()
            .unwrap();
        assert!(text.len() < 2000, "{text}");
        (serde_json::from_str::<Value>(text).unwrap(), result)
    };
    let arguments = json!({"exprs": ["1/x"], "timeout_ms": AMPLE_MS});
    let (report, result) = reply("plot", arguments.clone()).await;
    assert_eq!(report["curves"][0]["poles"], json!(["0"]));
    let image = &result["content"][0];
    assert_eq!([&image["type"], &image["mimeType"]], ["image", "image/png"]);
    assert!(
        BASE64_STANDARD
            .decode(image["data"].as_str().unwrap())
            .unwrap()
            .starts_with(PNG_SIGNATURE)
    );

    let calls = json!({"calls": [{"tool": "plot", "args": arguments}], "timeout_ms": AMPLE_MS});
    assert!(reply("batch", calls).await.1["content"][0] == *image);

    let (_, result) = reply(
        "plot",
        json!({"exprs": "x", "format": "svg", "timeout_ms": AMPLE_MS}),
    )
    .await;
    assert!(
        result["content"][0]["resource"]["text"]
            .as_str()
            .unwrap()
            .starts_with("<svg ")
    );

    let (report, result) = reply("plot", json!({"exprs": "x +"})).await;
    assert_eq!(
        [&report["status"], &result["isError"]],
        [&json!("failed"), &json!(true)]
    );
}

#[test]
fn the_command_line_writes_a_file_in_which_text_stays_text() {
    const HOSTILE: &str = "</title><script>&\u{1}\\frac{\"";
    let plot = |more: &[&str]| run(&[&["plot", "--timeout-ms", "3600000"], more].concat(), "");
    let (png, svg) = (file("plot.PNG", ""), file("plot.svg", "kept"));
    assert_eq!(plot(&["-x", "--from", "-1", "--output", &png]).code, 0);
    assert!(fs::read(&png).unwrap().starts_with(PNG_SIGNATURE));

    for (arguments, words) in [
        (&["x"][..], "--output"),
        (&["x", "--output", "plot.pdf"], ".png or .svg"),
        (&["x", "--output", &svg, "--format", "png"], "--format"),
        (
            &["x", "--output", &format!("{svg}/under.png")],
            "cannot write",
        ),
        (&["x +", "--output", &svg], "column"),
    ] {
        let ending = plot(arguments);
        assert!(ending.code == 2 && ending.err.contains(words), "{ending:?}");
    }
    assert_eq!(fs::read_to_string(&svg).unwrap(), "kept");

    let ending = plot(&[
        "x", "--title", HOSTILE, "--labels", HOSTILE, "--output", &svg, "--json",
    ]);
    assert_eq!(ending.json_lines()[0]["image"]["file"], svg);
    let text = fs::read_to_string(&svg).unwrap();
    assert!(text.contains("<title>&lt;/title&gt;&lt;script&gt;&amp; \\frac{\"</title>"));
    assert_eq!(text.matches("script").count(), 1);
}
