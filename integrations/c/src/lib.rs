//! Sward's C interface. `include/sward.h` documents every function and struct, and what a caller must promise.

mod boundary;
mod frame;
#[cfg(test)]
mod layout;
mod renderer;
mod world;
