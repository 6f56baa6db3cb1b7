//! The count of one page.

use std::path::{Path, PathBuf};

use kurbo::{Affine, Point, Rect, Shape, Size};

use super::{Error, Fate, Notice, Opened, Placed, Project, Reading, pages};
use crate::ink::geometry::polygon::overlap;
use crate::ink::read::{Document, Page};
use crate::model::Field;
use crate::symbols::labels::{Label, LabelKind, Marks, from_shares};
use crate::symbols::parse::Symbols;
use crate::symbols::suggest::{Group, suggest};
use crate::symbols::tags::{Tag, names, tags};
use crate::symbols::{Find, Scaled, Sheet, Source, Spotted};

/// What was found on one page, as the user's marks settle it.
pub struct Findings {
    pub place: Place,
    /// Near misses come last, if they were asked for.
    pub finds: Vec<Counted>,
    /// How many times the page counts in a total.
    pub times: usize,
    pub marks: Vec<Placed>,
    pub notices: Vec<Notice>,
    /// Why some classes could not be counted.
    pub faults: Vec<Error>,
}

/// A find, and what it may be counted by.
#[derive(Clone, Debug)]
pub struct Counted {
    pub find: Find,
    /// What every command calls it. No other on its page has it.
    pub name: String,
    pub tag: Tag,
    pub zone: Option<String>,
    /// The words beside it that the user's pattern picks out.
    pub subscript: Option<String>,
}

/// A page, less its pixels.
#[derive(Clone)]
pub struct Place {
    pub file: PathBuf,
    pub number: usize,
    pub page_size: Option<Size>,
    /// Of the part that was read.
    pub size: Size,
    pub to_shares: Affine,
}

impl Place {
    pub fn of(file: &Path, page: &Page) -> Self {
        Self {
            file: file.to_owned(),
            number: page.number,
            page_size: page.page_size,
            size: page.size,
            to_shares: from_shares(page).inverse(),
        }
    }

    fn says(&self, text: &str) -> String {
        format!("{}: page {}{text}", self.file.display(), self.number)
    }
}

impl Findings {
    pub fn counted(&self) -> impl Iterator<Item = &Counted> {
        self.finds.iter().filter(|one| one.find.counted)
    }

    pub fn symbols(&self) -> Symbols {
        Symbols {
            finds: self.counted().map(|one| one.find.clone()).collect(),
            tags: self.counted().map(|one| one.tag.clone()).collect(),
            names: self.counted().map(|one| one.name.clone()).collect(),
        }
    }

    /// Adds what other rules found on the page. Of two finds in one place, that with more ink to show stays.
    pub fn add(&mut self, other: Self, sheet: &Sheet, fields: &[Field]) {
        /// Boxes that overlap so far are in one place.
        const SAME_PLACE: f64 = 0.5;
        let ink = |find: &Find| {
            let body = find.marks.iter().filter(|mark| mark.is_body());
            let lengths = body.filter_map(|mark| Some(mark.path()?.perimeter(1e-3)));
            (
                find.source == Source::User,
                find.score * lengths.sum::<f64>(),
            )
        };
        let mut added = Vec::new();
        for new in other.finds {
            let is_rival = |old: &Counted| overlap(old.find.bounds, new.find.bounds) > SAME_PLACE;
            if !(self.finds.iter()).any(|old| is_rival(old) && ink(&old.find) >= ink(&new.find)) {
                self.finds.retain(|old| !is_rival(old));
                added.push(new);
            }
        }
        let all = self.finds.drain(..).chain(added);
        let (finds, zones) = all.map(|one| (one.find, one.zone)).unzip();
        self.finds = lettered(finds, zones, sheet, fields);
        self.notices.extend(other.notices);
    }

    /// The shapes that its page repeats, other than what is counted, rejected or left out.
    pub fn suggest(&self, page: &Page, sheet: &Sheet) -> Vec<Group<Rect>> {
        let is_settled = |one: &&Placed| {
            one.fate != Fate::Lost
                && (one.label.kind.is_uncounted() || one.label.kind == LabelKind::Wrong)
        };
        let settled = self.marks.iter().filter(is_settled);
        let taken: Vec<Rect> = (self.counted().map(|one| one.find.bounds))
            .chain(settled.map(|one| one.label.bounds))
            .collect();
        suggest(page, sheet, &taken)
    }
}

impl Project {
    /// How a page is to be read: as `given`, and otherwise as it was for its marks.
    pub fn reading(&self, file: &Path, page: usize, given: &Reading) -> Reading {
        let remembered = self.marks.reading(file, &self.marks.id_of(file), page);
        given.or(remembered.unwrap_or_default())
    }

    /// Counts a page of a `file`, which was read as [`reading`](Self::reading) says.
    pub fn count(&self, file: &Path, page: &Page, sheet: &Sheet) -> Result<Findings, Error> {
        let mut findings = self.count_with(file, page, sheet, false)?;
        findings.faults.pop().map_or(Ok(findings), Err)
    }

    /// The same for a page that was read as `given`, before the project was known. It is read again if its marks need that.
    pub fn count_as_read(
        &self,
        file: &Path,
        given: &Reading,
        page: &Page,
        sheet: &Sheet,
    ) -> Result<Findings, Error> {
        let reading = self.reading(file, page.number, given);
        if reading == *given {
            return self.count(file, page, sheet);
        }
        let page = reading.page(&Document::open(file)?, file, page.number)?;
        self.count(file, &page, &pages::sheet(file, &page)?)
    }

    /// As [`count`](Self::count), and perhaps with what nearly was a symbol. A rule that fails stops only its own class.
    pub fn count_with(
        &self,
        file: &Path,
        page: &Page,
        sheet: &Sheet,
        near_misses: bool,
    ) -> Result<Findings, Error> {
        let (spotted, faults) =
            (self.rules.spotted_despite_faults(sheet)).map_err(Error::running_on(file))?;
        let mut finds = (self.rules.finds(&spotted, sheet)).map_err(Error::running_on(file))?;
        finds.retain(|find| find.counted || near_misses);
        let marks = self.marks_on(file, page, sheet);
        let mut findings = self.settle(Place::of(file, page), sheet, finds, marks);
        findings.faults = (faults
            .into_iter()
            .map(|fault| Error::running_on(file)(fault)))
        .collect();
        let scales = spotted.other_scales(sheet);
        (findings.notices).extend(scales.iter().map(|zone| scale_note(&findings.place, zone)));
        Ok(findings)
    }

    /// Counts a sheet that is open, which runs only the clauses that it has not seen. Gives their matches too.
    pub fn count_opened(&self, opened: &Opened) -> Result<(Findings, Spotted), Error> {
        let Opened {
            file, id, board, ..
        } = opened;
        let spotted = board.spot(&self.rules).map_err(Error::running_on(file))?;
        let finds = (board.finds(&self.rules, &spotted)).map_err(Error::running_on(file))?;
        let marks = self.marks.on(file, id, &board.page, &board.sheet);
        let mut findings = self.settle(Place::of(file, &board.page), &board.sheet, finds, marks);
        let scales = spotted.other_scales(&board.sheet);
        (findings.notices).extend(scales.iter().map(|zone| scale_note(&findings.place, zone)));
        Ok((findings, spotted))
    }

    /// As [`Findings::suggest`], with what the count has to say.
    pub fn suggest(
        &self,
        file: &Path,
        page: &Page,
        sheet: &Sheet,
    ) -> Result<(Vec<Group<Rect>>, Vec<Notice>), Error> {
        let findings = self.count(file, page, sheet)?;
        Ok((findings.suggest(page, sheet), findings.notices))
    }

    /// The marks of a page, as they lie on it.
    pub fn marks_on(&self, file: &Path, page: &Page, sheet: &Sheet) -> Vec<Placed> {
        self.marks.on(file, &self.marks.id_of(file), page, sheet)
    }

    /// What the marks at a point of a page say, whatever the rules find there.
    pub fn marks_at(&self, file: &Path, page: &Page, sheet: &Sheet, point: Point) -> Vec<Notice> {
        let says = |Placed { label, fate, .. }: Placed| {
            let effect = match label.kind {
                _ if fate == Fate::Lost || !label.contains(point) => return None,
                LabelKind::Symbol => format!("this is boxed as {}", label.class),
                LabelKind::Wrong => "a find here is marked wrong".to_owned(),
                LabelKind::Legend | LabelKind::Ignore => "nothing here is counted".to_owned(),
                LabelKind::Zone | LabelKind::Times | LabelKind::Unlabelled => return None,
            };
            Some(Notice::Note(format!(
                "{}: {effect}, whatever the rules find",
                label.origin
            )))
        };
        (self.marks_on(file, page, sheet).into_iter())
            .filter_map(says)
            .collect()
    }

    pub(super) fn settle(
        &self,
        place: Place,
        sheet: &Sheet,
        mut finds: Vec<Find>,
        placed: Vec<Placed>,
    ) -> Findings {
        for find in &mut finds {
            find.label = self
                .classes
                .get(&find.label)
                .unwrap_or(&find.label)
                .to_owned();
        }
        let marks = holding(&placed);
        let finds = marks.settle(finds, sheet.bounds);
        let zone = |find: &Find| marks.zone_at(find.bounds.center()).map(str::to_owned);
        let zones = finds.iter().map(zone).collect();
        Findings {
            finds: lettered(finds, zones, sheet, &self.rules.fields),
            times: marks.times(),
            notices: revision_notices(&place, &placed),
            marks: placed,
            faults: Vec::new(),
            place,
        }
    }
}

/// The finds of a page, which lie in these `zones`, with their text and their names.
fn lettered(
    finds: Vec<Find>,
    zones: Vec<Option<String>>,
    sheet: &Sheet,
    fields: &[Field],
) -> Vec<Counted> {
    let tags = tags(&finds, sheet, fields);
    let texts = names(&finds, &tags).into_iter().zip(tags);
    let counted = |((find, zone), (name, tag))| Counted {
        find,
        name,
        tag,
        zone,
        subscript: None,
    };
    finds
        .into_iter()
        .zip(zones)
        .zip(texts)
        .map(counted)
        .collect()
}

/// Those of a page's marks that are not lost.
pub(super) fn holding(placed: &[Placed]) -> Marks {
    let holding = placed.iter().filter(|one| one.fate != Fate::Lost);
    Marks::new(holding.map(|one| one.label.clone()))
}

/// What to say of the marks that were drawn on another revision of a page.
pub(super) fn revision_notices(place: &Place, placed: &[Placed]) -> Vec<Notice> {
    let followed = placed
        .iter()
        .filter(|one| one.fate == Fate::Followed)
        .count();
    let marks = if followed == 1 {
        "mark follows its"
    } else {
        "marks follow their"
    };
    let note = place.says(&format!(
        " has been revised since it was marked, and {followed} {marks} ink"
    ));
    let lost = |one: &Placed| {
        let (
            Label {
                origin,
                kind,
                class,
                bounds,
                ..
            },
            decimals,
        ) = (&one.label, pages::decimals(place.size) as usize);
        let (what, Point { x, y }) = (format!("{} {class}", kind.name()), bounds.center());
        Notice::Warning(place.says(&format!(
            " has been revised, and the mark \"{}\" at {x:.decimals$},{y:.decimals$} no longer holds, for its ink is not found ({origin})",
            what.trim()
        )))
    };
    let lost = placed.iter().filter(|one| one.fate == Fate::Lost).map(lost);
    ((followed > 0).then_some(Notice::Note(note)).into_iter())
        .chain(lost)
        .collect()
}

fn scale_note(place: &Place, Scaled { bounds, scale }: &Scaled) -> Notice {
    let Rect { x0, y0, x1, y1 } = pages::rounded_box(*bounds, place.size);
    Notice::Note(place.says(&format!(
        ": {x0},{y0},{x1},{y1} is read at {scale:.2} times the legend's size"
    )))
}
