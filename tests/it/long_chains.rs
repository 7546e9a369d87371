//! Chains that a script can make as long as it likes, and that must not overflow the native stack.

use crate::support::{browser, node};

#[test]
fn closing_a_port_closes_every_port_that_its_unread_messages_lead_to() {
    let code = "
        const first = new MessageChannel();
        let last = first.port2;
        for (let i = 0; i < 50_000; i++) {
          const { port1, port2 } = new MessageChannel();
          port1.postMessage(0, [last]);
          last = port2;
        }
        first.port1.on('message', () => {}).on('close', () => console.log('the far end has closed'));
        last.close();";
    node(code).succeeds().prints(&["the far end has closed"]);
}

#[test]
fn a_long_chain_of_iterators_is_a_range_error() {
    let code = "
        let chain = [1].values();
        for (let i = 0; i < 400_000; i++) chain = chain.drop(0);
        try { chain.next(); } catch (error) { console.log(error.name); }";
    browser(code).succeeds().prints(&["RangeError"]);
}
