//! One trial: a loop, the IO thread, a peer and a poster, shut down in the renderer's order.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fs, io, thread};

use tempfile::TempDir;

use super::Fault;
use super::audit::{Evidence, Trial};
use super::scenario::{Quitter, Scenario};
use super::stage::Stage;
use crate::event_loop::{EventLoop, LoopThread, Report, Shutdown};
use crate::ipc::{IoThread, Placement};
use crate::lab::contender::Contender;

const STACK: usize = 256 << 10;
/// The conductor quits after this long without a cue, which a broken queue may have lost.
const CUE_PATIENCE: Duration = Duration::from_secs(1);

/// What the trials of one row share.
#[derive(Clone)]
pub(super) struct Setting {
    pub queue: Contender,
    pub shutdown: Shutdown,
    pub fault: Fault,
    pub peers: Placement,
}

/// Calls `await_` before each wait, so that the watchdog can say which one hung. A sound peer gets
/// all of the watchdog's `patience`.
pub(super) fn run(
    setting: &Setting,
    seed: u64,
    patience: Duration,
    await_: impl Fn(&'static str),
) -> io::Result<Trial> {
    let scenario = Scenario::draw(setting.fault, seed);
    let (cue, cues) = crossbeam_channel::unbounded();
    let (stage, main) = start_loop(setting, scenario, cue)?;

    let folder = (setting.peers != Placement::Thread).then(TempDir::new).transpose()?;
    let io = IoThread::start(&stage.main)?.with_temp_folder(folder.as_ref().map(TempDir::path));
    let (gate, opening) = crossbeam_channel::bounded(0);
    let link = io.connect(scenario.talker, &setting.peers, stage.clone().router(gate))?;
    stage.link.get_or_init(|| link);
    let poster = thread::Builder::new().name("poster".into()).stack_size(STACK).spawn({
        let stage = stage.clone();
        move || {
            let _ = opening.recv();
            stage.play_poster();
        }
    })?;

    let _ = cues.recv_timeout(CUE_PATIENCE);
    await_("the quit to return");
    if scenario.quitter == Quitter::Conductor {
        thread::sleep(scenario.pause);
    }
    if matches!(setting.fault, Fault::DoubleQuit | Fault::Panic) || !stage.main.is_quitting() {
        stage.quit();
    }

    await_("the main thread");
    let report =
        main.join().flatten().ok_or_else(|| io::Error::other("the main thread panicked"))?;
    let main_joined = stage.main.now();
    await_("the peer and the IO thread");
    let is_deaf = setting.fault == Fault::DeafPeer;
    let link = io.shut_down(if is_deaf { setting.shutdown.grace } else { patience }).remove(0);
    let io_joined = stage.main.now();
    await_("the poster");
    poster.join().map_err(|_| io::Error::other("the poster panicked"))?;

    let all_joined = stage.main.now();
    let evidence = Evidence { stage: &stage, report, link, main_joined, io_joined, all_joined };
    let mut trial = evidence.audit(setting.shutdown);
    trial.note_leak(Arc::strong_count(&stage) - 1, "task");
    if let Some(folder) = folder {
        trial.note_leak(fs::read_dir(&folder)?.count(), "temporary file");
    }
    Ok(trial)
}

type Main = LoopThread<Option<Report>>;

fn start_loop(
    setting: &Setting,
    scenario: Scenario,
    cue: crossbeam_channel::Sender<()>,
) -> io::Result<(Arc<Stage>, Main)> {
    let queue = (setting.queue.build)(scenario.capacity.and_then(NonZeroUsize::new));
    // The stage needs the loop's handle, so the thread starts first and waits for it.
    let (ready, is_ready) = crossbeam_channel::bounded::<Arc<Stage>>(1);
    let builder = EventLoop::builder().queue(queue).shutdown(setting.shutdown);
    let main = builder.spawn(STACK, move |event_loop| {
        let stage = is_ready.recv().ok()?;
        let report = event_loop.run_with(&mut &*stage);
        let _ = stage.cue.send(());
        Some(report)
    })?;
    let stage = Arc::new(Stage {
        scenario,
        main: main.handle().clone(),
        link: OnceLock::new(),
        cue,
        counters: Default::default(),
        moments: Default::default(),
    });
    let _ = ready.send(stage.clone());
    Ok((stage, main))
}
