//! Adds to a PDF by an incremental update, which leaves its bytes, signatures and encryption as they are.

use std::collections::BTreeMap;

use lopdf::{Document, IncrementalDocument, Object, ObjectId, Permissions};

/// The most objects that a PDF may have.
const MAX_OBJECTS: i64 = 8_388_607;

/// The level of certification that allows annotations.
const MAY_ANNOTATE: i64 = 3;

pub struct Original {
    /// What a mail or web server put before the header, from which offsets count.
    preamble: Vec<u8>,
    file: IncrementalDocument,
    pages: BTreeMap<u32, ObjectId>,
}

impl Original {
    pub fn open(mut preamble: Vec<u8>) -> lopdf::Result<Self> {
        let header = preamble.windows(5).position(|start| start == b"%PDF-");
        let mut file = load(preamble.split_off(header.unwrap_or(0)))?;
        // MuPDF writes this dictionary in the trailer, and lopdf decrypts only if it is an object.
        let revision = &mut file.new_document;
        if let Ok(Object::Dictionary(encryption)) = revision.trailer.get(b"Encrypt").cloned() {
            let id = revision.add_object(encryption);
            revision.trailer.set("Encrypt", id);
            let mut bytes = Vec::new();
            file.save_to(&mut bytes)?;
            file = load(bytes)?;
        }
        Ok(Self {
            preamble,
            pages: file.get_prev_documents().get_pages(),
            file,
        })
    }

    pub fn document(&self) -> &Document {
        self.file.get_prev_documents()
    }

    /// They count from 1.
    pub fn page(&self, number: usize) -> Option<ObjectId> {
        self.pages.get(&u32::try_from(number).ok()?).copied()
    }

    /// What the file itself says against new annotations.
    pub fn objection(&self) -> Option<&'static str> {
        let mut encryption = self.document().encryption_state.iter();
        if (self.certification()).is_some_and(|level| level < MAY_ANNOTATE) {
            Some(
                "it is certified against annotations, so viewers will call the marked copy altered",
            )
        } else if encryption.any(|state| !state.permissions().contains(Permissions::ANNOTABLE)) {
            Some("its permissions forbid annotations, so viewers will not let the marks be edited")
        } else {
            None
        }
    }

    /// How much a certifying signature lets be changed.
    fn certification(&self) -> Option<i64> {
        /// Where it does not say: forms may be filled in.
        const USUAL: i64 = 2;
        let document = self.document();
        let permissions = document.get_dict_in_dict(document.catalog().ok()?, b"Perms");
        let signature = document.get_dict_in_dict(permissions.ok()?, b"DocMDP");
        let references = signature.ok()?.get_deref(b"Reference", document).ok()?;
        let level = |reference| {
            let reference = document.dereference(reference)?.1.as_dict()?;
            let parameters = document.get_dict_in_dict(reference, b"TransformParams")?;
            parameters.get_deref(b"P", document)?.as_i64()
        };
        let levels = references.as_array().ok()?.iter().flat_map(level);
        Some(levels.min().unwrap_or(USUAL))
    }

    /// An empty revision. An object that is set in it takes the place of the original's.
    pub fn new_revision(&self) -> Document {
        self.file.new_document.clone()
    }

    /// The file's bytes, and then those of the `revision`.
    pub fn with_revision(mut self, revision: Document) -> lopdf::Result<Vec<u8>> {
        self.file.new_document = revision;
        self.file.save_to(&mut self.preamble)?;
        Ok(self.preamble)
    }
}

fn load(bytes: Vec<u8>) -> lopdf::Result<IncrementalDocument> {
    let document = Document::load_mem(&bytes)?;
    // A damaged table of objects cannot be built on, so the revision lists them all afresh.
    let repeated = (document.xref_recovery).map(|_| document.objects.clone());
    let mut file = IncrementalDocument::create_from(bytes, document);
    let revision = &mut file.new_document;
    if let Some(objects) = repeated {
        revision.objects = objects;
        revision.trailer.remove(b"Prev");
    }
    // These were for the stream of the original's table.
    revision.trailer.remove(b"DecodeParms");
    // The numbers of freed objects are not to be used again.
    let size = revision.trailer.get(b"Size").and_then(Object::as_i64);
    let last = size.unwrap_or(1).clamp(1, MAX_OBJECTS) - 1;
    revision.max_id = revision.max_id.max(last as u32);
    Ok(file)
}
