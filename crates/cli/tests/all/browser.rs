//! Looking at a page in headless Chromium.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Frames the report at a phone's width, opens every fold, and prints what the browser made of it.
const PROBE: &str = r#"<iframe src="report.html" style="width:360px;height:700px;border:0"></iframe><pre id="found"></pre>
<script>onload = () => {
  const page = frames[0].document;
  const foldedHeight = page.documentElement.scrollHeight;
  page.querySelectorAll("details").forEach(fold => fold.open = true);
  found.textContent = JSON.stringify({
    text: page.body.innerText, foldedHeight,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    active: page.querySelectorAll("script, img, iframe, object, a, [onerror], [onload]").length,
    requests: frames[0].performance.getEntriesByType("resource").length,
    bars: page.querySelectorAll(".bar").length, charts: page.querySelectorAll("svg").length,
  }).replace(/[<>&]/g, mark => "\\u00" + mark.charCodeAt(0).toString(16));
}</script>"#;

/// What a phone shows of `report.html` in `folder`, after checking that it is inert and fits.
///
/// `None` if there is no browser: set `CHROMIUM` to its path if it is not on the `PATH`. `.ci/run`
/// installs one, and with `CI` set its absence is a failure.
pub(crate) fn look(folder: &Path) -> Option<Value> {
    std::fs::write(folder.join("probe.html"), PROBE).unwrap();
    let names = std::env::var("CHROMIUM")
        .into_iter()
        .chain(["chromium", "chromium-browser", "google-chrome"].map(String::from));
    let output = names.into_iter().find_map(|name| {
        let mut browser = Command::new(name);
        browser.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        browser.args([
            "--disable-component-update",
            "--disable-sync",
            "--allow-file-access-from-files",
            "--dump-dom",
        ]);
        browser.args(is_root(folder).then_some("--no-sandbox"));
        browser
            .arg(format!("--user-data-dir={}", folder.join("profile").display()))
            .arg(folder.join("probe.html"))
            .output()
            .ok()
    });
    let Some(output) = output else {
        assert!(std::env::var_os("CI").is_none(), "Chromium is needed to test the pages");
        eprintln!("skipped: no Chromium");
        return None;
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    let printed = dom.split_once("<pre id=\"found\">").and_then(|(_, rest)| rest.split_once("</pre>"));
    let found: Value = serde_json::from_str(printed.unwrap_or_else(|| panic!("{output:?}")).0).unwrap();
    assert_eq!([&found["active"], &found["requests"], &found["overflow"]], [0, 0, 0]);
    Some(found)
}

/// Chromium will not start its sandbox as root. `folder` is ours, so its owner is the user.
fn is_root(folder: &Path) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::uid(&folder.metadata().unwrap()) == 0;
    #[cfg(not(unix))]
    false
}
