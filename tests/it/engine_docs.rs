//! The guide to engines shows the code that is compiled, and that is short.

#[test]
fn the_guide_has_each_example_whole() {
    let guide = include_str!("../../docs/engines.md");
    for (path, most_lines) in [
        ("c/example/grass.c", 60),
        ("wgpu/examples/crate/grass.rs", 30),
        ("bevy/examples/walk/grass.rs", 8),
    ] {
        let code = std::fs::read_to_string(format!("integrations/{path}")).unwrap();
        assert!(guide.contains(&code), "copy {path} into docs/engines.md");
        assert!(code.lines().count() <= most_lines, "{path}");
    }
}
