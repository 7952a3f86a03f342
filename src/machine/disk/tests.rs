use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::disk::Image;

/// Turning drives with sectors, with nibbles full of zeros, with another bit time, and with no disk.
fn cards(random: &mut Xoshiro256PlusPlus) -> [DiskCard; 4] {
    let sectors: Vec<u8> = (0..143_360).map(|_| random.random()).collect();
    let nibbles: Vec<u8> = (0..35 * 6656).map(|_| random.random()).collect();
    let disks = [
        Some((&sectors, "dsk", 32)),
        Some((&nibbles, "nib", 32)),
        Some((&sectors, "dsk", 28)),
        None,
    ];
    disks.map(|disk| {
        let mut card = DiskCard {
            turns_until: u64::MAX,
            ..DiskCard::default()
        };
        if let Some((file, extension, bit_time)) = disk {
            let mut disk = Image::read(file, extension).unwrap().disk().clone();
            disk.bit_time = bit_time;
            card.insert(0, disk);
        }
        card
    })
}

fn touch(card: &mut DiskCard, address: u16, cycle: u64) -> u8 {
    card.access(Access { address, cycle }, None)
}

fn settled(card: &DiskCard) -> DiskCard {
    let mut card = card.clone();
    card.settle();
    card
}

#[test]
fn looks_find_what_a_shift_register_would_hold() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for mut card in cards(&mut random) {
        let (mut drive, bit_time) = (card.drives[0].clone(), u64::from(card.bit_time()));
        let (mut latch, mut is_begun, mut bits, mut cycle) = (0_u8, false, 0, 0);
        for _ in 0..20_000 {
            cycle += random.random_range(1..110);
            while (bits + 1) * bit_time <= 8 * cycle {
                let bit = (drive.coming(0) >> 63) as u8;
                (latch, is_begun) = match (latch, is_begun) {
                    (..0x80, _) => (latch << 1 | bit, false),
                    (_, true) => (0b10 | bit, false),
                    _ => (latch, bit == 1),
                };
                drive.turn(1);
                bits += 1;
            }
            // Now and then by a switch that changes nothing, but drops the forecast.
            let address = if random.random_bool(0.02) { 0xE } else { SHIFT };
            assert_eq!(touch(&mut card, address, cycle), latch);
        }
    }
}

#[test]
fn awaiting_a_nibble_is_looking_until_there_is_one() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for mut quick in cards(&mut random) {
        quick.turns_until = 1_500_000;
        let (mut slow, mut cycle, mut answered) = (quick.clone(), 0, [0; 2]);
        for _ in 0..10_000 {
            let longest = if random.random_bool(0.1) { 3000 } else { 110 };
            cycle += random.random_range(1..longest);
            let period = random.random_range(7..12);
            if let Some((byte, waited)) = quick.await_nibble(cycle, period, 30) {
                let mut earlier = (cycle..cycle + u64::from(waited)).step_by(period as usize);
                assert!(waited <= 30 && earlier.all(|cycle| touch(&mut slow, SHIFT, cycle) < 0x80));
                cycle += u64::from(waited);
                assert_eq!(touch(&mut slow, SHIFT, cycle), byte);
                answered[usize::from(cycle > quick.turns_until)] += 1;
            } else {
                let [quick, slow] = [&mut quick, &mut slow].map(|card| touch(card, SHIFT, cycle));
                assert_eq!(quick, slow);
            }
            // A forecast is no part of the state, so it makes no difference that one has none.
            slow.settle();
            assert!(settled(&quick) == slow);
        }
        assert!(answered.iter().all(|&count| count > 2000), "{answered:?}");
    }
}

#[test]
fn no_nibble_comes_while_a_damaged_state_has_the_last_bit_in_the_future() {
    for mut card in cards(&mut Xoshiro256PlusPlus::seed_from_u64(3)) {
        card.last_bit = 1 << 40;
        for cycle in (0..100_000).step_by(7) {
            assert_eq!(card.await_nibble(cycle, 7, u32::MAX), None);
        }
    }
}

#[test]
fn a_stopped_motor_freezes_the_latch_whatever_is_switched() {
    for turning in cards(&mut Xoshiro256PlusPlus::seed_from_u64(4)) {
        for stop in 1000..1100 {
            let mut card = DiskCard {
                turns_until: stop,
                ..turning.clone()
            };
            let frozen = touch(&mut card, SHIFT, stop);
            for (step, address) in (1..).zip([SHIFT, 0xE, SHIFT, 0x0, SHIFT, 0xA, 0x9]) {
                assert_eq!(touch(&mut card, address, stop + step * step), frozen);
            }
        }
    }
}
