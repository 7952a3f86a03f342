//! All that a run took from outside its listing, so that twins can run it again with no machine.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use crate::applesoft::twin::{Arithmetic, Changes, Code, Observer, Probe, Site, Twin, World};
use crate::applesoft::{BasicError, Real, Rnd};

/// A tape takes no more than about this many bytes.
const MAX_SIZE: usize = 32 << 20;
/// A hash table's entry, with its spare room.
const ENTRY_SIZE: usize = 128;

type Given<T> = Result<T, BasicError>;

pub(super) struct Tape {
    pub rnd: Rnd,
    /// LOMEM and HIMEM.
    pub memory: [u16; 2],
    /// How many steps of the run it covers.
    pub steps: u64,
    /// Whether the run went on beyond them.
    pub is_cut: bool,
    replies: Vec<Given<Box<[u8]>>>,
    /// The values at each site, with how often each came in a row.
    probes: FxHashMap<Site, Vec<(Given<Real>, u64)>>,
    /// Each negative argument of RND. Its last bit decides all that follows, so every arithmetic uses these.
    seedings: Vec<Real>,
    /// By a step's index, and how often it had run before.
    interventions: FxHashMap<(usize, u64), Intervention>,
    size: usize,
}

/// What happened to a step that its text does not account for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Intervention {
    /// An error that came before the step could do anything.
    pub instead: Option<BasicError>,
    /// An error of its machine code.
    pub within: Option<BasicError>,
    pub changes: Changes,
    /// Whether Ctrl-C came after it.
    pub is_interrupted: bool,
}

impl Intervention {
    pub fn begin<N: Arithmetic>(&self, twin: &mut Twin<N, impl World, impl Observer<N>>) {
        match self.instead {
            Some(error) => twin.raise(error, twin.position()),
            None => twin.step(),
        }
    }

    /// Completes the step at `index`.
    pub fn end<N: Arithmetic>(
        &self,
        twin: &mut Twin<N, impl World, impl Observer<N>>,
        index: usize,
    ) {
        twin.adopt(&self.changes);
        if let Some(error) = self.within {
            twin.raise(error, index);
        }
        if self.is_interrupted {
            twin.raise(BasicError::BREAK, twin.position());
        }
    }
}

impl Tape {
    pub fn new(rnd: Rnd, memory: [u16; 2]) -> Self {
        Self {
            rnd,
            memory,
            steps: 0,
            is_cut: false,
            replies: Vec::new(),
            probes: FxHashMap::default(),
            seedings: Vec::new(),
            interventions: FxHashMap::default(),
            size: 0,
        }
    }

    /// Makes room for something, unless the tape is full.
    fn admit(&mut self, size: usize) -> bool {
        self.is_cut |= self.size + size > MAX_SIZE;
        self.size += if self.is_cut { 0 } else { size };
        !self.is_cut
    }

    /// Closes the record of some steps.
    #[inline]
    pub fn cover(&mut self, steps: u64) {
        self.steps += if self.is_cut { 0 } else { steps };
    }

    pub fn add_reply(&mut self, reply: Given<&[u8]>) {
        if self.admit(ENTRY_SIZE + reply.map_or(0, <[u8]>::len)) {
            self.replies.push(reply.map(Box::from));
        }
    }

    pub fn add_probe(&mut self, site: Site, value: Given<Real>) {
        if let Some((last, times)) = self.probes.get_mut(&site).and_then(|runs| runs.last_mut())
            && *last == value
        {
            *times += 1;
        } else if self.admit(2 * size_of::<(Given<Real>, u64)>()) {
            self.probes.entry(site).or_default().push((value, 1));
        }
    }

    pub fn add_seeding(&mut self, argument: Real) {
        if self.admit(2 * size_of::<Real>()) {
            self.seedings.push(argument);
        }
    }

    pub fn add_intervention(&mut self, index: usize, earlier: u64, intervention: Intervention) {
        if self.admit(2 * ENTRY_SIZE) {
            self.interventions.insert((index, earlier), intervention);
        }
    }
}

/// Where a replay's random numbers come from.
pub(super) enum Generator {
    Applesoft(Rnd),
    /// xoshiro256++, in the numbered rerun. A seed that the program repeats gives the same numbers again.
    Sound {
        rerun: u64,
        state: Xoshiro256PlusPlus,
        last: Real,
    },
}

impl Generator {
    pub fn sound(rerun: u64, start: Rnd) -> Self {
        let seed = rerun.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ start.last().to_f64().to_bits();
        Self::Sound {
            rerun,
            state: Xoshiro256PlusPlus::seed_from_u64(seed),
            last: start.last(),
        }
    }
}

/// A world that answers from a tape.
pub(super) struct Playback<'t> {
    tape: &'t Tape,
    generator: Generator,
    pub replies: usize,
    seedings: usize,
    /// The run of values that each site has reached, and how much of it is used.
    probes: FxHashMap<Site, (usize, u64)>,
}

impl World for Playback<'_> {
    #[inline]
    fn random(&mut self, argument: Real) -> Real {
        let is_seeding = argument.to_f64() < 0.0;
        match &mut self.generator {
            Generator::Applesoft(rnd) if is_seeding => {
                self.seedings += 1;
                rnd.call(
                    *self
                        .tape
                        .seedings
                        .get(self.seedings - 1)
                        .unwrap_or(&argument),
                )
            }
            Generator::Applesoft(rnd) => rnd.call(argument),
            Generator::Sound { .. } if is_seeding => {
                let mut rnd = self.tape.rnd;
                let first = rnd.call(argument);
                self.reseed(rnd);
                first
            }
            Generator::Sound { state, last, .. } => {
                if !argument.is_zero() {
                    *last = Real::from_f64(f64::from(state.next_u32().max(1)) / 2f64.powi(32));
                }
                *last
            }
        }
    }

    fn reseed(&mut self, rnd: Rnd) {
        self.generator = match self.generator {
            Generator::Applesoft(_) => Generator::Applesoft(rnd),
            Generator::Sound { rerun, .. } => Generator::sound(rerun, rnd),
        };
    }

    /// A twin that asks more often than the machine did gets the last value again.
    fn probe(&mut self, _probe: Probe, site: Site) -> Option<Given<Real>> {
        let runs = self.tape.probes.get(&site)?;
        let (run, used) = self.probes.entry(site).or_default();
        if *used == runs[*run].1 && *run + 1 < runs.len() {
            (*run, *used) = (*run + 1, 0);
        }
        *used += 1;
        Some(runs[*run].0)
    }

    fn reply(&mut self) -> Option<Given<&[u8]>> {
        let reply = self.tape.replies.get(self.replies)?;
        self.replies += 1;
        Some(reply.as_deref().map_err(|error| *error))
    }
}

/// A twin that runs from a tape.
pub(super) struct Replay<'t, N, O> {
    pub twin: Twin<'t, N, Playback<'t>, O>,
    pub steps: u64,
    /// How often each step has run, if the tape has any interventions.
    counts: Vec<u64>,
}

impl<'t, N: Arithmetic, O: Observer<N>> Replay<'t, N, O> {
    pub fn new(code: &'t Code, tape: &'t Tape, generator: Generator, observer: O) -> Self {
        let playback = Playback {
            tape,
            generator,
            replies: 0,
            seedings: 0,
            probes: FxHashMap::default(),
        };
        let counted = if tape.interventions.is_empty() {
            0
        } else {
            code.steps.len()
        };
        Self {
            twin: Twin::new(code, tape.memory, playback, observer),
            steps: 0,
            counts: vec![0; counted],
        }
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.twin.upcoming().is_none()
    }

    #[inline(always)]
    pub fn step(&mut self) {
        self.steps += 1;
        if self.counts.is_empty() || !self.intervene() {
            self.twin.step();
        }
    }

    /// Runs the next step as the tape has it, if there was an intervention.
    #[inline(never)]
    fn intervene(&mut self) -> bool {
        let (index, tape) = (self.twin.position(), self.twin.world.tape);
        self.counts[index] += 1;
        let intervention = tape.interventions.get(&(index, self.counts[index] - 1));
        intervention
            .inspect(|intervention| {
                intervention.begin(&mut self.twin);
                intervention.end(&mut self.twin, index);
            })
            .is_some()
    }

    /// Runs until the program is over or has taken this many steps in all.
    pub fn run_to(&mut self, steps: u64) {
        while self.steps < steps && !self.is_over() {
            self.step();
        }
    }
}
