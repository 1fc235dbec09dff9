//! Drives the built binary on real git repositories and loopback servers. One test binary keeps linking quick.
#![allow(clippy::unwrap_used)]

mod action;
mod architecture;
mod beats;
mod changes;
mod chat;
mod compatibility;
mod delivery;
mod evidence;
mod hardening;
mod init;
mod jobs;
mod judge;
mod manual;
mod overview;
mod people;
mod report;
mod secrets;
mod settings;
mod support;
mod testimonials;
mod verdict;
mod voice;
mod workflows;
