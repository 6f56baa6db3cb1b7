//! What is timed. A command line is the same for both sizes, and runs in the folder of either.
//!
//! Words are parted by spaces. `<FILE` is standard input, `>FILE` keeps standard output, and `+FILE` is a fresh copy.

/// The first word of a job that calls the library.
pub const LIBRARY: &str = "library";
/// That of one that makes a call of `calls.py`.
pub const PYTHON: &str = "python";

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
    ("spot, workbook",    "50 symbols",         "spot rules.pl sheet.png --counts out.xlsx"),
    ("spot, remainder",   "50 symbols",         "spot rules.pl sheet.pdf --remainder out.pdf"),
    ("spot, contact sheet", "50 symbols",       "spot rules.pl sheet.png --contact-sheet out.html"),
    ("mark",              "50 symbols",         "mark +rules.pl sheet.png --wrong 210,190,390,290"),
    ("mark --from",       "50 symbols",         "mark +marked.pl revised.png --from sheet.png"),
    ("class",             "4 classes",          "class +classes.pl --rename s0=valve --remove s1"),
    ("compare",           "50 symbols",         "compare rules.pl sheet.png revised.png"),
    ("suggest, PNG",      "50 symbols",         "suggest sheet.png"),
    ("suggest, PDF",      "50 symbols",         "suggest sheet.pdf"),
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
    ("Python, learn",     "4 classes",          "python learn classes"),
    ("Python, learn, boxes", "3 boxes",         "python learn labels.csv"),
    ("Python, spot, PNG", "50 symbols",         "python spot rules.pl sheet.png"),
    ("Python, spot, PDF", "50 symbols",         "python spot rules.pl sheet.pdf"),
    ("Python, spot, array", "50 symbols",       "python array rules.pl sheet.png"),
    ("Python, spot, batch", "2 sheets",         "python spot rules.pl sheets"),
    ("Python, mark",      "50 symbols",         "python mark +rules.pl sheet.png"),
    ("Python, explain",   "50 symbols",         "python explain rules.pl sheet.png"),
    ("Python, nets",      "50 symbols",         "python nets rules.pl sheet.png"),
    ("Python, query, tabled", "20,000 facts",   "python query graph.pl reach(X)"),
    ("Python, induce, Aleph", "1,000 examples", "python induce aleph"),
    ("Python, induce, Popper", "1,000 examples", "python induce popper"),
];

/// The server that is asked for the steps of a sitting.
pub const REVIEW: &str = "review +rules.pl sheet.png";

/// Those steps in order: a name, the request, and its body.
#[rustfmt::skip]
pub const STEPS: &[(&str, &str, &str)] = &[
    ("review, first view",  "GET 0/view",        ""),
    ("review, tile",        "GET 0/tile/0,0,0/any", ""),
    ("review, proof",       "GET 0/why/510,190,690,290", ""),
    ("review, reject",      "POST 0/step",       r#"{"step": "mark", "add": [{"kind": "wrong", "label": "", "box": [510, 190, 690, 290]}], "teaches": false}"#),
    ("review, teach",       "POST 0/step",       r#"{"step": "mark", "add": [{"kind": "symbol", "label": "new", "box": [210, 190, 390, 290]}]}"#),
    ("review, undo",        "POST 0/step",       r#"{"step": "undo"}"#),
];

/// Files that glyphlog makes for other jobs, each before the first job that names it.
#[rustfmt::skip]
pub const RECIPES: &[(&str, &str)] = &[
    ("rules.pl",       "learn legend -o rules.pl"),
    ("marked.pl",      "learn sheet.png --box s0=210,190,390,290 -o marked.pl"),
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
