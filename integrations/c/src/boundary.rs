//! What every call goes through: checked pointers in, and a code and a message out.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use sward::render::{self, GpuError};
use sward::{scene, world};

pub const VERSION: u32 = 1;
const MAX_ITEMS: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Code {
    Ok,
    Null,
    Version,
    Invalid,
    Scene,
    Device,
    OutOfMemory,
    Internal,
}

pub struct Failure(pub Code, pub String);
pub type Result<T = ()> = std::result::Result<T, Failure>;

pub fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Failure(Code::Invalid, message.into()))
}

impl From<scene::Error> for Failure {
    fn from(error: scene::Error) -> Self {
        Self(Code::Scene, error.to_string())
    }
}

impl From<world::Error> for Failure {
    fn from(error: world::Error) -> Self {
        let is_the_call_s = matches!(error, world::Error::Invalid(_) | world::Error::Scene(_));
        Self(
            if is_the_call_s {
                Code::Invalid
            } else {
                Code::Scene
            },
            error.to_string(),
        )
    }
}

impl From<render::Error> for Failure {
    fn from(error: render::Error) -> Self {
        let code = match error {
            render::Error::Gpu(GpuError::OutOfMemory) => Code::OutOfMemory,
            render::Error::Gpu(GpuError::Size { .. }) | render::Error::Invalid(_) => Code::Invalid,
            render::Error::World(_) => Code::Scene,
            _ => Code::Device,
        };
        Self(code, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn sward_message() -> *const c_char {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

/// Runs the body of a C function. No panic gets out of it.
pub fn call(body: impl FnOnce() -> Result) -> Code {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause =
            (panic.downcast_ref::<String>().map(String::as_str)).or(panic.downcast_ref().copied());
        Err(Failure(
            Code::Internal,
            format!(
                "Sward has a fault ({}); please report it",
                cause.unwrap_or("a panic")
            ),
        ))
    });
    let Err(Failure(code, message)) = result else {
        return Code::Ok;
    };
    MESSAGE.set(CString::new(message.replace('\0', " ")).unwrap_or_default());
    code
}

pub fn null(name: &str) -> Failure {
    Failure(Code::Null, format!("`{name}` is null; give a valid one"))
}

pub fn given<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| null(name))
}

/// A Vulkan handle that must not be null.
pub fn handle<T: Default + PartialEq>(name: &str, raw: T) -> Result<T> {
    given(name, (raw != T::default()).then_some(raw))
}

/// A struct whose first field is its version. No more of it is read until that is known.
///
/// # Safety
/// The pointer is null, or to such a struct of the version that it states.
pub unsafe fn versioned<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    // SAFETY: the caller's promise.
    match given(name, unsafe { pointer.cast::<u32>().as_ref() })? {
        // SAFETY: as above.
        &VERSION => Ok(unsafe { &*pointer }),
        other => Err(Failure(
            Code::Version,
            format!(
                "`{name}` has version {other}, and this library takes {VERSION}; set it to SWARD_VERSION, from the header that came with the library"
            ),
        )),
    }
}

/// # Safety
/// The pointer is null, or to `count` items.
pub unsafe fn items<'a, T>(name: &str, pointer: *const T, count: u32) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if count > MAX_ITEMS => invalid(format!(
            "`{name}` has {count} items; give at most {MAX_ITEMS}"
        )),
        _ if pointer.is_null() => Err(null(name)),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count as usize) }),
    }
}

/// # Safety
/// The pointer is null, or to text that ends in a 0.
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { CStr::from_ptr(given(name, (!pointer.is_null()).then_some(pointer))?) };
    bytes
        .to_str()
        .or_else(|_| invalid(format!("`{name}` is not UTF-8; convert it")))
}

/// Hands a new object to the caller, whose handle is null if making it fails.
pub fn create<T>(
    name: &str,
    handle: Option<&mut *mut T>,
    make: impl FnOnce() -> Result<T>,
) -> Code {
    call(|| {
        let handle = given(name, handle)?;
        *handle = std::ptr::null_mut();
        *handle = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

/// A field that is left 0 takes its default.
pub fn set(value: f32) -> Option<f32> {
    (value != 0.0).then_some(value)
}

/// Declares the twin of a struct in the header. A test holds their layouts equal.
macro_rules! twin {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {$(
        #[repr(C)]
        pub struct $name { $(pub $field: $type,)* }
    )*
        /// The C expressions for their sizes and offsets, with the values that they have here.
        #[cfg(test)]
        pub fn layouts() -> Vec<(&'static str, usize)> {
            vec![$(
                (concat!("sizeof(", stringify!($name), ")"), size_of::<$name>()),
                $((concat!("offsetof(", stringify!($name), ", ", stringify!($field), ")"), std::mem::offset_of!($name, $field)),)*
            )*]
        }
    };
}
pub(crate) use twin;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(call(|| panic!("on purpose")), Code::Internal);
        assert!(MESSAGE.take().to_string_lossy().contains("on purpose"));
    }
}
