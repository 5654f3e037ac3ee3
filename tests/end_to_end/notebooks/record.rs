use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Server, check, ledger, scratch};
use crate::program;

fn edit(workspace: &Path, change: impl FnOnce(String) -> String) {
    let old = fs::read_to_string(ledger(workspace)).unwrap();
    let new = change(old.clone());
    assert_ne!(old, new);
    fs::write(ledger(workspace), new).unwrap();
}

/// Gives every entry the hashes that `docs/notebooks.md` describes, as a forger would.
fn chain_again(workspace: &Path) {
    let mut hash = String::new();
    let entry = |line: &str| {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        entry.as_object_mut().unwrap().remove("hash");
        entry["prev"] = hash.as_str().into();
        entry.sort_all_objects();
        let digest = Sha256::digest(entry.to_string());
        hash = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        entry["hash"] = hash.as_str().into();
        format!("{entry}\n")
    };
    edit(workspace, |text| text.lines().map(entry).collect());
    fs::remove_file(ledger(workspace).with_file_name("head.json")).unwrap();
}

#[test]
fn an_edited_ledger_is_caught_and_the_edit_is_named() {
    let without_line = |at: usize| {
        move |text: String| {
            let kept = text.lines().enumerate().filter(|(place, _)| *place != at);
            kept.map(|(_, line)| format!("{line}\n"))
                .collect::<String>()
        }
    };
    let edits: [(&str, &dyn Fn(String) -> String); 6] = [
        ("edited-code", &|text| {
            text.replace(r#""a := 6*7""#, r#""a := 6*8""#)
        }),
        ("edited-output", &|text| text.replace(r#""42""#, r#""43""#)),
        ("edited-entry", &|text| {
            text.replace("complete", "interrupted")
        }),
        ("unreadable", &|text| text.replacen("\n{", "\n", 1)),
        ("missing-entries", &without_line(2)),
        ("missing-entries", &without_line(4)),
    ];
    for (kind, change) in edits {
        let workspace = scratch("edited");
        let mut server = Server::on(&workspace);
        server.run("a := 6*7");
        check(&server.act("verify"), json!({"intact": true}));
        edit(&workspace, change);
        let report = server.act("verify");
        check(&report, json!({"intact": false}));
        let damage = report["damage"].as_array().unwrap();
        assert!(
            damage.iter().all(|damage| damage["kind"] == kind),
            "{report:#}"
        );
        check(&server.act("finalize"), json!({"sealed": false}));
        let before = fs::read(ledger(&workspace)).unwrap();
        check(&server.run("a"), json!({"status": "failed"}));
        assert_eq!(fs::read(ledger(&workspace)).unwrap(), before);
    }
}

#[test]
fn a_forged_chain_is_caught_by_running_it_again_or_by_its_head() {
    let workspace = scratch("forged");
    let mut server = Server::on(&workspace);
    let head = server.run("a := 6*7")["head"].take();
    edit(&workspace, |text| text.replace(r#""42""#, r#""43""#));
    chain_again(&workspace);
    check(&server.act("verify"), json!({"intact": true}));
    let anchored = server.call("notebook", json!({"action": "verify", "head": head}));
    check(&anchored, json!({"intact": false}));
    let report = server.act("finalize");
    check(&report, json!({"status": "suspect", "sealed": false}));
    check(
        &report["mismatches"][0],
        json!({"recorded": "43", "now": "42"}),
    );
}

#[test]
fn only_a_record_whose_checkpoints_are_met_is_sealed() {
    let mut server = Server::on(&scratch("checkpoints"));
    let code = "integrate(x^2, x, 0, 1)";
    check(
        &server.call("run", json!({"code": code, "expect": "1/2"})),
        json!({"status": "suspect"}),
    );
    check(&server.act("finalize"), json!({"sealed": false}));
    server.call("run", json!({"code": code, "expect": "1/3"}));
    check(
        &server.act("replay"),
        json!({"status": "solved", "sealed": false}),
    );
    check(
        &server.act("finalize"),
        json!({"sealed": true, "checkpoints": 1, "superseded": 1}),
    );
    check(&server.act("verify"), json!({"sealed": true}));
    server.run("1");
    check(
        &server.act("verify"),
        json!({"intact": true, "sealed": false}),
    );
}

#[test]
fn the_ledger_of_version_one_is_still_read() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/notebook-v1");
    let text = fs::read_to_string(fixture.join("ledger.jsonl")).unwrap();
    let as_windows_saves_it = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    for text in [&text, &as_windows_saves_it] {
        let workspace = scratch("fixture");
        fs::create_dir_all(workspace.join("notebooks/n")).unwrap();
        fs::write(ledger(&workspace), text).unwrap();
        fs::copy(
            fixture.join("head.json"),
            workspace.join("notebooks/n/head.json"),
        )
        .unwrap();
        let mut server = Server::on(&workspace);
        check(
            &server.act("verify"),
            json!({"intact": true, "sealed": true}),
        );
        let job = server.call(
            "notebook",
            json!({"action": "reconcile", "key": "first-job"}),
        );
        check(&job, json!({"state": "complete", "result": "10"}));
        let report = server.run("f(a) + T(9) + abs(t) - t + g - x");
        check(&report, json!({"result": "108", "conditions": ["x != 1"]}));
        check(&server.act("verify"), json!({"intact": true}));
        edit(&workspace, |text| {
            text.replacen(r#""version":1"#, r#""version":2"#, 1)
        });
        assert_eq!(server.act("verify")["damage"][0]["kind"], "newer-format");
    }
}

#[test]
fn a_script_is_replayed_from_a_manifest_however_it_was_saved() {
    let workspace = scratch("replay");
    let mut server = Server::on(&workspace);
    let mut hashes = Vec::new();
    for (name, bytes) in program::as_saved("# area\nr := 3\nif r > 2:\n  a := 2 × r²\na\n") {
        fs::write(workspace.join(name), bytes).unwrap();
        let order = json!({"action": "replay", "path": name, "notebook": name, "key": "k"});
        let report = server.call("notebook", order);
        check(&report, json!({"result": "18"}));
        hashes.push(report["manifest"]["cells"].clone());
    }
    assert_eq!(hashes[0][2]["line"], 5);
    let entries = fs::read_to_string(workspace.join("notebooks/utf8/ledger.jsonl")).unwrap();
    assert!(entries.find("manifest").unwrap() < entries.find(r#""kind":"statement""#).unwrap());
    let reconcile = json!({"action": "reconcile", "notebook": "utf8", "key": "k"});
    check(
        &server.call("notebook", reconcile.clone()),
        json!({"state": "complete"}),
    );
    fs::write(workspace.join("utf8"), "r := 4").unwrap();
    check(
        &server.call("notebook", reconcile),
        json!({"state": "source-changed", "outputs": null}),
    );
}

#[test]
fn an_export_keeps_what_users_wrote_as_text() {
    let workspace = scratch("export");
    let mut server = Server::on(&workspace);
    let code = "# <b>bold</b> [a](b)\na := integrate(x^2, x)\n1 + <script>``` </pre>";
    server.call("run", json!({"code": code}));
    let markdown = server.act("export")["result"].take();
    let markdown = markdown.as_str().unwrap();
    assert!(
        markdown.contains(r"&lt;b&gt;bold&lt;/b&gt; \[a\](b)"),
        "{markdown}"
    );
    assert!(
        markdown.contains("````text\n1 + <script>``` </pre>\n````"),
        "{markdown}"
    );
    assert!(markdown.contains(r"$$\frac{x^{3}}{3}$$"), "{markdown}");
    server.call(
        "notebook",
        json!({"action": "export", "path": "out/n.html"}),
    );
    let html = fs::read_to_string(workspace.join("out/n.html")).unwrap();
    assert!(
        html.contains("&lt;script&gt;") && html.contains("<svg"),
        "{html}"
    );
    assert!(!html.contains("<script") && !html.contains("<b>"), "{html}");
}

#[cfg(unix)]
#[test]
fn nothing_is_read_or_written_outside_the_workspace() {
    use std::os::unix::fs::symlink;

    let root = scratch("confined");
    let (workspace, outside) = (root.join("workspace"), root.join("outside"));
    fs::create_dir_all(workspace.join("notebooks/inner")).unwrap();
    fs::create_dir(&outside).unwrap();
    let secret = outside.join("secret.md");
    fs::write(&secret, "private := 1").unwrap();
    symlink("../outside", workspace.join("folder")).unwrap();
    symlink(&secret, workspace.join("file.md")).unwrap();
    symlink("../../outside", workspace.join("notebooks/linked")).unwrap();
    symlink(
        "../../../outside/secret.md",
        workspace.join("notebooks/inner/ledger.jsonl"),
    )
    .unwrap();

    let mut server = Server::on(&workspace);
    server.run("a := 1");
    let absolute = secret.to_str().unwrap();
    for path in [
        "../outside/secret.md",
        "folder/secret.md",
        "file.md",
        absolute,
        "folder/new/a.md",
    ] {
        for action in ["import", "replay", "export"] {
            let report = server.call("notebook", json!({"action": action, "path": path}));
            check(&report, json!({"status": "failed", "outputs": null}));
        }
    }
    for notebook in ["../../outside", "..", "a/b", "linked", "inner", absolute] {
        let report = server.call("run", json!({"code": "a := 1", "notebook": notebook}));
        check(&report, json!({"status": "failed"}));
    }
    let over_the_ledger =
        json!({"action": "export", "format": "html", "path": "notebooks/n/ledger.jsonl"});
    check(
        &server.call("notebook", over_the_ledger),
        json!({"status": "failed"}),
    );
    assert_eq!(fs::read_to_string(&secret).unwrap(), "private := 1");
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);
    assert_eq!(fs::read_dir(&root).unwrap().count(), 2);
}
