//! The machine's network addresses.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::net::IpAddr;
use std::{io, iter, ptr};

/// One address of an interface that is up.
pub(crate) struct InterfaceAddress {
    pub name: String,
    pub index: u32,
    pub address: IpAddr,
    pub netmask: IpAddr,
    pub is_loopback: bool,
}

pub(crate) fn interface_addresses() -> io::Result<Vec<InterfaceAddress>> {
    let mut first = ptr::null_mut();
    // SAFETY: the list, with all that its entries point to, is valid from `getifaddrs` until `freeifaddrs`.
    unsafe {
        if libc::getifaddrs(&mut first) != 0 {
            return Err(io::Error::last_os_error());
        }
        let describe = |entry: &libc::ifaddrs| {
            let has = |flag: libc::c_int| entry.ifa_flags & flag.cast_unsigned() != 0;
            (has(libc::IFF_UP) && has(libc::IFF_RUNNING)).then_some(InterfaceAddress {
                name: CStr::from_ptr(entry.ifa_name).to_string_lossy().into_owned(),
                index: libc::if_nametoindex(entry.ifa_name),
                address: ip_at(entry.ifa_addr)?,
                netmask: ip_at(entry.ifa_netmask)?,
                is_loopback: has(libc::IFF_LOOPBACK),
            })
        };
        let entries = iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref());
        let addresses = entries.filter_map(describe).collect();
        libc::freeifaddrs(first);
        Ok(addresses)
    }
}

/// # Safety
/// `address` is null, or a whole address of the family that it names.
unsafe fn ip_at(address: *const libc::sockaddr) -> Option<IpAddr> {
    // SAFETY: the family tells the true type.
    unsafe {
        match address.as_ref()?.sa_family.into() {
            libc::AF_INET => {
                Some((*address.cast::<libc::sockaddr_in>()).sin_addr.s_addr.to_ne_bytes().into())
            }
            libc::AF_INET6 => {
                Some((*address.cast::<libc::sockaddr_in6>()).sin6_addr.s6_addr.into())
            }
            _ => None,
        }
    }
}
