//! Runs the `sward` binary as a user does, and reads what it writes.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Flat ground and thin grass, which a software device draws quickly.
pub const PLAIN: &str = "\
# A plain.
terrain.noise = []
camera = { position = [0, 0], height = 5, pitch = -35 }
grass = { density = 0.05, distance = 150 }
species.meadow.width = 0.04
sky.clouds = 0

[sun]
elevation = 24 # afternoon
";

/// A folder of height files from other tools. They are not part of the project, so a test that reads
/// them is marked `ignore`, and `scripts/test` runs it where they are present.
pub fn real_terrain() -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/terrain");
    assert!(folder.is_dir(), "this test needs {}", folder.display());
    folder
}

/// The binary, to be run in `folder` with the space-separated `args`. Add any that hold spaces, and
/// paths, with [`Command::arg`].
pub fn sward(folder: impl AsRef<Path>, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sward"));
    command.current_dir(folder).args(args.split_whitespace());
    command
}

/// Runs a command to its end and checks how it ended.
pub trait Run {
    /// Asserts the exit status, and returns stdout and stderr.
    fn exits(&mut self, status: i32) -> (String, String);

    /// Asserts success, and returns stdout.
    #[track_caller]
    fn succeeds(&mut self) -> String {
        self.exits(0).0
    }

    /// Asserts the exit status and a message, and returns stderr.
    #[track_caller]
    fn fails(&mut self, status: i32) -> String {
        let (_, stderr) = self.exits(status);
        assert!(stderr.contains("error: "), "no message in: {stderr}");
        stderr
    }
}

impl Run for Command {
    #[track_caller]
    fn exits(&mut self, status: i32) -> (String, String) {
        let output = self
            .output()
            .unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        assert_eq!(
            output.status.code(),
            Some(status),
            "{self:?}\n{stdout}{stderr}"
        );
        (stdout, stderr)
    }
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The mean difference of two pictures' bytes.
pub fn difference(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter()
        .zip(b)
        .map(|(a, b)| f64::from(a.abs_diff(*b)))
        .sum::<f64>()
        / a.len() as f64
}

/// Of a video, as `ffprobe` gives them.
pub fn frame_rate_and_count(video: &Path) -> String {
    let mut ffprobe = Command::new("ffprobe");
    ffprobe.args(
        "-v error -count_frames -show_entries stream=r_frame_rate,nb_read_frames -of csv=p=0"
            .split(' '),
    );
    ffprobe.arg(video).succeeds().trim().into()
}
