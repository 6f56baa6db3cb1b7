//! Symbols and sheets drawn from a seed, as lines in pixels at 300 dpi.

use std::f64::consts::TAU;
use std::fmt::Write;

use fastrand::Rng;
use kurbo::{Affine, Point, Rect, Size, Vec2};
use lopdf::{Document, Stream, dictionary};

/// Five bodies, each with any of eight marks inside it.
pub const CLASSES: usize = BODIES.len() * MARKS.len();

/// The corners of each body. So many make a circle.
const BODIES: [usize; 5] = [48, 4, 6, 3, 5];
const MARKS: [&[&[(f64, f64)]]; 8] = [
    &[&[(0.0, -1.0), (0.0, 1.0)]],
    &[&[(-0.7, -0.7), (0.7, 0.7)], &[(-0.7, 0.7), (0.7, -0.7)]],
    &[&[(-0.6, -0.8), (0.7, 0.0), (-0.6, 0.8)]],
    &[&[(-0.5, -0.8), (-0.5, 0.8)], &[(0.5, -0.8), (0.5, 0.8)]],
    &[&[(-0.7, -0.7), (0.7, -0.7), (-0.7, 0.7), (0.7, 0.7)]],
    &[&[(-0.8, -0.6), (0.8, -0.6)], &[(0.0, -0.6), (0.0, 1.0)]],
    &[&[(-0.6, -0.7), (-0.6, 0.7), (0.6, 0.7), (0.6, -0.7)]],
    &[],
];
const BODY_RADIUS: f64 = 48.0;
const MARK_RADIUS: f64 = 18.0;
/// From a symbol's centre to the end of a lead.
const REACH: f64 = 80.0;
const PEN: f64 = 3.0;
/// The room for one symbol on a sheet.
const CELL: Size = Size::new(300.0, 240.0);
const PICTURE: Size = Size::new(220.0, 220.0);

/// A page of open polylines.
pub struct Drawing {
    size: Size,
    lines: Vec<Vec<Point>>,
    /// The class and the box of each symbol.
    pub symbols: Vec<(usize, Rect)>,
}

impl Drawing {
    fn blank(size: Size) -> Self {
        Self {
            size,
            lines: Vec::new(),
            symbols: Vec::new(),
        }
    }

    /// One symbol, as a legend shows it.
    pub fn entry(class: usize) -> Self {
        Self::posed(class, Affine::IDENTITY)
    }

    /// One symbol at any angle.
    pub fn picture(class: usize, random: &mut Rng) -> Self {
        Self::posed(
            class,
            Affine::rotate(TAU * random.f64()).then_scale(0.9 + 0.3 * random.f64()),
        )
    }

    /// One symbol by an unsteady hand.
    pub fn sketch(class: usize, random: &mut Rng) -> Self {
        let mut sketch = Self::entry(class);
        let [across, down] = [(); 2].map(|()| TAU * random.f64());
        let wavering = |at: Point| {
            at + 3.0 * Vec2::new((at.y / 13.0 + across).sin(), (at.x / 17.0 + down).sin())
        };
        for line in &mut sketch.lines {
            let steps = line
                .windows(2)
                .flat_map(|ends| (0..=8).map(|step| ends[0].lerp(ends[1], f64::from(step) / 8.0)));
            *line = steps.map(wavering).collect();
        }
        sketch
    }

    /// Rows of `count` symbols of the first `classes`, wired in series, with wires between the rows.
    pub fn sheet(count: usize, classes: usize, random: &mut Rng) -> Self {
        let columns = (count as f64).sqrt().ceil() as usize;
        let rows = count.div_ceil(columns);
        let mut sheet = Self::blank(Size::new(
            CELL.width * (columns + 1) as f64,
            CELL.height * (rows + 1) as f64,
        ));
        for place in 0..count {
            let (column, row) = (place % columns + 1, place / columns + 1);
            let centre = Point::new(column as f64 * CELL.width, row as f64 * CELL.height);
            let pose = Affine::rotate(if random.bool() { 0.0 } else { TAU / 2.0 });
            sheet.add(
                random.usize(..classes),
                pose.then_translate(centre.to_vec2()),
            );
            let along = |x: f64| centre + (x, 0.0);
            for side in [-1.0, 1.0] {
                sheet
                    .lines
                    .push(vec![along(side * REACH), along(side * CELL.width / 2.0)]);
            }
            if row > 1 && random.bool() {
                let tee = along(CELL.width / 2.0);
                sheet.lines.push(vec![tee, tee - (0.0, CELL.height)]);
            }
        }
        sheet
    }

    /// The same sheet with one symbol in ten taken away, and every second of those replaced by one of the next class.
    pub fn revised(mut self, classes: usize) -> Self {
        let changed = Vec::from_iter(self.symbols.iter().copied().step_by(10));
        for (number, (class, bounds)) in changed.into_iter().enumerate() {
            let within = bounds.inflate(1.0, 1.0);
            (self.lines).retain(|line| !line.iter().all(|&point| within.contains(point)));
            self.symbols.retain(|symbol| symbol.1 != bounds);
            if number % 2 == 0 {
                let pose = Affine::translate(bounds.center().to_vec2());
                self.add((class + 1) % classes, pose);
            }
        }
        self
    }

    fn posed(class: usize, pose: Affine) -> Self {
        let mut picture = Self::blank(PICTURE);
        picture.add(class, pose.then_translate(PICTURE.to_vec2() / 2.0));
        picture
    }

    fn add(&mut self, class: usize, pose: Affine) {
        // The two counts share no factor, so every pair comes once.
        let (corners, mark) = (BODIES[class % BODIES.len()], MARKS[class % MARKS.len()]);
        let corner = |number| {
            (BODY_RADIUS * Vec2::from_angle(TAU * number as f64 / corners as f64)).to_point()
        };
        let lead = |from: f64, to: f64| vec![Point::new(from, 0.0), Point::new(to, 0.0)];
        let body = [
            (0..=corners).map(corner).collect(),
            lead(BODY_RADIUS, REACH),
            lead(corner(corners / 2).x, -REACH),
        ];
        let mark = mark.iter().map(|line| {
            line.iter()
                .map(|&(x, y)| Point::new(x * MARK_RADIUS, y * MARK_RADIUS))
                .collect()
        });
        let posed = |line: Vec<Point>| line.into_iter().map(|point| pose * point).collect();
        self.lines.extend(body.into_iter().chain(mark).map(posed));
        let extent = Rect::new(-REACH, -BODY_RADIUS, REACH, BODY_RADIUS);
        self.symbols.push((class, pose.transform_rect_bbox(extent)));
    }

    /// Every line, with `first` giving the text for its first point and `next` for each other.
    fn path(&self, first: impl Fn(Point) -> String, next: impl Fn(Point) -> String) -> String {
        let points = self.lines.iter().flat_map(|line| line.iter().enumerate());
        points
            .map(|(number, &point)| {
                if number == 0 {
                    first(point)
                } else {
                    next(point)
                }
            })
            .collect()
    }

    pub fn svg(&self) -> String {
        let Size { width, height } = self.size;
        let path = self.path(
            |at| format!("\"/><path d=\"M{:.2} {:.2}", at.x, at.y),
            |at| format!("L{:.2} {:.2}", at.x, at.y),
        );
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}in" height="{}in" viewBox="0 0 {width} {height}"><g fill="none" stroke="black" stroke-width="{PEN}" stroke-linecap="round" stroke-linejoin="round"><path d="{path}"/></g></svg>"#,
            width / 300.0,
            height / 300.0
        )
    }

    pub fn png(&self) -> Vec<u8> {
        let page = glyphlog::ink::read::svg_page(&self.svg()).expect("the SVG is sound");
        let mut file = std::io::Cursor::new(Vec::new());
        page.grey
            .write_to(&mut file, image::ImageFormat::Png)
            .expect("memory takes any write");
        file.into_inner()
    }

    pub fn pdf(&self) -> Vec<u8> {
        const POINTS: f64 = 72.0 / 300.0;
        let Size { width, height } = self.size * POINTS;
        let path = self.path(
            |at| format!("S {:.2} {:.2} m\n", at.x, at.y),
            |at| format!("{:.2} {:.2} l\n", at.x, at.y),
        );
        let content = format!("{POINTS} 0 0 -{POINTS} 0 {height} cm {PEN} w 1 J 1 j {path} S");
        let mut pdf = Document::new();
        let pages = pdf.new_object_id();
        let content = pdf.add_object(Stream::new(dictionary! {}, content.into_bytes()));
        let size = [0.0, 0.0, width, height].map(Into::into).to_vec();
        let page = pdf.add_object(dictionary! { "Type" => "Page", "Parent" => pages, "Contents" => content, "MediaBox" => size });
        pdf.set_object(
            pages,
            dictionary! { "Type" => "Pages", "Kids" => vec![page.into()], "Count" => 1 },
        );
        let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
        pdf.trailer.set("Root", catalog);
        let mut file = Vec::new();
        pdf.save_to(&mut file).expect("memory takes any write");
        file
    }

    /// In inches.
    pub fn dxf(&self) -> String {
        let mut groups =
            "0 SECTION 2 HEADER 9 $INSUNITS 70 1 0 ENDSEC 0 SECTION 2 ENTITIES".to_owned();
        for line in &self.lines {
            groups += " 0 LWPOLYLINE";
            for at in line {
                write!(groups, " 10 {:.4} 20 {:.4}", at.x / 300.0, -at.y / 300.0)
                    .expect("memory takes any write");
            }
        }
        (groups + " 0 ENDSEC 0 EOF ").replace(' ', "\n")
    }
}
