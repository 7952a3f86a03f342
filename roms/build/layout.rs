//! Gives every piece its address: pinned ones theirs, floating ones a place in the gaps.

use std::cmp::Reverse;
use std::ops::Range;

use crate::pack::Packing;
use crate::source::Source;

/// The first address of the Monitor, which has the rest of the system ROM to itself.
pub const MONITOR_START: usize = 0xF800;

pub struct Layout {
    sizes: Vec<usize>,
    /// The origin of each pinned piece.
    pinned: Vec<Option<usize>>,
    regions: Vec<Region>,
}

/// A stretch of addresses with pieces of its own.
struct Region {
    gaps: Vec<Range<usize>>,
    packing: Packing,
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
        let (monitor, others): (Vec<_>, _) = (0..sizes.len())
            .filter(|&piece| sizes[piece] > 0)
            .partition(|&piece| source.is_in_monitor(source.pieces[piece].lines.start));
        let divide = space.end.min(MONITOR_START);
        let region = |(pieces, space): (Vec<usize>, Range<usize>)| {
            let extent = |&piece: &usize| pinned[piece].map(|at| (at, at + sizes[piece], piece));
            let gaps = gaps_between(source, pieces.iter().filter_map(extent).collect(), &space)?;
            let floating = pieces
                .into_iter()
                .filter(|&piece| pinned[piece].is_none())
                .collect();
            let packing = Packing::new(&sizes, floating, gaps.iter().map(Range::len).collect());
            if packing.left_over.is_empty() {
                Ok(Region { gaps, packing })
            } else {
                Err(overflow_message(source, &sizes, &gaps, &packing))
            }
        };
        let regions = [(others, space.start..divide), (monitor, divide..space.end)]
            .into_iter()
            .map(region)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            sizes,
            pinned,
            regions,
        })
    }

    /// Each piece's address, or `None` if it has no bytes.
    pub fn origins(&self) -> Vec<Option<usize>> {
        self.place(|packing| packing, |pieces| pieces.sort())
    }

    /// The same pieces, with the floating ones moved about.
    pub fn other_origins(&self) -> Vec<Option<usize>> {
        self.place(Packing::stirred, |pieces| {
            pieces.sort_by_key(|&piece| Reverse(piece))
        })
    }

    fn place(&self, repack: fn(Packing) -> Packing, order: fn(&mut [usize])) -> Vec<Option<usize>> {
        let mut origins = self.pinned.clone();
        for region in &self.regions {
            for (gap, mut pieces) in region.gaps.iter().zip(repack(region.packing.clone()).gaps) {
                order(&mut pieces);
                let mut address = gap.start;
                for piece in pieces {
                    origins[piece] = Some(address);
                    address += self.sizes[piece];
                }
            }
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

/// The space that pinned pieces, given as start, end and index, leave free.
fn gaps_between(
    source: &Source,
    mut pinned: Vec<(usize, usize, usize)>,
    space: &Range<usize>,
) -> Result<Vec<Range<usize>>, String> {
    pinned.sort_unstable();
    let (mut gaps, mut faults) = (Vec::new(), Vec::new());
    let (mut free_from, mut below) = (space.start, "the space below".to_owned());
    let pieces = pinned
        .into_iter()
        .map(|(start, end, piece)| (start, end, source.describe(piece)));
    for (start, end, name) in
        pieces.chain([(space.end, space.end, "the end of its space".to_owned())])
    {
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
        "{} bytes find no place, while {} are free in scraps\n\
         the gaps between pinned pieces: {lengths:?}\nleft over:",
        packing.shortfall(),
        lengths.iter().sum::<usize>() - placed,
    );
    for &piece in &packing.left_over {
        message += &format!("\n  {} bytes: {}", sizes[piece], source.describe(piece));
    }
    message
}
