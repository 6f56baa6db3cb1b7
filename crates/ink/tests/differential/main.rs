//! Holds the readers to other programs: ImageMagick, poppler, rsvg and ezdxf.

mod dxf;
mod pdf;
mod peers;
mod pictures;
mod svg;

use std::path::{Path, PathBuf};

use glyphlog_ink::read::is_drawing;

/// The share of the ink that two readers may differ on.
const TOLERANCE: f64 = 0.005;

/// Fails with the names of the files that a peer reads otherwise. Their folder is then kept.
fn assert_all_agree(folder: tempfile::TempDir) {
    let files = drawings_in(folder.path());
    let differing = Vec::from_iter(files.iter().filter_map(|file| complaint(file, TOLERANCE)));
    assert!(!files.is_empty());
    assert!(
        differing.is_empty(),
        "in {:?}:\n{}",
        folder.keep(),
        differing.join("\n")
    );
}

fn complaint(file: &Path, tolerance: f64) -> Option<String> {
    let cause = match peers::difference(file) {
        Ok(share) if share <= tolerance => return None,
        Ok(share) => format!("{:.1}% differs", 100.0 * share),
        Err(cause) => cause,
    };
    Some(format!("{}: {cause}", file.display()))
}

fn drawings_in(folder: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    walk.map(|entry| entry.unwrap().into_path())
        .filter(|path| is_drawing(path))
        .collect()
}

#[test]
#[ignore = "it reads the folder that SAMPLES names"]
fn a_folder_of_samples_is_read_as_the_peers_read_it() {
    let files = drawings_in(
        std::env::var("SAMPLES")
            .expect("SAMPLES names a folder")
            .as_ref(),
    );
    // Other people's files have fonts and colours that each reader draws in its own way.
    let complaints = files
        .iter()
        .filter_map(|file| complaint(file, 10.0 * TOLERANCE));
    let differing = complaints
        .inspect(|complaint| println!("{complaint}"))
        .count();

    assert_eq!(differing, 0, "of {} files", files.len());
}
