//! Tests of beats.
