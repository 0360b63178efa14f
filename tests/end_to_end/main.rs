//! Runs both programs as their users do.

mod bad_input;
mod command_line;
mod content;
mod conversation;
mod disks;
mod dos;
mod durability;
mod examples;
mod failing_disk;
mod gpt2_basic;
mod machines;
mod manual;
mod models;
mod personal;
mod screen;
mod stored_formats;
mod support;
mod talk;
mod terminal;
mod tools;
