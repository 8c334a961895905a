//! The XML in which GDAL describes a raster: a `.aux.xml` or a VRT.

use roxmltree::{Document, Node};

use super::crs::Crs;
use super::georef::{Georef, Transform};

/// The parser recurses. GDAL's files are under ten deep.
const MAX_DEPTH: i32 = 64;

/// Parses `text` and hands its root to `read`.
pub fn with_root<T>(text: &str, read: impl FnOnce(Node) -> T) -> Result<T, String> {
    let mut depth = 0;
    for tag in text
        .split('<')
        .skip(1)
        .map(|rest| rest.split('>').next().unwrap_or_default())
    {
        let is_leaf = tag.starts_with(['?', '!']) || tag.ends_with('/');
        depth = (depth
            + if tag.starts_with('/') {
                -1
            } else {
                i32::from(!is_leaf)
            })
        .max(0);
        if depth > MAX_DEPTH {
            return Err(format!("its elements are over {MAX_DEPTH} deep"));
        }
    }
    // XML forbids control characters, but they turn up in descriptions.
    let text = text.trim_start().replace(char::is_control, " ");
    let document = Document::parse(&text).map_err(|error| error.to_string())?;
    Ok(read(document.root_element()))
}

pub fn child<'a, 'b>(node: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    node.children().find(|child| child.has_tag_name(name))
}

pub fn text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(child(node, name)?.text()?.trim())
}

pub fn number(node: Node, name: &str) -> Option<f64> {
    text(node, name)?.parse().ok()
}

/// The first band of a dataset.
pub fn first_band<'a, 'b>(dataset: Node<'a, 'b>) -> Option<Node<'a, 'b>> {
    dataset.children().find(|child| {
        child.tag_name().name().ends_with("RasterBand")
            && child.attribute("band").is_none_or(|it| it == "1")
    })
}

/// What a dataset says of itself and of its first band.
pub fn georef(dataset: Node) -> Georef {
    let band = first_band(dataset);
    let of_band = |name| number(band?, name);
    Georef {
        transform: text(dataset, "GeoTransform").and_then(Transform::parse),
        crs: Crs::parse(text(dataset, "SRS").unwrap_or_default()),
        system: text(dataset, "SRS").and_then(super::System::from_text),
        void: of_band("NoDataValue"),
        scale: of_band("Scale"),
        offset: of_band("Offset"),
        unit: band.and_then(|band| text(band, "UnitType")).map(Into::into),
        is_picture: false,
    }
}
