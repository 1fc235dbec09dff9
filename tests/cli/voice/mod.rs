//! Tests of voice.
