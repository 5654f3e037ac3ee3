//! Sends a report's images as content of their own. Clients drop content beside `structuredContent`,
//! so such a report goes as text alone.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;

const SVG: &str = "image/svg+xml";

/// Takes the data of each image out of a report and of the reports in it, in order.
pub(crate) fn take(report: &mut Value) -> Vec<ContentBlock> {
    let own = report.get_mut("image").and_then(content);
    let mut pictures: Vec<ContentBlock> = own.into_iter().collect();
    for field in ["reports", "outputs"] {
        let inner = report.get_mut(field).and_then(Value::as_array_mut);
        pictures.extend(inner.into_iter().flatten().flat_map(take));
    }
    pictures
}

/// Models take no SVG as an image, so that goes as a resource.
fn content(image: &mut Value) -> Option<ContentBlock> {
    let data = image.as_object_mut()?.shift_remove("data")?;
    let (data, mime_type) = (data.as_str()?, image["mime_type"].as_str()?);
    if mime_type != SVG {
        return Some(ContentBlock::image(data, mime_type));
    }
    let text = String::from_utf8(BASE64_STANDARD.decode(data).ok()?).ok()?;
    let resource = ResourceContents::text(text, "veracas://plot.svg").with_mime_type(SVG);
    Some(ContentBlock::resource(resource))
}

pub(crate) fn result(mut pictures: Vec<ContentBlock>, report: &Value) -> CallToolResult {
    pictures.push(ContentBlock::text(report.to_string()));
    if report["status"] == "failed" {
        CallToolResult::error(pictures)
    } else {
        CallToolResult::success(pictures)
    }
}
