//! A file's coordinate system as it names it, which exports name again.

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_KEYS: std::ops::RangeInclusive<u16> = 4096..=4099;
const METRE: u16 = 9001;
const USER_DEFINED: u16 = 32767;

/// The three tags of a GeoTIFF that hold its keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// Each is an id, the tag that holds its value or 0, a count, and the value or its place.
    pub entries: Vec<[u16; 4]>,
    pub doubles: Vec<f64>,
    pub citations: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum System {
    Keys(GeoKeys),
    /// As a `.prj` or a `.aux.xml` has it.
    Text(String),
}

impl GeoKeys {
    fn of(values: &[(u16, u16)]) -> Self {
        Self {
            entries: values
                .iter()
                .map(|&(id, value)| [id, 0, 1, value])
                .collect(),
            ..Self::default()
        }
    }

    fn value(&self, id: u16) -> Option<u16> {
        self.entries
            .iter()
            .find(|it| it[..2] == [id, 0])
            .map(|it| it[3])
    }

    /// Those of a raster of areas, in `system` or else on a local map in metres. Text has no keys.
    pub fn for_metre_heights(system: Option<&System>) -> Self {
        let mut keys = match system {
            Some(System::Keys(keys)) => keys.clone(),
            Some(System::Text(_)) => Self::default(),
            None => Self::of(&[(LINEAR_UNIT, METRE)]),
        };
        keys.entries
            .retain(|it| it[0] != RASTER_TYPE && !VERTICAL_KEYS.contains(&it[0]));
        keys.entries
            .extend(Self::of(&[(RASTER_TYPE, 1), (*VERTICAL_KEYS.end(), METRE)]).entries);
        keys.entries.sort_unstable();
        keys
    }
}

impl System {
    pub fn wgs_84() -> Self {
        Self::Keys(GeoKeys::of(&[(MODEL, 2), (GEOGRAPHIC_CRS, 4326)]))
    }

    pub fn web_mercator() -> Self {
        Self::Keys(GeoKeys::of(&[(MODEL, 1), (PROJECTED_CRS, 3857)]))
    }

    pub fn from_text(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self::Text(text.trim().into()))
    }

    /// What GDAL reads it from, unless it is keys with no EPSG code.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Keys(keys) => {
                let code = keys.value(if keys.value(MODEL) == Some(2) {
                    GEOGRAPHIC_CRS
                } else {
                    PROJECTED_CRS
                });
                code.filter(|&it| it != USER_DEFINED)
                    .map(|code| format!("EPSG:{code}"))
            }
        }
    }
}
