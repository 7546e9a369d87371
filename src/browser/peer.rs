//! The browser of a lone renderer, as its peer: navigation, input, vsync, close, `localStorage` and locks.

use std::fmt;
use std::io::{self, Write};
use std::mem;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Action, Locks, Step, Storage, next_refresh};
use crate::event_loop::Time;
use crate::ipc::{Peer, PeerLink};
use crate::platform::Blocking;
use crate::protocol::locks::LockNews;
use crate::protocol::{Call, FromBrowser, Input, Navigation, Receipt, ToBrowser};

/// What the renderer sends.
#[derive(Serialize, Deserialize)]
pub(crate) enum In {
    Page(ToBrowser),
    ReadBlob(Call),
    /// A line of live input.
    Perform(Step),
    /// No more live input will come.
    EndInput,
    /// The page has loaded the storage file as a resource.
    Used,
    /// Saves the storage, and asks for [`Out::Flushed`].
    Flush,
}

/// What the peer sends.
#[derive(Serialize, Deserialize)]
pub(crate) enum Out {
    Page(FromBrowser),
    BlobRead(Call),
    Lock(Call, LockNews),
    /// The time of a `ws` action has come. It holds the text of a live one: the network peer knows the others.
    WsDue(Option<String>),
    KillNetwork,
    /// A live action that takes more than one renderer.
    NeedsTabs,
    /// The page need not stay open for more input.
    InputEnded,
    Close,
    Receipt(Receipt),
    /// Why the storage is not being saved, or `None` once it is again.
    Unsaved(Option<String>),
    /// Everything before the `Flush` has been handled.
    Flushed,
}

// A trace names a message by the first word of its `Debug` output, so `Page` must give way to what it holds.
impl fmt::Debug for In {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Page(message) => return message.fmt(f),
            Self::ReadBlob(_) => "ReadBlob",
            Self::Perform(_) => "Perform",
            Self::EndInput => "EndInput",
            Self::Used => "Used",
            Self::Flush => "Flush",
        })
    }
}

impl fmt::Debug for Out {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Page(FromBrowser::Input(input)) => return input.fmt(f),
            Self::Page(message) => return message.fmt(f),
            Self::BlobRead(_) => "BlobRead",
            Self::Lock(..) => "Lock",
            Self::WsDue(_) => "WsDue",
            Self::KillNetwork => "KillNetwork",
            Self::NeedsTabs => "NeedsTabs",
            Self::InputEnded => "InputEnded",
            Self::Close => "Close",
            Self::Receipt(_) => "Receipt",
            Self::Unsaved(_) => "Unsaved",
            Self::Flushed => "Flushed",
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Browser {
    navigation: Option<Navigation>,
    storage: Storage,
    #[serde(skip)]
    locks: Locks,
    gives_receipts: bool,
    input: Schedule,
}

/// Turns steps into timed messages, once the page has loaded.
#[derive(Serialize, Deserialize)]
struct Schedule {
    /// What waits for the load, with the steps' times counted from it.
    waiting: Vec<(Duration, Out)>,
    loaded: Option<Time>,
    /// The latest time so far. A live line never overtakes an earlier one.
    latest: Duration,
}

impl Browser {
    pub fn new(
        navigation: Navigation,
        storage: Storage,
        steps: &[Step],
        is_live: bool,
        gives_receipts: bool,
    ) -> Self {
        let mut input = Schedule { waiting: Vec::new(), loaded: None, latest: Duration::ZERO };
        steps.iter().for_each(|step| input.add(step.clone(), false));
        if !is_live && !steps.is_empty() {
            input.push(Out::InputEnded);
        }
        Self {
            navigation: Some(navigation),
            storage,
            locks: Locks::default(),
            gives_receipts,
            input,
        }
    }

    fn on_page_message(&mut self, message: ToBrowser, link: &mut PeerLink<Out>) {
        match message {
            ToBrowser::Loaded => self.input.loaded = self.input.loaded.or(Some(link.now())),
            ToBrowser::NeedFrame => {
                let refresh = next_refresh(link.now());
                link.send_at(
                    refresh,
                    Out::Page(FromBrowser::Vsync { frame_time: refresh - Time::ZERO }),
                );
            }
            ToBrowser::Storage(area, change) => {
                if self.gives_receipts {
                    let _ = link.send(Out::Receipt(Receipt::of_write(&area, &change)));
                }
                self.storage.apply(area, change);
            }
            ToBrowser::Locks(call, message) => {
                for (call, news) in self.locks.receive(call, message) {
                    let _ = link.send(Out::Lock(call, news));
                }
            }
        }
    }
}

/// A send fails only once the renderer has stopped listening, and then the peer is about to be stopped.
impl Peer for Browser {
    const NAME: &'static str = "browser";
    type In = In;
    type Out = Out;

    fn start(&mut self, link: &mut PeerLink<Out>) {
        let listener = || {
            let sender = link.sender().clone();
            move |failure: Option<String>| {
                // The renderer has died, or was dropped.
                if let (Err(_), Some(why)) = (sender.send(Out::Unsaved(failure.clone())), failure) {
                    let _ = writeln!(Blocking(io::stderr()), "renderloop: {why}");
                }
            }
        };
        if let Err(error) = self.storage.start(listener) {
            let _ = link.send(Out::Unsaved(Some(format!("cannot save the storage: {error}"))));
        }
        if let Some(navigation) = self.navigation.take() {
            let _ = link.send(Out::Page(FromBrowser::Navigate(navigation)));
        }
    }

    fn receive(&mut self, message: In, link: &mut PeerLink<Out>) {
        match message {
            In::Page(message) => self.on_page_message(message, link),
            In::ReadBlob(call) => drop(link.send(Out::BlobRead(call))),
            In::Perform(step) => self.input.add(step, true),
            In::EndInput => self.input.push(Out::InputEnded),
            In::Used => self.storage.note_use(),
            In::Flush => {
                self.storage.flush();
                let _ = link.send(Out::Flushed);
            }
        }
        self.input.release(link);
    }

    /// There are changes left only if the renderer died, or was dropped.
    fn stop(&mut self) {
        self.storage.flush();
    }
}

impl Schedule {
    fn add(&mut self, Step { at, action }: Step, is_live: bool) {
        self.latest = self.latest.max(at);
        let input = |input| Out::Page(FromBrowser::Input(input));
        match action {
            Action::Input(action) => self.push(input(action)),
            Action::Type(text) => {
                text.chars().for_each(|key| self.push(input(Input::Key(key.into()))))
            }
            Action::Go(to) => self.push(Out::Page(FromBrowser::Go(to))),
            Action::Hide => self.push(Out::Page(FromBrowser::Visibility { hidden: true })),
            Action::Show => self.push(Out::Page(FromBrowser::Visibility { hidden: false })),
            Action::Ws(text) => self.push(Out::WsDue(is_live.then_some(text))),
            Action::KillNetwork => self.push(Out::KillNetwork),
            Action::Open(_) | Action::Tab(_) | Action::KillRenderer | Action::KillBrowser => {
                self.push(Out::NeedsTabs)
            }
            Action::Close => self.push(Out::Close),
        }
    }

    fn push(&mut self, message: Out) {
        self.waiting.push((self.latest, message));
    }

    fn release(&mut self, link: &mut PeerLink<Out>) {
        if let Some(loaded) = self.loaded {
            mem::take(&mut self.waiting)
                .into_iter()
                .for_each(|(at, message)| link.send_at(loaded + at, message));
        }
    }
}
