//! Tests of chat.
