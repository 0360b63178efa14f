//! `visual`: the model's steps as a picture, for VGA's 320 by 200.

use alloc::{format, string::String};

use crate::{
    Key,
    trace::{Course, Step, percent},
    wording::say,
};

const WIDTH: u16 = 320;
const HEIGHT: u16 = 200;
const LETTER: u16 = 8;
/// Where the map of attention lies.
const MAP: [u16; 4] = [20, 92, 296, 84];
const BLUE: u8 = 1;
const CYAN: u8 = 3;
const GREY: u8 = 7;
const GREEN: u8 = 10;
const YELLOW: u8 = 14;
const WHITE: u8 = 15;

/// A screen of 320 by 200 dots. Dropping it goes back to text.
///
/// Colours 0 to 15 are the PC's own, and [`Canvas::heat`] gives others.
pub trait Canvas {
    /// Fills a box, given as its left, top, width and height. It lies within the screen.
    fn fill(&mut self, area: [u16; 4], colour: u8);

    /// Writes letters of 8 by 8 dots, as many as fit.
    fn text(&mut self, left: u16, top: u16, text: &str, colour: u8);

    /// The colour for a `level` from cold to hot.
    fn heat(&self, level: u8) -> u8;

    /// Waits for a key.
    fn key(&mut self) -> Key;
}

pub(crate) fn show(mut course: Course, canvas: &mut dyn Canvas) {
    loop {
        draw(&course, canvas);
        match canvas.key() {
            Key::Escape | Key::Cancel | Key::Char('q' | 'Q') => return,
            Key::Enter | Key::Char(' ') if course.at + 1 == course.steps.len() => return,
            Key::Enter | Key::Char(' ') => course.press(Key::Right),
            key => course.press(key),
        }
    }
}

fn draw(course: &Course, canvas: &mut dyn Canvas) {
    let step = course.step();
    canvas.fill([0, 0, WIDTH, HEIGHT], 0);
    canvas.fill([0, 0, WIDTH, 11], BLUE);
    canvas.text(4, 2, &say("visual-step", &[&step.number, &course.steps.len()]), WHITE);
    let said: String = course.steps[..=course.at].iter().map(|step| &*step.chosen).collect();
    let start = said.char_indices().rev().nth(38).map_or(0, |(at, _)| at);
    canvas.text(4, 15, &said[start..], GREEN);
    for (top, (piece, share)) in (28..).step_by(10).zip(&step.candidates) {
        let colour = if *piece == step.chosen { YELLOW } else { CYAN };
        canvas.text(4, top, &percent(*share), GREY);
        canvas.fill([56, top, 100, LETTER], BLUE);
        canvas.fill([56, top, (share.0 * 100 / 4096) as u16, LETTER], colour);
        canvas.text(162, top, piece.trim_start(), colour);
    }
    canvas.text(4, 81, &say("visual-layer", &[&(course.layer + 1), &step.layers]), WHITE);
    draw_attention(step, course.layer, canvas);
    canvas.fill([0, HEIGHT - 11, WIDTH, 11], BLUE);
    canvas.text(4, HEIGHT - 9, &say("visual-keys", &[]), WHITE);
}

/// A row for each head, and a column for each token.
fn draw_attention(step: &Step, layer: usize, canvas: &mut dyn Canvas) {
    let [left, top, width, height] = MAP;
    let (across, down) =
        (width / step.seen.len().max(1) as u16, (height / step.heads as u16).clamp(1, 28));
    for (head, y) in (0..step.heads).zip((top..=top + height - down).step_by(down.into())) {
        for (x, &share) in (left..).step_by(across.into()).zip(step.shares(layer, head)) {
            // The root keeps small shares in sight.
            let colour = canvas.heat((u16::from(share) * 255).isqrt() as u8);
            canvas.fill([x, y, (across - 1).max(1), (down - 1).max(1)], colour);
        }
        if down >= LETTER {
            canvas.text(2, y + (down - LETTER) / 2, &format!("{:2}", head + 1), GREY);
        }
    }
    for (x, name) in (left..).step_by(across.into()).zip(&step.seen).filter(|_| across >= LETTER) {
        let letters = name.trim_start_matches([' ', '<']);
        let end = letters
            .char_indices()
            .nth(((across - 1) / LETTER).max(1).into())
            .map_or(letters.len(), |(at, _)| at);
        canvas.text(x, top + height + 2, &letters[..end], GREY);
    }
}

#[cfg(test)]
mod tests {
    use alloc::{string::String, vec::Vec};

    use dossier_engine::{Config, Model, Sampling, synthetic};

    use super::*;

    struct Record(Vec<Key>, Vec<String>);

    impl Canvas for Record {
        fn fill(&mut self, [left, top, width, height]: [u16; 4], _: u8) {
            assert!(left + width <= WIDTH && top + height <= HEIGHT);
        }

        fn text(&mut self, _: u16, top: u16, text: &str, _: u8) {
            assert!(top + LETTER <= HEIGHT);
            self.1.push(text.into());
        }

        fn heat(&self, level: u8) -> u8 {
            level
        }

        fn key(&mut self) -> Key {
            self.0.remove(0)
        }
    }

    #[test]
    fn any_shape_stays_on_the_screen_and_keys_move_through_it() {
        for (heads, prompt) in [(1, "a".into()), (96, "long ".repeat(30))] {
            let config =
                Config { vocabulary: 258, context: 200, width: 96, heads, layers: 2, hidden: 8 };
            let (mut model, mut steps) =
                (Model::open(&synthetic::folder(config, 1)).unwrap(), Vec::new());
            let keep = &mut |step| {
                steps.push(step);
                true
            };
            crate::trace::run(&mut model, &prompt, Sampling::GREEDY, 2, keep).unwrap();
            let mut canvas = Record([Key::Down, Key::Enter, Key::Enter].into(), Vec::new());
            show(Course::new(steps).unwrap(), &mut canvas);
            let texts = canvas.1.join("|");
            assert!(texts.contains("Step 2 of 2") && texts.contains("layer 2 of 2"), "{texts}");
        }
    }
}
