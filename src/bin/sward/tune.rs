//! `sward tune`.

use sward::host::{Gpu, GpuOptions};

use crate::{Result, print};

#[derive(clap::Args)]
pub struct Args {
    /// Which of the GPUs in `sward devices` to use
    #[arg(long, value_name = "N")]
    gpu: Option<usize>,
}

pub fn run(args: Args) -> Result {
    let mut options = GpuOptions::default();
    options.index = args.gpu;
    let gpu = Gpu::new(&options)?;
    for (place, (width_px, ms)) in gpu.tune()?.into_iter().enumerate() {
        print(format!(
            "{width_px:>2} px {ms:>8.2} ms{}",
            if place == 0 { "  kept" } else { "" }
        ))?;
    }
    Ok(())
}
