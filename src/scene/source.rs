//! Finds a scene's text, and says whether its version can be read.

use std::fs;
use std::path::Path;

use super::check::Mistake;
use super::{Error, VERSION, assets, text};

/// The TOML that `spec` names, or `None` if it names a height file.
pub(super) fn source(spec: &Path) -> Result<Option<String>, Error> {
    let name = spec.to_string_lossy();
    if let Some(text) = assets::text("scenes", &name) {
        return Ok(Some(text.into()));
    }
    let unreadable = |source| Error::Read {
        path: spec.into(),
        source,
    };
    if spec
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
    {
        return Ok(Some(text::decode(&fs::read(spec).map_err(unreadable)?)));
    }
    match fs::metadata(spec) {
        Ok(_) => Ok(None),
        Err(_) if !name.contains(['.', '/', '\\']) => Err(Error::Unknown { name: name.into() }),
        Err(error) => Err(unreadable(error)),
    }
}

pub(super) fn check_version(version: i64) -> Result<(), Mistake> {
    let problem = match version {
        ..=0 => format!("cannot be {version}; write {VERSION}"),
        known if known <= VERSION.into() => return Ok(()),
        _ => format!(
            "is {version}, but this Sward reads scenes up to version {VERSION}; update Sward"
        ),
    };
    Err(Mistake::new(problem).under("version"))
}
