//! The species. Colours are linear reflectances, near that of a typical green leaf in the PROSPECT-D
//! model, (0.066, 0.128, 0.033), once the tints of the cards have darkened them by a quarter.

use std::f32::consts::PI;

use glam::{Vec3, ivec2, vec3};

use super::super::paint::{LEAF, NEEDLE, Outline};
use super::bark::{Bark, Pattern};
use super::lobed::Habit;
use super::twigs::Foliage;
use super::{Form, Growth, Species};

/// Widest near the tip, with four round lobes a side.
const LOBED: Outline =
    |along| LEAF(along.powf(1.5)) * (0.5 + 0.5 * (along * 4.5 * PI).cos().abs().sqrt());
/// Widest near the stalk, and drawn out to a point.
const DELTOID: Outline = |along| (along * 3.3).sqrt().min(1.5 * (1.0 - along)).min(1.0);

/// The tints of variants: no two trees of a kind are quite the same green.
const PLAIN: Vec3 = vec3(0.92, 0.97, 0.92);
const WARM: Vec3 = vec3(1.0, 0.97, 0.78);
const COOL: Vec3 = vec3(0.84, 0.92, 1.0);
const DARK: Vec3 = vec3(0.8, 0.82, 0.8);

const fn form(
    [height_m, width_m, radius_m]: [f32; 3],
    [skirt, widest, lean]: [f32; 3],
    stems: usize,
    dead: usize,
    tint: Vec3,
) -> Form {
    Form {
        height_m,
        width_m,
        radius_m,
        skirt,
        widest,
        lean,
        stems,
        dead,
        tint,
    }
}

/// Pedunculate oak, *Quercus robur*.
pub const OAK: Species = Species {
    growth: Growth::Lobed(Habit {
        leader: 0.4,
        fork_deg: 55.0,
        crook: 0.42,
        arch: 0.06,
        point: 0.5,
        lobe_m: 1.5,
        lobe_aspect: 0.66,
        fill: 0.7,
        shoots: 21.0,
        sprays: 7,
        rise: 0.05,
        hanging: 0.0,
        stubs: 0,
    }),
    bark: Bark {
        pattern: Pattern::Furrowed {
            plates: ivec2(21, 4),
            depth: 0.95,
        },
        tile_m: 1.1,
        colors: [vec3(0.1, 0.085, 0.065), vec3(0.19, 0.175, 0.135)],
        foot: (vec3(0.7, 0.85, 0.6), [0.0, 0.12]),
        twigs: (vec3(0.6, 0.55, 0.5), [0.01, 0.08]),
    },
    foliage: Foliage {
        spray_m: 0.76,
        leaf_m: [0.095, 0.06],
        outline: LOBED,
        leaf_spacing_m: 0.025,
        shoot_spacing_m: 0.08,
        splay: 1.15,
        stalk: 0.12,
        greens: [vec3(0.05, 0.09, 0.02), vec3(0.105, 0.15, 0.03)],
        gloss: 0.3,
        translucency: 0.65,
    },
    forms: [
        // Broad, as in a field.
        form([12.5, 15.0, 0.52], [0.15, 0.3, 0.02], 1, 0, PLAIN),
        // Drawn up, as in a wood.
        form([15.5, 10.5, 0.38], [0.33, 0.5, -0.04], 1, 0, COOL),
        // Forked and lopsided.
        form([13.0, 12.5, 0.45], [0.2, 0.4, 0.17], 2, 0, WARM),
        // Old, with a dead limb.
        form([12.0, 12.5, 0.58], [0.18, 0.35, -0.07], 1, 1, DARK),
    ],
};

/// Common beech, *Fagus sylvatica*.
pub const BEECH: Species = Species {
    growth: Growth::Lobed(Habit {
        leader: 0.6,
        fork_deg: 42.0,
        crook: 0.2,
        arch: 0.12,
        point: 0.6,
        lobe_m: 1.7,
        lobe_aspect: 0.45,
        fill: 0.68,
        shoots: 17.0,
        sprays: 7,
        rise: -0.1,
        hanging: 0.0,
        stubs: 0,
    }),
    bark: Bark {
        pattern: Pattern::Furrowed {
            plates: ivec2(8, 8),
            depth: 0.12,
        },
        tile_m: 1.4,
        colors: [vec3(0.15, 0.15, 0.13), vec3(0.25, 0.245, 0.22)],
        foot: (vec3(0.6, 0.78, 0.5), [0.0, 0.1]),
        twigs: (vec3(0.45, 0.38, 0.33), [0.01, 0.07]),
    },
    foliage: Foliage {
        spray_m: 0.9,
        leaf_m: [0.08, 0.052],
        outline: LEAF,
        leaf_spacing_m: 0.03,
        shoot_spacing_m: 0.075,
        splay: 1.05,
        stalk: 0.15,
        greens: [vec3(0.048, 0.098, 0.018), vec3(0.1, 0.16, 0.028)],
        gloss: 0.38,
        translucency: 0.7,
    },
    forms: [
        // Broad, as in a field.
        form([18.0, 14.5, 0.5], [0.12, 0.3, 0.0], 1, 0, PLAIN),
        // Drawn up, as in a wood.
        form([22.0, 11.0, 0.36], [0.42, 0.5, 0.03], 1, 0, WARM),
        // Forked.
        form([20.0, 13.0, 0.45], [0.27, 0.5, -0.05], 2, 0, DARK),
        // Lopsided, as at a wood's edge.
        form([17.0, 11.5, 0.36], [0.17, 0.3, 0.17], 1, 1, COOL),
    ],
};

/// Silver birch, *Betula pendula*.
pub const BIRCH: Species = Species {
    growth: Growth::Lobed(Habit {
        leader: 0.88,
        fork_deg: 36.0,
        crook: 0.2,
        arch: 0.2,
        point: 0.75,
        lobe_m: 0.8,
        lobe_aspect: 1.25,
        fill: 0.52,
        shoots: 11.0,
        sprays: 4,
        rise: -0.55,
        hanging: 4.0,
        stubs: 2,
    }),
    bark: Bark {
        pattern: Pattern::Papery,
        tile_m: 1.3,
        colors: [vec3(0.03, 0.027, 0.024), vec3(0.66, 0.64, 0.58)],
        foot: (vec3(0.13, 0.12, 0.11), [0.01, 0.11]),
        twigs: (vec3(0.1, 0.065, 0.055), [0.012, 0.04]),
    },
    foliage: Foliage {
        spray_m: 0.66,
        leaf_m: [0.052, 0.042],
        outline: DELTOID,
        leaf_spacing_m: 0.017,
        shoot_spacing_m: 0.055,
        splay: 1.0,
        stalk: 0.35,
        greens: [vec3(0.066, 0.115, 0.022), vec3(0.122, 0.172, 0.034)],
        gloss: 0.32,
        translucency: 0.7,
    },
    forms: [
        // Upright.
        form([15.0, 6.5, 0.16], [0.24, 0.35, 0.03], 1, 0, PLAIN),
        // Drawn up, as in a wood.
        form([17.5, 5.0, 0.14], [0.45, 0.45, -0.1], 1, 0, COOL),
        // With two stems.
        form([14.0, 7.5, 0.2], [0.2, 0.45, 0.0], 2, 0, WARM),
        // Leaning.
        form([12.0, 6.0, 0.13], [0.25, 0.35, 0.3], 1, 1, PLAIN),
    ],
};

/// Lombardy poplar, *Populus nigra* 'Italica'.
pub const POPLAR: Species = Species {
    growth: Growth::Lobed(Habit {
        leader: 0.85,
        fork_deg: 20.0,
        crook: 0.15,
        arch: -0.3,
        point: 0.7,
        lobe_m: 0.72,
        lobe_aspect: 2.2,
        fill: 1.0,
        shoots: 10.0,
        sprays: 6,
        rise: 0.9,
        hanging: 0.0,
        stubs: 0,
    }),
    bark: Bark {
        pattern: Pattern::Furrowed {
            plates: ivec2(23, 3),
            depth: 0.8,
        },
        tile_m: 1.1,
        colors: [vec3(0.11, 0.1, 0.08), vec3(0.21, 0.195, 0.16)],
        foot: (vec3(0.75, 0.8, 0.7), [0.0, 0.1]),
        twigs: (vec3(0.8, 0.75, 0.6), [0.01, 0.06]),
    },
    foliage: Foliage {
        spray_m: 0.8,
        leaf_m: [0.068, 0.06],
        outline: DELTOID,
        leaf_spacing_m: 0.028,
        shoot_spacing_m: 0.075,
        splay: 1.05,
        stalk: 0.6,
        greens: [vec3(0.054, 0.098, 0.026), vec3(0.1, 0.152, 0.04)],
        gloss: 0.38,
        translucency: 0.6,
    },
    forms: [
        // A column.
        form([22.0, 4.4, 0.36], [0.07, 0.35, 0.0], 1, 0, PLAIN),
        // Tall and thin.
        form([25.0, 3.9, 0.36], [0.12, 0.4, 0.08], 1, 0, COOL),
        // Forked.
        form([20.0, 5.4, 0.42], [0.1, 0.5, -0.05], 2, 0, WARM),
        // Dying back.
        form([19.0, 4.2, 0.33], [0.16, 0.3, 0.12], 1, 4, DARK),
    ],
};

/// Scots pine, *Pinus sylvestris*.
pub const PINE: Species = Species {
    growth: Growth::Lobed(Habit {
        leader: 0.9,
        fork_deg: 72.0,
        crook: 0.34,
        arch: -0.1,
        point: 0.65,
        lobe_m: 1.2,
        lobe_aspect: 0.33,
        fill: 0.47,
        shoots: 22.0,
        sprays: 5,
        rise: 0.45,
        hanging: 0.0,
        stubs: 7,
    }),
    bark: Bark {
        pattern: Pattern::Furrowed {
            plates: ivec2(11, 5),
            depth: 0.6,
        },
        tile_m: 0.8,
        colors: [vec3(0.22, 0.115, 0.06), vec3(0.4, 0.23, 0.125)],
        foot: (vec3(0.36, 0.52, 0.8), [0.15, 0.5]),
        twigs: (vec3(0.35, 0.45, 0.6), [0.01, 0.05]),
    },
    foliage: Foliage {
        spray_m: 0.62,
        leaf_m: [0.065, 0.003],
        outline: NEEDLE,
        leaf_spacing_m: 0.0017,
        shoot_spacing_m: 0.06,
        splay: 0.75,
        stalk: 0.0,
        greens: [vec3(0.04, 0.074, 0.032), vec3(0.088, 0.128, 0.05)],
        gloss: 0.22,
        translucency: 0.35,
    },
    forms: [
        // In its prime.
        form([17.0, 8.0, 0.26], [0.42, 0.35, 0.04], 1, 0, PLAIN),
        // Drawn up, as in a wood.
        form([19.0, 6.5, 0.25], [0.6, 0.45, -0.08], 1, 1, COOL),
        // Young, and green far down.
        form([12.5, 6.8, 0.19], [0.17, 0.15, 0.0], 1, 0, PLAIN),
        // Old, forked and flat-topped.
        form([15.5, 10.0, 0.34], [0.5, 0.6, 0.14], 2, 2, WARM),
    ],
};

/// Norway spruce, *Picea abies*.
pub const SPRUCE: Species = Species {
    growth: Growth::Whorled,
    bark: Bark {
        pattern: Pattern::Furrowed {
            plates: ivec2(24, 14),
            depth: 0.5,
        },
        tile_m: 0.9,
        colors: [vec3(0.1, 0.07, 0.052), vec3(0.19, 0.145, 0.11)],
        foot: (vec3(0.75, 0.85, 0.8), [0.0, 0.15]),
        twigs: (vec3(0.6, 0.6, 0.6), [0.01, 0.04]),
    },
    foliage: Foliage {
        spray_m: 0.95,
        leaf_m: [0.026, 0.003],
        outline: NEEDLE,
        leaf_spacing_m: 0.0012,
        shoot_spacing_m: 0.036,
        splay: 0.85,
        stalk: 0.0,
        greens: [vec3(0.027, 0.054, 0.016), vec3(0.068, 0.102, 0.024)],
        gloss: 0.2,
        translucency: 0.3,
    },
    forms: [
        // Green to the ground, as in a field.
        form([20.0, 9.6, 0.28], [0.05, 0.1, 0.0], 1, 0, PLAIN),
        // Drawn up, as in a wood.
        form([24.0, 7.4, 0.27], [0.33, 0.2, 0.01], 1, 1, DARK),
        // Young.
        form([14.0, 7.0, 0.18], [0.04, 0.08, -0.02], 1, 0, WARM),
        // Thin and lopsided.
        form([21.5, 7.6, 0.26], [0.14, 0.25, 0.06], 1, 3, COOL),
    ],
};

/// Common hawthorn, *Crataegus monogyna*.
pub const HAWTHORN: Species = Species {
    growth: Growth::Lobed(Habit {
        leader: 0.5,
        fork_deg: 50.0,
        crook: 0.4,
        arch: 0.1,
        point: 0.55,
        lobe_m: 0.6,
        lobe_aspect: 0.85,
        fill: 0.6,
        shoots: 19.0,
        sprays: 6,
        rise: 0.35,
        hanging: 0.0,
        stubs: 0,
    }),
    bark: Bark {
        pattern: Pattern::Furrowed {
            plates: ivec2(16, 4),
            depth: 0.6,
        },
        tile_m: 0.5,
        colors: [vec3(0.09, 0.075, 0.058), vec3(0.17, 0.15, 0.12)],
        foot: (vec3(0.7, 0.85, 0.65), [0.0, 0.15]),
        twigs: (vec3(0.6, 0.5, 0.45), [0.004, 0.02]),
    },
    foliage: Foliage {
        spray_m: 0.46,
        leaf_m: [0.042, 0.036],
        outline: LOBED,
        leaf_spacing_m: 0.013,
        shoot_spacing_m: 0.045,
        splay: 1.1,
        stalk: 0.3,
        greens: [vec3(0.044, 0.088, 0.02), vec3(0.095, 0.148, 0.03)],
        gloss: 0.35,
        translucency: 0.5,
    },
    forms: [
        // Round.
        form([3.5, 4.2, 0.1], [0.0, 0.25, 0.1], 3, 0, PLAIN),
        // Tall.
        form([4.2, 3.6, 0.1], [0.0, 0.4, 0.05], 2, 0, COOL),
        // Low and spreading.
        form([2.9, 4.6, 0.1], [0.0, 0.2, -0.1], 4, 0, WARM),
        // Swept by the wind.
        form([3.6, 3.9, 0.11], [0.0, 0.35, 0.22], 2, 1, DARK),
    ],
};

/// A low bush with many stems, such as a young sallow.
pub const SHRUB: Species = Species {
    growth: Growth::Lobed(Habit {
        leader: 0.45,
        fork_deg: 40.0,
        crook: 0.3,
        arch: 0.08,
        point: 0.5,
        lobe_m: 0.33,
        lobe_aspect: 1.0,
        fill: 0.75,
        shoots: 10.0,
        sprays: 5,
        rise: 0.3,
        hanging: 0.0,
        stubs: 0,
    }),
    bark: Bark {
        pattern: Pattern::Furrowed {
            plates: ivec2(16, 4),
            depth: 0.3,
        },
        tile_m: 0.4,
        colors: [vec3(0.1, 0.085, 0.06), vec3(0.18, 0.16, 0.12)],
        foot: (vec3(0.8, 0.9, 0.7), [0.0, 0.15]),
        twigs: (vec3(0.7, 0.6, 0.45), [0.003, 0.012]),
    },
    foliage: Foliage {
        spray_m: 0.36,
        leaf_m: [0.05, 0.026],
        outline: LEAF,
        leaf_spacing_m: 0.019,
        shoot_spacing_m: 0.05,
        splay: 0.9,
        stalk: 0.15,
        greens: [vec3(0.05, 0.09, 0.022), vec3(0.108, 0.152, 0.034)],
        gloss: 0.3,
        translucency: 0.55,
    },
    forms: [
        // Round.
        form([1.8, 2.4, 0.045], [0.04, 0.35, 0.0], 4, 0, PLAIN),
        // Upright.
        form([2.1, 1.9, 0.04], [0.08, 0.55, 0.05], 3, 0, COOL),
        // Sprawling.
        form([1.5, 2.7, 0.045], [0.02, 0.25, -0.1], 5, 0, WARM),
        // Lopsided.
        form([1.9, 2.2, 0.045], [0.05, 0.4, 0.22], 3, 1, DARK),
    ],
};
