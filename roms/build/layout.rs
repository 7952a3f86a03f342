//! Gives every piece its address: pinned ones theirs, floating ones a place in the gaps.

use std::cmp::Reverse;
use std::ops::Range;

use crate::pack::Packing;
use crate::source::Source;

pub struct Layout {
    space: Range<usize>,
    sizes: Vec<usize>,
    /// The origin of each pinned piece.
    pinned: Vec<Option<usize>>,
    gaps: Vec<Range<usize>>,
    packing: Packing,
    /// The optional pieces that there was no room for.
    pub dropped: Vec<usize>,
}

impl Layout {
    /// Lays the source out in `space`, given the size of each of its lines.
    pub fn new(source: &Source, line_sizes: &[usize], space: Range<usize>) -> Result<Self, String> {
        let size = |lines: Range<usize>| line_sizes[lines].iter().sum::<usize>();
        let sizes: Vec<_> = source
            .pieces
            .iter()
            .map(|piece| size(piece.lines.clone()))
            .collect();
        let pinned = pinned_origins(source, size)?;
        let mut expendable = drop_order(source, &sizes).into_iter();
        let mut dropped = Vec::new();
        loop {
            let kept =
                (0..sizes.len()).filter(|piece| sizes[*piece] > 0 && !dropped.contains(piece));
            let (fixed, floating): (Vec<_>, _) = kept.partition(|&piece| pinned[piece].is_some());
            let extent = |piece: usize| pinned[piece].map(|at| (at, at + sizes[piece], piece));
            let gaps = gaps_between(
                source,
                fixed.into_iter().filter_map(extent).collect(),
                &space,
            )?;
            let packing = Packing::new(&sizes, floating, gaps.iter().map(Range::len).collect());
            if packing.left_over.is_empty() {
                return Ok(Self {
                    space,
                    sizes,
                    pinned,
                    gaps,
                    packing,
                    dropped,
                });
            }
            if expendable.len() == 0 {
                return Err(overflow_message(source, &sizes, &gaps, &packing));
            }
            // A dropped entry point also joins two gaps, so it is worth more than its bytes.
            let mut freed = 0;
            while freed * 3 < packing.shortfall()
                && let Some(group) = expendable.next()
            {
                freed += group.iter().map(|&piece| sizes[piece]).sum::<usize>();
                dropped.extend(group);
            }
        }
    }

    /// Each piece's address, or `None` if it was dropped.
    pub fn origins(&self) -> Vec<Option<usize>> {
        self.place(self.packing.clone(), |pieces| pieces.sort())
    }

    /// The same pieces, with the floating ones moved about.
    pub fn other_origins(&self) -> Vec<Option<usize>> {
        let backwards = |pieces: &mut [usize]| pieces.sort_by_key(|&piece| Reverse(piece));
        self.place(self.packing.clone().stirred(), backwards)
    }

    fn place(&self, packing: Packing, order: impl Fn(&mut [usize])) -> Vec<Option<usize>> {
        // A piece of constants and comments has no bytes, so any address will do.
        let mut origins: Vec<_> = self
            .pinned
            .iter()
            .map(|at| at.or(Some(self.space.start)))
            .collect();
        for (gap, mut pieces) in self.gaps.iter().zip(packing.gaps) {
            order(&mut pieces);
            let mut address = gap.start;
            for piece in pieces {
                origins[piece] = Some(address);
                address += self.sizes[piece];
            }
        }
        for &piece in &self.dropped {
            origins[piece] = None;
        }
        origins
    }
}

fn pinned_origins(
    source: &Source,
    size: impl Fn(Range<usize>) -> usize,
) -> Result<Vec<Option<usize>>, String> {
    let mut origins = Vec::new();
    for piece in &source.pieces {
        let mut origin = None;
        for &(line, wanted) in &piece.pins {
            let offset = size(piece.lines.start..line);
            let actual = *origin.get_or_insert(wanted.saturating_sub(offset)) + offset;
            if actual != wanted {
                return Err(format!(
                    "{}: the code before `#at ${wanted:04X}` is {} bytes too {}",
                    source.place(line),
                    actual.abs_diff(wanted),
                    if actual > wanted { "long" } else { "short" },
                ));
            }
        }
        origins.push(origin);
    }
    Ok(origins)
}

/// What to drop, in order: named groups, then lone pieces from the largest down.
fn drop_order(source: &Source, sizes: &[usize]) -> Vec<Vec<usize>> {
    let group = |piece: usize| source.pieces[piece].optional.as_deref();
    let mut optional: Vec<_> = (0..sizes.len())
        .filter(|&piece| group(piece).is_some())
        .collect();
    optional.sort_by_key(|&piece| Reverse((group(piece), sizes[piece])));
    let together = |&a: &usize, &b: &usize| group(a) == group(b) && group(a) != Some("");
    optional.chunk_by(together).map(<[usize]>::to_vec).collect()
}

/// The space that pinned pieces, given as start, end and index, leave free.
fn gaps_between(
    source: &Source,
    mut pinned: Vec<(usize, usize, usize)>,
    space: &Range<usize>,
) -> Result<Vec<Range<usize>>, String> {
    pinned.sort_unstable();
    let (mut gaps, mut faults) = (Vec::new(), Vec::new());
    let (mut free_from, mut below) = (space.start, "the space below the ROM".to_owned());
    let pieces = pinned
        .into_iter()
        .map(|(start, end, piece)| (start, end, source.describe(piece)));
    for (start, end, name) in pieces.chain([(space.end, space.end, "the ROM's end".to_owned())]) {
        if start < free_from {
            let overlap = free_from - start;
            faults.push(format!(
                "{below} runs {overlap} bytes into {name} at ${start:04X}"
            ));
        } else if start > free_from {
            gaps.push(free_from..start);
        }
        (free_from, below) = (end, name);
    }
    if faults.is_empty() {
        Ok(gaps)
    } else {
        Err(faults.join("\n"))
    }
}

fn overflow_message(
    source: &Source,
    sizes: &[usize],
    gaps: &[Range<usize>],
    packing: &Packing,
) -> String {
    let placed: usize = packing
        .gaps
        .iter()
        .flatten()
        .map(|&piece| sizes[piece])
        .sum();
    let mut lengths: Vec<_> = gaps.iter().map(Range::len).collect();
    lengths.sort_by_key(|&length| Reverse(length));
    let mut message = format!(
        "even without the optional pieces, {} bytes find no place, while {} are free in scraps\n\
         the gaps between pinned pieces: {lengths:?}\nleft over:",
        packing.shortfall(),
        lengths.iter().sum::<usize>() - placed,
    );
    for &piece in &packing.left_over {
        message += &format!("\n  {} bytes: {}", sizes[piece], source.describe(piece));
    }
    message
}
