//! Damages a file in a few places, mostly so that it still gets past the first check.

use fastrand::Rng;

/// Numbers at the edges of the types that might hold them.
const NUMBERS: &str = "0 -1 1 2 3 -0.0 0.5 64 255 360 65536 1.0e-9 1.0e-300 1000000 999999999 -999999999 \
                       2147483648 9223372036854775807 -9223372036854775808 99999999999999999999 1.0e30 1.0e308 inf nan";
/// What has a meaning in one of the formats, or needs several bytes.
const MARKS: &str = "( ) [ ] { } , ; . .. ' \" \\ % /* :- \\+ ! | _ - * # @ 0' \\U+ %% \\P \n \r \t \0 é 𝄞 \u{feff}";

/// Changes words and lines.
pub fn text(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_number = |word: &[u8]| word[0].is_ascii_digit();
    let mut words: Vec<&[u8]> = sample
        .chunk_by(|&one, &next| {
            is_in_word(one) && is_in_word(next)
                || matches!((one, next), (b'0'..=b'9', b'.') | (b'.', b'0'..=b'9'))
        })
        .collect();
    // Words of one kind can stand for each other.
    let kind = |word: &[u8]| {
        (
            is_number(word),
            word[0].is_ascii_uppercase(),
            word[0].is_ascii_lowercase(),
        )
    };
    let one_of = |list: &'static str, random: &mut Rng| {
        random
            .choice(list.split(' ').collect::<Vec<_>>())
            .unwrap()
            .as_bytes()
    };
    for _ in 0..random.usize(1..=4) {
        let places = |words: &[&[u8]], wanted: &dyn Fn(&[u8]) -> bool| -> Vec<usize> {
            (0..words.len())
                .filter(|&place| wanted(words[place]))
                .collect()
        };
        let Some(at) = random.choice(places(&words, &|word| is_in_word(word[0]))) else {
            break;
        };
        let line_start = words[..at]
            .iter()
            .rposition(|word| *word == b"\n")
            .map_or(0, |end| end + 1);
        let line_end = words[at..]
            .iter()
            .position(|word| *word == b"\n")
            .map_or(words.len(), |end| at + end + 1);
        match random.u8(..16) {
            0..=5 => {
                let number = random.choice(places(&words, &is_number)).unwrap_or(at);
                words[number] = one_of(NUMBERS, random);
            }
            6..=9 => {
                let likes = places(&words, &|word| kind(word) == kind(words[at]));
                words[at] = words[random.choice(likes).unwrap()];
            }
            10 | 11 => drop(words.drain(line_start..line_end)),
            12 => drop(words.splice(line_start..line_start, words[line_start..line_end].to_vec())),
            13 => words.insert(at, one_of(MARKS, random)),
            14 => drop(words.remove(random.usize(..words.len()))),
            _ => words.truncate(at),
        }
    }
    words.concat()
}

/// Changes bytes, more often near the start, where the sizes are.
pub fn bytes(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.usize(1..=3) {
        let at = (random.f64().powi(3) * bytes.len() as f64) as usize;
        let end = bytes.len().min(at + random.usize(1..=4));
        match random.u8(..8) {
            0..=2 => bytes[at] = random.u8(..),
            3 | 4 => bytes[at] = bytes[at].wrapping_add_signed(random.i8(-2..=2)),
            5 => bytes[at..end].fill(0xFF),
            6 => bytes[at..end].fill(0),
            _ => drop(bytes.drain(at..end)),
        }
    }
    bytes
}
