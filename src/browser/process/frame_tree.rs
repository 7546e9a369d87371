//! Every tab's frames, who owns each, and which renderers keep a copy.

use std::collections::{BTreeMap, BTreeSet};

use crate::protocol::sites::{FrameId, FrameInfo, History, RendererId};

#[derive(Default)]
pub(super) struct FrameTree {
    frames: BTreeMap<FrameId, Frame>,
    /// The top frames, oldest first.
    tabs: Vec<FrameId>,
    groups: BTreeMap<FrameId, Group>,
    owned: BTreeMap<RendererId, BTreeSet<FrameId>>,
}

pub(super) struct Frame {
    pub info: FrameInfo,
    /// Absent while it is crashed.
    pub owner: Option<RendererId>,
    children: Vec<FrameId>,
    history: History,
    /// How often it has been handed to another renderer.
    moves: u32,
}

#[derive(Default)]
struct Group {
    tabs: Vec<FrameId>,
    frames: usize,
    renderers: BTreeSet<RendererId>,
}

impl FrameTree {
    pub fn tabs(&self) -> &[FrameId] {
        &self.tabs
    }

    pub fn info(&self, frame: FrameId) -> Option<&FrameInfo> {
        self.frames.get(&frame).map(|it| &it.info)
    }

    pub fn info_mut(&mut self, frame: FrameId) -> Option<&mut FrameInfo> {
        self.frames.get_mut(&frame).map(|it| &mut it.info)
    }

    pub fn owner_of(&self, frame: FrameId) -> Option<RendererId> {
        self.frames.get(&frame)?.owner
    }

    pub fn children_of(&self, frame: FrameId) -> Vec<FrameId> {
        self.frames.get(&frame).map(|it| it.children.clone()).unwrap_or_default()
    }

    pub fn history_of(&self, frame: FrameId) -> Option<&History> {
        self.frames.get(&frame).map(|it| &it.history)
    }

    pub fn history_mut(&mut self, frame: FrameId) -> Option<&mut History> {
        self.frames.get_mut(&frame).map(|it| &mut it.history)
    }

    pub fn frames_in(&self, group: FrameId) -> usize {
        self.groups.get(&group).map_or(0, |group| group.frames)
    }

    /// Counts one more move to another renderer, and returns how many there have been.
    pub fn count_move(&mut self, frame: FrameId) -> u32 {
        self.frames.get_mut(&frame).map_or(0, |frame| {
            frame.moves += 1;
            frame.moves
        })
    }

    pub fn owned_by(&self, renderer: RendererId) -> impl Iterator<Item = &FrameInfo> {
        self.owned.get(&renderer).into_iter().flatten().filter_map(|&frame| self.info(frame))
    }

    /// Its maker, if that is a renderer, owns it and already knows its group.
    pub fn add(&mut self, info: FrameInfo, maker: Option<RendererId>) {
        let (id, group) = (info.id, self.groups.entry(info.group).or_default());
        group.renderers.extend(maker);
        group.frames += 1;
        match info.parent.and_then(|parent| self.frames.get_mut(&parent)) {
            Some(parent) => parent.children.push(id),
            None => [&mut self.tabs, &mut group.tabs].into_iter().for_each(|tabs| tabs.push(id)),
        }
        let (children, history, moves) = Default::default();
        self.frames.insert(id, Frame { info, owner: None, children, history, moves });
        self.set_owner(id, maker);
    }

    /// Returns the former owner.
    pub fn set_owner(&mut self, id: FrameId, owner: Option<RendererId>) -> Option<RendererId> {
        let frame = self.frames.get_mut(&id)?;
        let former = std::mem::replace(&mut frame.owner, owner);
        (frame.info.is_crashed, frame.info.state.hears_unload) = (owner.is_none(), false);
        former.and_then(|former| self.owned.get_mut(&former)).map(|own| own.remove(&id));
        owner.map(|owner| self.owned.entry(owner).or_default().insert(id));
        former
    }

    /// Returns the frame and those inside it, parents first.
    pub fn remove(&mut self, id: FrameId) -> Vec<Frame> {
        let subtree = self.subtrees(&[id]);
        let removed: Vec<_> = subtree.iter().filter_map(|id| self.frames.remove(id)).collect();
        for Frame { info, owner, .. } in &removed {
            owner.and_then(|owner| self.owned.get_mut(&owner)).map(|own| own.remove(&info.id));
        }
        let Some(Frame { info, .. }) = removed.first() else { return removed };
        self.groups.entry(info.group).and_modify(|group| group.frames -= removed.len());
        if let Some(parent) = info.parent.and_then(|parent| self.frames.get_mut(&parent)) {
            parent.children.retain(|child| *child != id);
        } else if let Some(group) = self.groups.get_mut(&info.group) {
            [&mut self.tabs, &mut group.tabs].into_iter().for_each(|it| it.retain(|it| *it != id));
            if group.tabs.is_empty() {
                self.groups.remove(&info.group);
            }
        }
        removed
    }

    pub fn renderers_that_know(&self, frame: FrameId) -> Vec<RendererId> {
        let group = self.info(frame).and_then(|info| self.groups.get(&info.group));
        group.map(|group| group.renderers.iter().copied().collect()).unwrap_or_default()
    }

    /// Has a renderer keep a copy of the frame's group. If it had none, returns what it must be told.
    pub fn introduce(&mut self, renderer: RendererId, frame: FrameId) -> Option<Vec<FrameInfo>> {
        let group = self.groups.get_mut(&self.frames.get(&frame)?.info.group)?;
        let tabs = group.renderers.insert(renderer).then(|| group.tabs.clone())?;
        Some(self.subtrees(&tabs).iter().filter_map(|&id| self.info(id).cloned()).collect())
    }

    /// Tells a renderer nothing more. Returns the frames that it owns.
    pub fn forget(&mut self, renderer: RendererId) -> BTreeSet<FrameId> {
        self.groups.values_mut().for_each(|group| _ = group.renderers.remove(&renderer));
        self.owned.remove(&renderer).unwrap_or_default()
    }

    /// Level by level, so that each frame follows its parent and its older siblings.
    fn subtrees(&self, roots: &[FrameId]) -> Vec<FrameId> {
        let (mut found, mut next) = (roots.to_vec(), 0);
        while let Some(id) = found.get(next) {
            found.extend(self.frames.get(id).iter().flat_map(|frame| &frame.children));
            next += 1;
        }
        found
    }
}
