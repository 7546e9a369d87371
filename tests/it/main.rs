//! The integration tests: one binary, with a module for each topic.

#[cfg(feature = "cli")]
mod browser;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod children;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod compare;
#[cfg(feature = "cli")]
mod conformance;
#[cfg(feature = "cli")]
mod console;
#[cfg(feature = "cli")]
mod demo;
#[cfg(feature = "cli")]
mod dom;
#[cfg(feature = "cli")]
mod explore;
#[cfg(feature = "cli")]
mod network;
#[cfg(feature = "cli")]
mod node_host;
#[cfg(feature = "cli")]
mod node_io;
#[cfg(feature = "cli")]
mod page;
#[cfg(feature = "js")]
mod renderer;
#[cfg(feature = "cli")]
mod sandbox;
#[cfg(feature = "cli")]
mod serve;
#[cfg(feature = "cli")]
mod shutdown_sweep;
#[cfg(feature = "cli")]
mod shutdown_trials;
#[cfg(feature = "cli")]
mod stopping;
#[cfg(feature = "cli")]
mod stress;
#[cfg(feature = "cli")]
mod support;
mod watching;
