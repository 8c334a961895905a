//! Has the C compiler check the header against the structs here.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::boundary::{Code, VERSION};
use crate::{frame, renderer, world};

#[test]
fn the_header_has_the_same_layouts_and_codes() {
    let codes = [
        ("SWARD_VERSION", VERSION as usize),
        ("SWARD_ERROR_NULL", Code::Null as usize),
        ("SWARD_ERROR_SCENE", Code::Scene as usize),
        ("SWARD_ERROR_INTERNAL", Code::Internal as usize),
    ];
    let facts = [
        world::layouts(),
        renderer::layouts(),
        frame::layouts(),
        codes.into(),
    ]
    .concat();
    let mut compiler = Command::new("cc")
        .args(["-fsyntax-only", "-xc", "-include", "include/sward.h", "-"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut source = compiler.stdin.take().unwrap();
    for (expression, value) in facts {
        writeln!(
            source,
            "_Static_assert({expression} == {value}, \"{expression}\");"
        )
        .unwrap();
    }
    drop(source);
    assert!(compiler.wait().unwrap().success());
}
