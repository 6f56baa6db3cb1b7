//! The values and the nodes of a netlist.

use crate::nets::sheet;
use crate::{Scratch, assert_has};

/// The results of the `netlist` grammar for one symbol of each class and value.
fn parts(symbols: &[(&str, &str)]) -> String {
    let fact =
        |((class, value), at)| format!("symbol(s{at}, {class}, []).\ntag(s{at}, '', '{value}').\n");
    let facts = String::from_iter(symbols.iter().copied().zip(0..).map(fact));
    Scratch::with(&[("facts.pl", &facts)]).out("parse netlist facts.pl --format facts")
}

#[test]
fn values_are_read_as_engineers_mean_them_and_only_in_their_own_unit() {
    let cases = [
        ("resistor", "4,700", "4700.0"),
        ("resistor", "4,7k", "4700.0"),
        ("resistor", "104", "104.0"),
        ("resistor", "1MEG", "1000000.0"),
        ("resistor", "2M2", "2200000.0"),
        ("resistor", "0R15", "0.15"),
        ("resistor", "10 kΩ", "10000.0"),
        ("resistor", "100nF", "'100nF'"),
        ("capacitor", "104", "1.0e-7"),
        ("capacitor", ".1uF", "1.0e-7"),
        ("capacitor", "10UF", "1.0e-5"),
        ("capacitor", "u1", "1.0e-7"),
        ("capacitor", "22p (C0G)", "2.2e-11"),
        ("capacitor", "16V", "'16V'"),
        ("capacitor", "10k", "'10k'"),
        ("inductor", "10MH", "0.01"),
        ("battery", "9 V", "9.0"),
        ("photocell", "9 V", "'9 V'"),
    ];
    let out = parts(&cases.map(|(class, text, _)| (class, text)));

    for ((class, _, value), at) in cases.into_iter().zip(0..) {
        assert_has(&out, &[&format!("part(s{at}, {class}, {value}).")]);
    }
}

#[test]
fn a_value_that_was_not_read_is_an_unset_parameter_and_a_virtual_ground_is_no_ground() {
    let text = r#"<text x="58" y="88">R1</text><text x="150" y="96">VGND</text>
        <text x="58" y="288">R2</text><text x="58" y="320">1k</text><text x="150" y="296">GND</text>"#;
    let scratch = Scratch::with_rules();
    scratch.write("sheet.svg", &sheet("M100 100H200M100 300H200", text));
    let netlist = scratch.out("nets rules.pl sheet.svg --format spice");
    let words = |name: &str| {
        let line = netlist.lines().find(|line| line.starts_with(name));
        Vec::from_iter(line.expect(&netlist).split(' '))
    };

    assert!(
        words("R1 ").contains(&"VGND") && words("R1 ")[3] == "{unset_R1}",
        "{netlist}"
    );
    assert!(
        words("R2 ").contains(&"0") && words("R2 ")[3] == "1000.0",
        "{netlist}"
    );
    assert_has(&netlist, &["* .param unset_R1=?"]);
}
