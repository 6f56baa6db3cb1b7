//! What is timed. A command line is the same for both sizes, and runs in the folder of either.
//!
//! Words are parted by spaces. `<FILE` is standard input, and `>FILE` keeps standard output.

/// The first word of a job that calls the library.
pub const LIBRARY: &str = "library";

/// A name, the small input, and a command line.
#[rustfmt::skip]
pub const JOBS: &[(&str, &str, &str)] = &[
    ("learn",             "4 classes",          "learn classes -o out.pl"),
    ("learn, boxes",      "3 boxes",            "learn labels.csv -o out.pl"),
    ("learn, weighted",   "20 sketches",        "learn sketches --kind weighted -o out.pl"),
    ("learn, concept",    "40 pictures",        "learn pictures --concept s1 -o out.pl"),
    ("spot, PNG",         "50 symbols",         "spot rules.pl sheet.png"),
    ("spot, SVG",         "50 symbols",         "spot rules.pl sheet.svg"),
    ("spot, PDF",         "50 symbols",         "spot rules.pl sheet.pdf"),
    ("spot, DXF",         "50 symbols",         "spot rules.pl sheet.dxf"),
    ("spot, batch",       "2 sheets",           "spot rules.pl sheets --format jsonl"),
    ("spot, overlay",     "50 symbols",         "spot rules.pl sheet.png --overlay out.svg"),
    ("spot, marked PDF",  "50 symbols",         "spot rules.pl sheet.png --pdf out.pdf"),
    ("classify",          "40 pictures",        "classify rules.pl pictures"),
    ("classify, weighted", "20 sketches",       "classify weighted.pl sketches"),
    ("explain",           "50 symbols",         "explain rules.pl sheet.png --at 300,240"),
    ("review --html",     "50 symbols",         "review rules.pl sheet.png --html out.html"),
    ("export",            "4 classes",          "export classes.pl -o out.html"),
    ("index",             "40 pictures",        "index pictures -o out.index"),
    ("index, sheet",      "50 symbols",         "index sheet.png -o out.index"),
    ("search",            "40 pictures",        "search legend pictures.index"),
    ("cluster",           "40 pictures",        "cluster pictures"),
    ("nets",              "50 symbols",         "nets rules.pl sheet.png"),
    ("parse, drawing",    "50 symbols",         "parse circuit sheet.png --rules rules.pl"),
    ("parse, facts",      "30,000 facts",       "parse ladder.pl rungs.pl"),
    ("query, reverse",    "5 million inferences", "query -l reverse.pl run"),
    ("query, tabled",     "20,000 facts",       "query -l graph.pl reach(X) --format jsonl"),
    ("query, drawing",    "50 symbols",         "query -d sheet.png triangle(A,B,C) --format jsonl"),
    ("induce, Aleph",     "1,000 examples",     "induce aleph"),
    ("induce, Popper",    "1,000 examples",     "induce popper"),
    ("repl, goals",       "1,000 goals",        "repl <goals.txt"),
    ("repl, drawing",     "50 symbols",         "repl rules.pl sheet.png <session.txt"),
    ("facts",             "50 symbols",         "facts sheet.png"),
    ("vectorize",         "50 symbols",         "vectorize sheet.png -o out.dxf"),
    ("score finds",       "50 symbols",         "score finds truth.jsonl finds.jsonl"),
    ("score vectors",     "50 symbols",         "score vectors from-svg.vec from-png.vec"),
    ("score labels",      "40 pictures",        "score labels pictures names.jsonl"),
    ("score ranks",       "40 pictures",        "score ranks pictures ranks.jsonl"),
    ("completions",       "none",               "completions bash"),
    ("man",               "none",               "man"),
    ("library",           "2 sheets",           "library legend sheets"),
];

/// Files that glyphlog makes for other jobs, each before the first job that names it.
#[rustfmt::skip]
pub const RECIPES: &[(&str, &str)] = &[
    ("rules.pl",       "learn legend -o rules.pl"),
    ("classes.pl",     "learn classes -o classes.pl"),
    ("weighted.pl",    "learn few --kind weighted -o weighted.pl"),
    ("pictures.index", "index pictures -o pictures.index"),
    ("from-svg.vec",   "vectorize sheet.svg -o from-svg.vec"),
    ("from-png.vec",   "vectorize sheet.png -o from-png.vec"),
    ("finds.jsonl",    "spot rules.pl sheet.png --format jsonl >finds.jsonl"),
    ("names.jsonl",    "classify rules.pl pictures --format jsonl >names.jsonl"),
    ("ranks.jsonl",    "search pictures pictures.index --top 20 --format jsonl >ranks.jsonl"),
];

/// The job that calls the library: learns a legend, and spots on each sheet in a folder.
pub fn library(legend: &str, sheets: &str) -> Result<(), Box<dyn std::error::Error>> {
    let rules = glyphlog::Rules::learn(legend)?;
    for sheet in std::fs::read_dir(sheets)? {
        println!(
            "{}",
            rules.spot(&glyphlog::Page::read(sheet?.path())?)?.len()
        );
    }
    Ok(())
}
