//! The windows that open over the conversation.

use alloc::{boxed::Box, string::String};

use ratatui::layout::Rect;

use super::{
    Action, WORDS,
    inspector::Inspector,
    page::Page,
    paint::{Look, Painter, after, centred, hot_key, inside, row},
    picker::Picker,
};
use crate::{
    Key,
    assistant::Assistant,
    wording::{help_rows, say},
};

pub(super) enum Window {
    Picker(Box<Picker>),
    Inspector(Inspector),
    Help(Page),
    /// What is at stake, the line that Yes sends, and whether Yes has the focus.
    Confirm(String, String, bool),
}

impl Window {
    pub(super) fn help() -> Self {
        let mut page = Page::default();
        page.add_body(&WORDS.say("help-text", &[]));
        page.add_body(&say("help", &[&help_rows("command-")]));
        Self::Help(page)
    }

    pub(super) fn press(&mut self, key: Key, assistant: &mut Assistant) -> Action {
        match (self, key) {
            (Self::Picker(picker), _) => return picker.press(key, assistant),
            (Self::Inspector(inspector), _) => return inspector.press(key),
            (_, Key::Escape | Key::Cancel) | (Self::Help(_), Key::Enter) => return Action::Close,
            (Self::Help(page), Key::Up | Key::Down) => {
                page.scroll(if key == Key::Up { -1 } else { 1 })
            }
            (Self::Help(page), Key::PageUp | Key::PageDown) => {
                page.turn(if key == Key::PageUp { -1 } else { 1 })
            }
            (Self::Confirm(.., is_yes), Key::Tab | Key::BackTab | Key::Left | Key::Right) => {
                *is_yes = !*is_yes
            }
            (Self::Confirm(.., is_yes), Key::Enter) => {
                return Action::Button(usize::from(!*is_yes));
            }
            (Self::Confirm(..), Key::Char(c) | Key::Alt(c)) => {
                let button = WORDS
                    .phrases("yes-or-no")
                    .position(|label| hot_key(label) == Some(c.to_ascii_lowercase()));
                return button.map_or(Action::Nothing, Action::Button);
            }
            _ => {}
        }
        Action::Nothing
    }

    /// Does what belongs to the window itself, and gives what follows from it.
    pub(super) fn act(&mut self, action: Action) -> Action {
        match (self, action) {
            (Self::Picker(picker), Action::Row(row)) => return picker.click(row),
            (Self::Picker(picker), Action::Button(button)) => return picker.push(button),
            (Self::Picker(picker), Action::Follow(topic)) => picker.follow(topic),
            (Self::Picker(picker), Action::Turn(pages)) => picker.turn_preview(pages),
            (Self::Inspector(Inspector { course: Ok(course), .. }), Action::Row(step)) => {
                course.at = step
            }
            (Self::Help(page), Action::Turn(pages)) => page.turn(pages),
            (Self::Confirm(_, line, _), Action::Button(0)) => return Action::Send(line.clone()),
            (Self::Confirm(..), Action::Button(_)) => return Action::Close,
            _ => {}
        }
        Action::Nothing
    }

    pub(super) fn draw(&mut self, painter: &mut Painter, desk: Rect) {
        painter.cursor = None;
        match self {
            Self::Picker(picker) => picker.draw(painter, desk),
            Self::Inspector(inspector) => inspector.draw(painter, desk),
            Self::Help(page) => {
                let area = centred(inside(desk, 1, 0), 84, desk.height - 2);
                let body = painter.dialog(area, &WORDS.say("help", &[]));
                painter.fill(body, " ", Look::Text);
                page.draw(painter, inside(body, 1, 0), Rect { x: body.right(), width: 1, ..body });
            }
            Self::Confirm(text, _, is_yes) => {
                let body =
                    inside(painter.dialog(centred(desk, 60, 7), &WORDS.say("confirm", &[])), 1, 1);
                painter.text(body, text, Look::Bar);
                let mut rest = row(body, 2);
                for (button, label) in WORDS.phrases("yes-or-no").enumerate() {
                    let looks = if *is_yes == (button == 0) {
                        [Look::Title, Look::Code]
                    } else {
                        [Look::Button, Look::ButtonKey]
                    };
                    rest = after(
                        painter.label(
                            rest,
                            &["< ", label, " >"].concat(),
                            looks,
                            Action::Button(button),
                        ),
                        2,
                    );
                }
            }
        }
    }
}
