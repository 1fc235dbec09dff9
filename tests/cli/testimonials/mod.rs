//! Tests of testimonials.
