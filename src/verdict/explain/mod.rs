//! Why each article counted for a tracker, or did not.
