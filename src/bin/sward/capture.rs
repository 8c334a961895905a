//! Captures frames through RenderDoc's in-application API.

use self::api::Api;
use crate::Result;

const NOT_ATTACHED: &str = "RenderDoc is not attached, so no frame can be captured; start Sward from \
    qrenderdoc, or as `renderdoccmd capture -w -d . -c FILE sward ...`";

pub struct Capture {
    api: Option<Api>,
    /// The frame to capture, counting from 0.
    wanted: Option<u32>,
}

impl Capture {
    /// Fails if a frame is wanted and cannot be captured. Call it once the GPU is open, since
    /// RenderDoc may come in as a Vulkan layer.
    pub fn new(wanted: Option<u32>) -> Result<Self> {
        let mut capture = Self {
            api: Api::attached(),
            wanted: None,
        };
        wanted.map(|frame| capture.request(frame)).transpose()?;
        Ok(capture)
    }

    pub fn request(&mut self, frame: u32) -> Result {
        self.api.as_ref().ok_or(NOT_ATTACHED)?;
        self.wanted = Some(frame);
        Ok(())
    }

    /// Calls `draw`, which submits frame number `frame`, and captures that if it is wanted.
    pub fn around<T>(&mut self, frame: u32, draw: impl FnOnce() -> T) -> T {
        let Some(api) = self.api.as_mut().filter(|_| self.wanted == Some(frame)) else {
            return draw();
        };
        api.start();
        let drawn = draw();
        if let Some(path) = api.end() {
            log::info!("captured frame {frame} in {path}");
            self.wanted = None;
        }
        drawn
    }

    /// Fails if the wanted frame was never captured.
    pub fn finish(self) -> Result {
        match self.wanted {
            Some(frame) => Err(format!(
                "frame {frame} was not captured; frames count from 0, so draw more with --frames"
            )
            .into()),
            None => Ok(()),
        }
    }
}

#[cfg(not(target_os = "macos"))]
mod api {
    use std::ptr::null;

    use renderdoc::{CaptureOption, RenderDoc, V110};

    pub struct Api(RenderDoc<V110>);

    impl Api {
        pub fn attached() -> Option<Self> {
            RenderDoc::new().ok().map(Self)
        }

        pub fn start(&mut self) {
            // A frame touches one slot of the ring, and the other is worth seeing too.
            self.0
                .set_capture_option_u32(CaptureOption::RefAllResources, 1);
            // With no device and no window named, RenderDoc takes the only ones that there are.
            self.0.start_frame_capture(null(), null());
        }

        /// Returns the path of the capture.
        pub fn end(&mut self) -> Option<String> {
            self.0.end_frame_capture(null(), null());
            let (path, _) = self
                .0
                .get_capture(self.0.get_num_captures().checked_sub(1)?)?;
            Some(path.to_string_lossy().trim_end_matches('\0').into())
        }
    }
}

/// There is no RenderDoc for macOS, so it is never attached.
#[cfg(target_os = "macos")]
mod api {
    pub enum Api {}

    impl Api {
        pub fn attached() -> Option<Self> {
            None
        }

        pub fn start(&mut self) {
            match *self {}
        }

        pub fn end(&mut self) -> Option<String> {
            match *self {}
        }
    }
}
