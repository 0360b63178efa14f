//! A window that steps through the model's choices: its candidates, and what each head attends to.

use alloc::{format, string::String, vec::Vec};

use ratatui::layout::Rect;

use super::{
    Action, WORDS,
    paint::{Look, Painter, after, centred, inside, row, width},
};
use crate::{
    Key,
    trace::{Course, percent},
};

const LONGEST_TEXT: usize = 200;
const BAR: u16 = 24;
/// The least share, of 255, that each shade stands for.
const SHADES: [(u8, &str, Look); 6] = [
    (0, "\u{b7}", Look::Aside),
    (4, "\u{2591}", Look::Aside),
    (12, "\u{2592}", Look::Link),
    (32, "\u{2593}", Look::Link),
    (72, "\u{2588}", Look::Question),
    (140, "\u{2588}", Look::Code),
];

pub(super) struct Inspector {
    pub(super) text: String,
    /// The steps, or why there are none.
    pub(super) course: Result<Course, String>,
}

impl Inspector {
    pub(super) fn press(&mut self, key: Key) -> Action {
        if matches!(key, Key::Char(_)) && WORDS.has("inspector-sample", &self.text) {
            self.text.clear();
        }
        match key {
            Key::Escape | Key::Cancel => return Action::Close,
            Key::Enter => return Action::Open(["inspector ", &self.text].concat()),
            Key::Backspace => _ = self.text.pop(),
            Key::Char(c) if !c.is_control() && self.text.len() < LONGEST_TEXT => self.text.push(c),
            _ => self.course.iter_mut().for_each(|course| course.press(key)),
        }
        Action::Nothing
    }

    pub(super) fn draw(&self, painter: &mut Painter, desk: Rect) {
        let area = centred(inside(desk, 1, 0), 110, (desk.height - 2).min(32));
        let body = inside(painter.dialog(area, &WORDS.say("inspector", &[])), 1, 0);
        painter.field(row(body, 0), &WORDS.say("inspector-prompt", &[]), &self.text, true);
        painter.text(row(body, body.height - 1), &WORDS.say("inspector-keys", &[]), Look::Bar);
        let pane = Rect { y: body.y + 2, height: body.height - 3, ..body };
        painter.fill(pane, " ", Look::Text);
        match &self.course {
            Ok(course) => draw_course(painter, inside(pane, 1, 0), course),
            Err(reason) => _ = painter.text(inside(pane, 1, 0), reason, Look::Warning),
        }
    }
}

fn draw_course(painter: &mut Painter, area: Rect, course: &Course) {
    let (step, line) = (course.step(), |offset| row(area, offset));
    let heading = WORDS.say("inspector-step", &[&step.number, &course.steps.len()]);
    let mut rest = after(painter.text(line(0), &heading, Look::Title), 2);
    // The choices so far, of which the oldest go where there is no room.
    let lengths: Vec<u16> = course.steps.iter().map(|step| width(&step.chosen)).collect();
    let first =
        (0..=course.at).find(|&from| lengths[from..=course.at].iter().sum::<u16>() <= rest.width);
    for (at, other) in course.steps.iter().enumerate().skip(first.unwrap_or(course.at)) {
        let look = [Look::Link, Look::Focus, Look::Aside]
            [usize::from(at >= course.at) + usize::from(at > course.at)];
        rest = painter.link(rest, &other.chosen, look, Action::Row(at));
    }

    painter.text(line(2), &WORDS.say("inspector-candidates", &[]), Look::Title);
    for (offset, (piece, share)) in (3..).zip(&step.candidates) {
        let look = if *piece == step.chosen { Look::Code } else { Look::Link };
        let bar = Rect {
            width: BAR.min(area.width / 3),
            ..after(painter.text(line(offset), &percent(*share), Look::Text), 1)
        };
        painter.fill(bar, "\u{b7}", Look::Aside);
        painter.fill(
            Rect { width: ((share.0 * i32::from(bar.width) + 2048) / 4096) as u16, ..bar },
            "\u{25a0}",
            look,
        );
        painter.text(after(line(offset), bar.right() + 1 - area.x), piece.trim_start(), look);
    }

    painter.text(
        line(9),
        &WORDS.say("inspector-attention", &[&(course.layer + 1), &step.layers]),
        Look::Title,
    );
    let (room, count) = (area.width.saturating_sub(22), step.seen.len() as u16);
    let (cell, shown) = ((room / count.max(1)).clamp(1, 7), usize::from(room.min(count)));
    let heads = usize::from(area.height.saturating_sub(12)).max(1).min(step.heads);
    let first_head = course.head.min(step.heads - heads);
    for (offset, head) in (10..).zip(first_head..first_head + heads) {
        let (shares, mut rest) = (
            step.shares(course.layer, head),
            painter.text(line(offset), &format!("{:2} ", head + 1), Look::Text),
        );
        for share in &shares[shares.len().saturating_sub(shown)..] {
            let (_, symbol, look) =
                SHADES[SHADES.partition_point(|(least, ..)| least <= share) - 1];
            painter.fill(Rect { width: cell, ..rest }, symbol, look);
            rest = after(rest, cell);
        }
        painter.text(after(rest, 1), step.strongest(course.layer, head).trim_start(), Look::Link);
    }
    // Each token's first letters stand under its column, in turn bright and dim.
    let mut rest = after(line(10 + heads as u16), 3);
    for (at, name) in step.seen[step.seen.len() - shown..].iter().enumerate() {
        let letters = name.rsplit('/').next().unwrap_or(name).trim_matches([' ', '<', '>']);
        painter.text(
            Rect { width: cell - u16::from(cell > 2), ..rest },
            letters,
            if at % 2 == 0 { Look::Text } else { Look::Aside },
        );
        rest = after(rest, cell);
    }
}
