//! The manual page: one page for all sub-commands, made from the same text as `--help`.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

const CLOSING: &str = r#".SH EXAMPLES
.TP
.B voxcue analyze \-\-report calls.html recordings/
Ranks a folder's calls by anger, and writes a page that shows and plays them.
.TP
.B voxcue analyze \-\-customer 1 \-\-words call.json \-\-format jsonl call.wav
Scores the right channel and its words, for a script.
.TP
.B arecord \-q \-t raw \-f S16_LE \-r 8000 | voxcue analyze \-\-raw s16le \-
Listens to a microphone.
.SH "EXIT STATUS"
0 if all was read, 1 if some input failed (the rest is still processed), 2 for wrong usage, 130 after Ctrl\-C.
.SH ENVIRONMENT
.TP
.B ORT_DYLIB_PATH
The ONNX Runtime library to load, unless \fB\-\-runtime\fR names one.
.TP
.B NO_COLOR
Turns colour off.
"#;

pub fn write(command: Command, out: &mut impl Write) -> io::Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for subcommand in command.get_subcommands() {
        let mut sections = Vec::new();
        let page = Man::new(subcommand.clone());
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"VOXCUE {}\"", subcommand.get_name().to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    out.write_all(CLOSING.as_bytes())
}
