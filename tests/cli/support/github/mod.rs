//! A git server and a stand-in for GitHub's API.
