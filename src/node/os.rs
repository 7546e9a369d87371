//! `native:os`: the system's numbers, and facts about the machine, of which a sealed script learns none.

use std::io;

use rquickjs::convert::List;
use rquickjs::{Ctx, Exception, IntoJs, Result};

use super::Node;
use crate::platform::machine::{self, Account, Names, Processor};
use crate::platform::{self, InterfaceAddress, errno, signals};
use crate::run::Access;
use crate::script::Exports;

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    for (name, table) in [("errno", errno::NAMED), ("signals", signals::NAMED)] {
        exports.value(name, table.iter().copied().map(List).collect::<Vec<_>>())?;
    }
    fact(exports, "names", || {
        let Names { system, host, release, version } = machine::names()?;
        Ok(List((system, host, release, version)))
    })?;
    fact(exports, "account", || {
        let [.., user, _] = platform::identity();
        let describe = |Account { name, group, home, shell }| List((group, name, home, shell));
        Ok(machine::account(user).map(describe))
    })?;
    fact(exports, "processors", || {
        let describe = |it: Processor| List((it.model, it.megahertz, it.times.to_vec()));
        Ok(machine::processors()?.into_iter().map(describe).collect::<Vec<_>>())
    })?;
    fact(exports, "networkAddresses", || {
        platform::interface_addresses()?
            .into_iter()
            .map(describe_address)
            .collect::<io::Result<Vec<_>>>()
    })?;
    fact(exports, "usableProcessors", machine::usable_processors)?;
    fact(exports, "totalBytes", machine::total_bytes)?;
    fact(exports, "availableBytes", machine::available_bytes)?;
    fact(exports, "loadAverages", machine::load_averages)?;
    fact(exports, "uptime", machine::uptime_seconds)
}

fn fact<'js, T: IntoJs<'js> + 'js>(
    exports: &Exports<'js>,
    name: &str,
    find: fn() -> io::Result<T>,
) -> Result<()> {
    exports.function(name, move |ctx: Ctx<'js>| {
        if Node::of(&ctx).settings.access == Access::Sealed {
            return Err(Exception::throw_message(&ctx, "a sealed script cannot see the machine"));
        }
        find().map_err(|error| Exception::throw_message(&ctx, &error.to_string()))
    })
}

fn describe_address<'js>(it: InterfaceAddress) -> io::Result<impl IntoJs<'js> + 'js> {
    let mac = if it.is_loopback { String::new() } else { machine::hardware_address(&it.name)? };
    Ok(List((
        it.name,
        it.index,
        it.address.to_string(),
        it.netmask.to_string(),
        mac,
        it.is_loopback,
    )))
}
