//! DWG by way of DXF: acadrust decodes the one and writes the other, and nothing outside this file knows of it.

use std::io::{Cursor, ErrorKind};

use acadrust::objects::ObjectType;
use acadrust::{CadDocument, DwgReadOptions, DwgReader, DxfError, DxfVersion, DxfWriter};
use acadrust::{EntityType, ReadOutcome};

use super::{Fault, dxf};

impl From<DxfError> for Fault {
    fn from(error: DxfError) -> Self {
        match error {
            DxfError::Io(io) if io.kind() == ErrorKind::UnexpectedEof => Self::Truncated,
            DxfError::UnsupportedVersion(_)
            | DxfError::NotImplemented(_)
            | DxfError::Decryption(_) => Self::Dwg(error.to_string()),
            other => Self::Damaged(other.to_string()),
        }
    }
}

pub fn open(bytes: &[u8]) -> Result<dxf::File, Fault> {
    let options = DwgReadOptions::default()
        .with_deferred_solid_reference_point()
        .without_roundtrip_data();
    let mut reader = DwgReader::from_stream_with_options(Cursor::new(bytes), options);
    let ReadOutcome {
        mut document,
        stats,
    } = reader.read_with_stats()?;
    if !stats.record_stream_read {
        return Err(Fault::Damaged("its entities cannot be found".to_owned()));
    }
    // They draw nothing, and some cannot be written.
    (document.objects).retain(|_, object| !matches!(object, ObjectType::Unknown { .. }));
    // This version is in UTF-8, so no letter is lost to a code page.
    let writer = DxfWriter::new_binary(&document).with_version(DxfVersion::AC1032);
    let mut file = dxf::File::open(&writer.write_to_vec()?)?;
    file.warnings.extend(not_carried_over(&document, &file));
    file.warnings.extend(stats.diagnostics.first().map(|first| {
        format!(
            "part of the file cannot be decoded, so something may be missing: {}",
            first.message
        )
    }));
    Ok(file)
}

/// A warning for each kind of entity that the DXF lacks, such as one of a plug-in.
fn not_carried_over(document: &CadDocument, file: &dxf::File) -> Vec<String> {
    let kept = file.handles();
    let is_lost = |entity: &&EntityType| {
        !matches!(entity, EntityType::Viewport(_))
            && !kept.contains(&entity.common().handle.value())
    };
    let mut kinds = Vec::from_iter(document.entities().filter(is_lost).map(
        |entity| match entity {
            EntityType::Unknown(unknown) => &unknown.dxf_name,
            known => known.as_entity().entity_type(),
        },
    ));
    kinds.sort_unstable();
    let warning = |same: &[&str]| format!("{} entities were left out ({})", same[0], same.len());
    kinds.chunk_by(PartialEq::eq).map(warning).collect()
}

#[cfg(test)]
mod tests {
    use acadrust::entities::Text;
    use acadrust::{DwgWriter, Line, Vector3};

    use super::*;
    use crate::read::testing::{first_page, ink_at, texts};

    fn drawing(version: DxfVersion) -> Vec<u8> {
        let mut document = CadDocument::with_version(version);
        let line = Line::from_coords(100.0, 200.0, 0.0, 140.0, 230.0, 0.0);
        let text = Text::with_value("Tür 1", Vector3::new(100.0, 225.0, 0.0)).with_height(2.0);
        for entity in [EntityType::Line(line), EntityType::Text(text)] {
            document.add_entity(entity).unwrap();
        }
        DwgWriter::write_to_vec(&document).unwrap()
    }

    const VERSIONS: [DxfVersion; 4] = [
        DxfVersion::AC1015,
        DxfVersion::AC1018,
        DxfVersion::AC1021,
        DxfVersion::AC1032,
    ];

    #[test]
    fn each_version_gives_its_ink_and_text_in_its_own_coordinates() {
        for version in VERSIONS {
            let page = first_page("a.dwg", drawing(version)).unwrap();

            assert_eq!(ink_at(&page, &[(120.0, 215.0), (130.0, 205.0)]), "#.");
            assert_eq!(texts(&page), ["Tür 1"]);
            assert_eq!(page.warnings, [""; 0]);
        }
    }

    #[test]
    fn a_file_that_is_cut_short_never_loses_ink_without_a_word() {
        for file in VERSIONS.map(drawing) {
            let whole = first_page("a.dwg", &file).unwrap();
            for twentieths in 1..20 {
                if let Ok(page) = first_page("a.dwg", &file[..file.len() * twentieths / 20]) {
                    assert!(*page.grey == *whole.grey || !page.warnings.is_empty());
                }
            }
        }
    }
}
