//! What moves and marks the grass: wind, bodies and events.

pub(crate) mod body;
pub(crate) mod gust;
pub(crate) mod marks;
pub(crate) mod wind;
