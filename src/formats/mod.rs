//! How text is read and written. Nothing here touches a file, a clock or a socket.

pub mod ascii;
pub mod date;
pub mod language;
pub mod limits;
pub mod lists;
pub mod markdown;
pub mod name;
pub mod path;
pub mod secret;
pub mod text;
pub mod yaml;
