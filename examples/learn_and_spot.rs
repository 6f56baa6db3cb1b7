//! Learns a legend, and lists the symbols on a sheet:
//!
//!     cargo run --release --example learn_and_spot examples/legend examples/sheet.png

use glyphlog::{Page, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, legend, sheet] = &arguments[..] else {
        return Err("name a folder of examples and a sheet".into());
    };
    let rules = Rules::learn(legend)?;
    for error in rules.left_out() {
        eprintln!("{error}");
    }
    for page in Page::read_all(sheet)? {
        for find in rules.spot(&page?)? {
            println!("{} {:.0?} {:.2}", find.label, find.bounds, find.score);
        }
    }
    Ok(())
}
