//! The integration tests: one binary, with a module for each topic.

mod bad_input;
mod browser;
#[cfg(target_os = "linux")]
mod children;
mod cli;
mod compare;
mod conformance;
mod console;
mod demo;
mod dom;
mod encodings;
mod explore;
mod long_chains;
mod network;
mod node_buffers;
mod node_host;
mod node_io;
mod node_tools;
mod outputs;
mod page;
mod portability;
mod process;
mod renderer;
mod sandbox;
mod serve;
mod shared_memory;
mod shutdown_sweep;
mod shutdown_trials;
mod source_rules;
mod spelling;
mod standard_streams;
mod stopping;
mod storage;
mod stress;
mod support;
mod watching;
