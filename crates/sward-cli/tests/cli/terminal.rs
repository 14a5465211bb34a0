//! No name from a file or a command line can drive the terminal.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use crate::support::{Folder, Printed, SCENE, assert_mentions};

/// An escape sequence, its eight-bit form, a bell, a return, a forged line and a change of direction.
const NAME: &str = "a\u{1b}[2J\u{9b}\u{7}\r\nerror: \u{202e}z";
const IN_TOML: &str = r"a\u001b[2J\u009b\u0007\u000d\u000aerror: \u202ez";
const SPELT: &str = r"a\u{1b}[2J\u{9b}\u{7}\r\nerror: \u{202e}z";

/// Runs the program with `NAME` put in its arguments, and checks both streams.
#[track_caller]
fn run(folder: &Folder, line: &str, status: i32) -> Printed {
    let arguments = line.split(' ').map(|argument| argument.replace("NAME", NAME));
    let printed = Printed::expect(folder.command("").args(arguments).output().unwrap(), status);
    for text in [&printed.stdout, &printed.stderr] {
        let is_raw = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
        assert!(!text.contains(is_raw) && !text.contains("\nerror: "), "{line}: {text:?}");
    }
    printed
}

#[test]
fn errors_spell_out_the_control_characters_of_a_scene() {
    let faults = [
        ("density = 2.0", format!("\"{IN_TOML}\" = 2.0")),
        ("lush = {", format!("\"{IN_TOML}\" = {{")),
        ("\"height.png\"", format!("\"{IN_TOML}.png\"")),
        ("\"builtin:tree\"", format!("\"{IN_TOML}.gltf\"")),
    ];
    for (good, bad) in faults {
        let folder = Folder::with_scene(&SCENE.replace(good, &bad));
        assert_mentions(&run(&folder, "info scene.toml", 1).stderr, &[SPELT, "\n  line "]);
    }
}

#[test]
fn errors_spell_out_the_control_characters_of_a_command_line() {
    let folder = Folder::new();
    let lines = [
        ("info NAME", 1),
        ("info NAME.sward", 1),
        ("init NAME.png --out new.toml", 1),
        ("bake scene.toml --out NAME/x.csv", 1),
        ("bake scene.toml --out NAME.obj", 2),
        ("NAME", 2),
    ];
    for (line, status) in lines {
        assert_mentions(&run(&folder, line, status).stderr, &[SPELT]);
    }
}

#[test]
fn reports_spell_out_control_characters_and_json_keeps_them() {
    let folder = Folder::new();
    fs::rename(folder.path("lush.png"), folder.path(&format!("{NAME}.png"))).unwrap();
    let scene = SCENE.replace("lush.png", &format!("{IN_TOML}.png")).replace("oak", IN_TOML);
    folder.write(&format!("{NAME}.toml"), scene);

    let baked = run(&folder, "bake NAME.toml --out NAME.sward --stats /dev/stdout --grassmap cpu", 0);
    assert_mentions(&baked.stderr, &[&format!("  {SPELT}\n"), &format!("Wrote {SPELT}.sward")]);
    assert!(baked.json()["varieties"][NAME].is_u64());
    for file in ["NAME.toml", "NAME.sward"] {
        assert!(run(&folder, &format!("info {file}"), 0).stdout.starts_with(SPELT));
        assert!(run(&folder, &format!("info {file} --json"), 0).json()["varieties"][NAME].is_u64());
    }
}

#[test]
fn a_shell_reads_the_path_in_the_command_that_init_suggests() {
    let folder = Folder::new();
    for name in ["plain.toml", "my scene.toml", "it's $HOME; `x` *.toml", "-dash.toml", "é'\\\t.toml", NAME]
    {
        let output = folder.command("init height.png").arg(format!("--out={name}")).output().unwrap();
        let said = Printed::expect(output, 0).stderr;
        let (_, command) = said.split_once(", or sward bake ").unwrap();
        let script = format!("printf '%s|' {command}");
        let words = Printed::expect(Command::new("bash").args(["-c", &script]).output().unwrap(), 0).stdout;
        let path = if name.starts_with('-') { format!("./{name}") } else { name.into() };
        assert_eq!(words, format!("{path}|--out|map.png|"));
    }
}
