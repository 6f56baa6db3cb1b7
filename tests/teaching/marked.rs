//! The marked PDF is the original and one more revision.

use std::fs;
use std::process::Command;

use lopdf::xref::XrefType;
use lopdf::{Document, EncryptionState, EncryptionVersion, Object, Permissions, dictionary};

use crate::drawing::*;
use crate::project::*;

/// A project, and its sheet as a PDF with one annotation.
fn plotted() -> (Project, Document) {
    let project = Project::of(&[RESISTOR.at(200, 300)]).with_legend(&[RESISTOR]);
    project.run("spot rules.pl sheet.svg --pdf first.pdf");
    let mut pdf = Document::load(project.path("first.pdf")).unwrap();
    pdf.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
    let id = Object::string_literal("0123456789abcdef");
    pdf.trailer =
        dictionary! { "Root" => pdf.trailer.get(b"Root").unwrap().clone(), "ID" => vec![id; 2] };
    (project, pdf)
}

fn bytes(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

fn encrypted(mut pdf: Document, permissions: Permissions) -> Document {
    let version = EncryptionVersion::V2 {
        document: &pdf,
        owner_password: "owner",
        user_password: "",
        key_length: 128,
        permissions,
    };
    let state = EncryptionState::try_from(version).unwrap();
    pdf.encrypt(&state).unwrap();
    pdf
}

/// Marks it, and checks that poppler reads both captions. Gives what glyphlog and `pdfinfo` say.
fn mark(project: &Project, original: &[u8]) -> (String, String) {
    fs::write(project.path("plan.pdf"), original).unwrap();
    let (_, said) = project.run("spot rules.pl plan.pdf --pdf marked.pdf");
    let poppler = |program: &str, more: &[&str]| {
        let mut command = Command::new(program);
        let output = command.arg(project.path("marked.pdf")).args(more).output();
        let output = output.expect(".ci/run installs poppler");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        String::from_utf8(output.stdout).unwrap()
    };

    // A signature holds as long as the bytes that it covers stay where they are.
    let marked = fs::read(project.path("marked.pdf")).unwrap();
    assert!(marked.starts_with(original));
    assert!(poppler("pdftotext", &["-"]).contains("resistor"));
    let pdf = Document::load_mem(&marked).unwrap();
    let annotations = pdf.get_page_annotations(pdf.get_pages()[&1]).unwrap();
    let subjects = annotations.iter().map(|one| one.get(b"Subj").unwrap());
    let subjects = Vec::from_iter(subjects.map(|subject| subject.as_str().unwrap()));
    assert_eq!(subjects, [b"resistor"; 2]);
    (said, poppler("pdfinfo", &[]))
}

#[test]
fn every_byte_of_the_original_stays_however_its_objects_are_listed() {
    let (project, pdf) = plotted();
    let (plain, mut packed) = (bytes(pdf.clone()), Vec::new());
    pdf.clone().save_modern(&mut packed).unwrap();
    let preceded = [b"Content-Type: application/pdf\n\n", &plain[..]].concat();
    let end = plain.windows(9).rposition(|word| word == b"startxref");
    let unlisted = [&plain[..end.unwrap()], b"startxref\n3\n%%EOF"].concat();

    for original in [plain, packed, preceded, unlisted] {
        assert!(!mark(&project, &original).0.contains("viewers"));
    }
}

#[test]
fn encryption_is_kept_wherever_its_dictionary_lies() {
    let (project, pdf) = plotted();
    let apart = encrypted(pdf.clone(), Permissions::all());
    let mut inline = encrypted(pdf, Permissions::PRINTABLE);
    let dictionary = inline.get_encrypted().unwrap().clone();
    inline.trailer.set("Encrypt", dictionary);

    for (pdf, is_forbidden) in [(apart, false), (inline, true)] {
        let (said, about) = mark(&project, &bytes(pdf));
        assert!(about.contains("yes (print:yes"), "{about}");
        assert_eq!(said.contains("forbid annotations"), is_forbidden);
    }
}

#[test]
fn a_certification_that_the_marks_break_is_reported() {
    let (project, mut pdf) = plotted();
    for (level, is_broken) in [(1, true), (3, false)] {
        let reference = dictionary! { "TransformParams" => dictionary! { "P" => level } };
        let signature = pdf.add_object(dictionary! { "Reference" => vec![reference.into()] });
        let catalog = pdf.catalog_mut().unwrap();
        catalog.set("Perms", dictionary! { "DocMDP" => signature });
        let (said, _) = mark(&project, &bytes(pdf.clone()));

        assert_eq!(said.contains("plan.pdf: it is certified"), is_broken);
    }
}
