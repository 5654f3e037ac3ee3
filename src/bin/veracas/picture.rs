//! `--output FILE`: where the command line puts an image.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use clap::{Arg, ArgMatches, value_parser};
use serde_json::Value;
use veracas_verify::registry::Arguments;

use crate::outcome::Failure;

pub fn option() -> Arg {
    Arg::new("output")
        .long("output")
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .required(true)
        .help("Where to write the image: a .png or .svg file")
}

/// The file to write, if the tool draws. Its extension sets `format`.
pub fn destination<'a>(
    matches: &'a ArgMatches,
    arguments: &mut Arguments,
) -> Result<Option<&'a Path>, Failure> {
    let Ok(Some(path)) = matches.try_get_one::<PathBuf>("output") else {
        return Ok(None);
    };
    let Some(extension) = path.extension() else {
        return Ok(Some(path));
    };
    let extension = extension.to_string_lossy().to_lowercase();
    let format = arguments
        .entry("format")
        .or_insert(extension.clone().into());
    let agrees = format
        .as_str()
        .is_some_and(|format| format.eq_ignore_ascii_case(&extension));
    if !agrees || !["png", "svg"].contains(&&*extension) {
        return Err(Failure::Input(format!(
            "`--output` ends in .{extension}. It must end in .png or .svg, as `--format` says if that is given."
        )));
    }
    Ok(Some(path))
}

/// Writes the report's image, if it has one, and puts the file's name in place of its data.
pub fn save(report: &mut Value, path: &Path) -> Result<(), Failure> {
    let Some(image) = report.get_mut("image").and_then(Value::as_object_mut) else {
        return Ok(());
    };
    let data = image.shift_remove("data").unwrap_or_default();
    let cannot = |why: &dyn std::fmt::Display| {
        Failure::Input(format!("cannot write {}: {why}", path.display()))
    };
    let bytes = BASE64_STANDARD
        .decode(data.as_str().unwrap_or_default())
        .map_err(|error| cannot(&error))?;
    std::fs::write(path, bytes).map_err(|error| cannot(&error))?;
    image.insert("file".into(), path.to_string_lossy().into());
    Ok(())
}
