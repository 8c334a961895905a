//! Keys that describe what the ground is made of.

use std::path::PathBuf;

use super::{Color, MAX_LAYERS, Rule, choice, table};

choice! {
    /// How a material meets its neighbours.
    Border {
        /// A clean line.
        Hard,
        /// A line broken up by noise.
        Ragged,
    }
}

choice! {
    /// A texture that Sward generates.
    BuiltInTexture {
        /// Loam with clods and stones.
        Soil,
        /// Thatch with low shoots.
        Turf,
        /// Bedded stone with lichen.
        Rock,
        /// Cushions of moss.
        Moss,
        /// Wind ripples.
        Sand,
        /// Soft drifts.
        Snow,
        /// Dead leaves, needles and twigs.
        Litter,
        /// Angular stones.
        Scree,
        /// Small stones, rolled into dust.
        Gravel,
        /// The broken earth of a ploughed field.
        Clods,
    }
}

table! {
    /// A stack of textured layers, and the rule for where it lies.
    Material {
        /// The built-in material to start from. A material named after a built-in one starts from it.
        base: Option<String> = None,
        /// The layers, lowest first. Each covers those below it wherever its own conditions hold.
        #[schemars(length(min = 1, max = MAX_LAYERS))]
        layers: Vec<MaterialLayer> = vec![MaterialLayer::default()],
        /// How it meets its neighbours.
        border: Border = Border::Ragged,
        /// How well grass grows on it, from 0 (bare) to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        grass: f32 = 1.0,
        /// Where it lies. The first material lies everywhere that no other does.
        lies: Rule = Rule::default(),
    }
}

table! {
    /// One texture of a material.
    MaterialLayer {
        /// The generated texture to use, where `diffuse` is not set.
        texture: BuiltInTexture = BuiltInTexture::Soil,
        /// A tiling colour image, relative to the scene file. It keeps up to 2,048 pixels a side.
        diffuse: Option<PathBuf> = None,
        /// A tiling tangent-space normal map with green up, relative to the scene file.
        normal: Option<PathBuf> = None,
        /// Multiplies the colour.
        tint: Color = Color::hex(0xffffff),
        /// The ground that one copy of the texture covers, in metres.
        #[schemars(range(min = 0.05, max = 1000.0))]
        size: f32 = 2.0,
        /// Smoothness, from 0 (matt) to 1 (a mirror).
        #[schemars(range(min = 0.0, max = 1.0))]
        gloss: f32 = 0.15,
        /// Least and greatest slope that it covers, in degrees. Above 90 is an overhang.
        #[schemars(inner(range(min = 0.0, max = 180.0)))]
        slope: [f32; 2] = [0.0, 180.0],
        /// Lowest and highest ground that it covers, in metres.
        altitude: Option<[f32; 2]> = None,
        /// Share of that ground which its mask noise lets it cover, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        noise_cover: f32 = 1.0,
        /// Size of the mask's patches, in metres.
        #[schemars(range(min = 0.05, max = 10000.0))]
        noise_size: f32 = 4.0,
    }
}
