//! What makes a species a plant, and the checks on its parts and on what it grows among.

use super::check::Mistake;
use super::{Scene, Species, suggest};
use crate::math::mean;

/// The most parts that one species can have.
const MAX_PARTS: usize = 16;
/// The most leaves, stems and beads that one plant can have.
const MAX_ORGANS: f32 = 8192.0;

impl Species {
    /// Whether a root grows parts, and not one blade.
    pub(crate) fn is_plant(&self) -> bool {
        !self.parts.is_empty()
    }

    /// The mean width of all that grows from one root, side by side.
    pub(crate) fn root_width_m(&self) -> f32 {
        let rooted = self.parts.values().filter(|part| part.on.is_none());
        match self.is_plant() {
            true => rooted.map(|part| mean(part.count) * mean(part.width)).sum(),
            false => mean(self.width),
        }
    }

    fn check_parts(&self) -> Result<(), Mistake> {
        if self.parts.len() > MAX_PARTS {
            let count = self.parts.len();
            return Err(Mistake::new(format!(
                "must have at most {MAX_PARTS} entries, not {count}"
            )));
        }
        let mut most_of_each: Vec<f32> = Vec::new();
        for (index, (name, part)) in self.parts.iter().enumerate() {
            let bearers = match &part.on {
                None => 1.0,
                Some(on) => match self.parts.get_index_of(on).filter(|&found| found < index) {
                    Some(found) => most_of_each[found],
                    None => {
                        let hint = match index {
                            0 => "the first part grows from the root, so leave it out".into(),
                            _ => suggest(on, self.parts.keys().take(index).map(String::as_str)),
                        };
                        let problem = format!("is \"{on}\", which is not an earlier part; {hint}");
                        return Err(Mistake::new(problem).under("on").under(name));
                    }
                },
            };
            most_of_each.push(bearers * part.count[1].ceil());
            let total: f32 = most_of_each.iter().sum();
            if total > MAX_ORGANS {
                let problem = format!(
                    "lets one plant have {total} leaves, stems and beads, and the limit is {MAX_ORGANS}; \
                     lower the counts, and raise `density`"
                );
                return Err(Mistake::new(problem).under("count").under(name));
            }
        }
        Ok(())
    }

    /// `earlier` are the names of the species before it.
    fn check_among<'a>(
        &self,
        earlier: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), Mistake> {
        let problem = match &self.among {
            Some(_) if !self.is_plant() => {
                "is only for a species with `parts`; use `grows.share` to mix blades".into()
            }
            Some(host) if !earlier.clone().any(|name| name == host) => {
                let hint = match earlier.clone().next() {
                    Some(_) => suggest(host, earlier),
                    None => "put that species first".into(),
                };
                format!("is \"{host}\", which is not an earlier species; {hint}")
            }
            _ => return Ok(()),
        };
        Err(Mistake::new(problem))
    }
}

impl Scene {
    /// A bit for each species that grows among another, and so takes no share of the ground.
    pub(crate) fn guests(&self) -> u32 {
        let bits = self
            .species
            .values()
            .map(|it| u32::from(it.among.is_some()));
        (0..u32::BITS)
            .zip(bits)
            .map(|(index, bit)| bit << index)
            .sum()
    }

    pub(super) fn check_plants(&self) -> Result<(), Mistake> {
        for (index, (name, species)) in self.species.iter().enumerate() {
            let earlier = self.species.keys().take(index).map(String::as_str);
            (species.check_parts().map_err(|it| it.under("parts")))
                .and_then(|()| species.check_among(earlier).map_err(|it| it.under("among")))
                .map_err(|it| it.under(name).under("species"))?;
        }
        Ok(())
    }
}
