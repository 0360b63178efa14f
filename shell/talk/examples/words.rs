//! For the training recipe, so that it cuts words as the program does. Each line of input gives a
//! line of output: every word's key, its placeholder, and whether it is fixed, with tabs between.

use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        let words = dossier_talk::training_keys(&line?).into_iter();
        let words =
            words.map(|(key, placeholder, is_fixed)| format!("{key} {placeholder} {is_fixed}"));
        writeln!(out, "{}", words.collect::<Vec<_>>().join("\t"))?;
    }
    out.flush()
}
