//! A function's blocks as trees. A root is a block with parameters or with several ways in; every other
//! block hangs from the one that leads to it.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::cpu::fast::code::{Block, Function};
use crate::cpu::fast::plan::postorder;

pub struct Shape {
    /// The roots in reverse postorder, so that only loops lead backwards.
    pub roots: Vec<Block>,
    /// For each block that can be reached, the number of its tree's root.
    pub tree: SecondaryMap<Block, Option<u32>>,
    /// How many blocks hang from each, itself included. A root counts 0 to those that jump to it.
    pub size: SecondaryMap<Block, u32>,
    /// For each root, whether its own tree jumps to it.
    pub repeats: Vec<bool>,
    /// The roots that later trees jump to, in order.
    pub revisited: Vec<u32>,
}

impl Shape {
    pub fn new(function: &Function) -> Self {
        let targets = |block| function.exits(block).iter().copied();
        let successors = |block| targets(Block::new(block)).map(Block::index).collect();
        let first = std::iter::once(function.order[0].index());
        let postorder = postorder(function.blocks.len(), first, successors);
        let postorder: Vec<_> = postorder.into_iter().map(Block::new).collect();
        let mut ways_in = SecondaryMap::<Block, u32>::new();
        for target in postorder.iter().copied().flat_map(targets) {
            ways_in[target] += 1;
        }
        let is_root = |block| ways_in[block] != 1 || function.parameters(block).next().is_some();
        let (mut roots, mut tree, mut size) =
            (Vec::new(), SecondaryMap::new(), SecondaryMap::new());
        for &block in postorder.iter().filter(|&&block| !is_root(block)) {
            size[block] = 1 + targets(block).map(|target| size[target]).sum::<u32>();
        }
        for &block in postorder.iter().rev() {
            if is_root(block) {
                tree[block] = Some(roots.len() as u32);
                roots.push(block);
            }
            for child in targets(block).filter(|&target| !is_root(target)) {
                tree[child] = tree[block];
            }
        }
        let (mut repeats, mut revisited) = (vec![false; roots.len()], Vec::new());
        for &block in &postorder {
            for to in targets(block)
                .filter(|&target| is_root(target))
                .filter_map(|root| tree[root])
            {
                repeats[to as usize] |= Some(to) == tree[block];
                revisited.extend((Some(to) < tree[block]).then_some(to));
            }
        }
        revisited.sort_unstable();
        revisited.dedup();
        Self {
            roots,
            tree,
            size,
            repeats,
            revisited,
        }
    }

    /// The block's number among the roots, if it is one.
    pub fn root_number(&self, block: Block) -> Option<u32> {
        self.tree[block].filter(|_| self.size[block] == 0)
    }
}
