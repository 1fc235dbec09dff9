//! The `testimonials` module.
