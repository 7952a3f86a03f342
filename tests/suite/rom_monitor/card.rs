//! The Monitor, copied to the language card over other code, as Integer BASIC's loader does.

use xval::cpu::Core;
use xval::machine::{Config, Machine, Rom, Stop};

use super::{jump, output};

/// Fills the card with an opcode that jams, but for a copy of $F800-$FFFF, and restarts that copy.
#[rustfmt::skip]
const LOADER: [u8; 36] = [
    0xAD, 0x81, 0xC0, 0xAD, 0x81, 0xC0, // read the ROM, write the card
    0xA0, 0x00, 0x84, 0x06, 0xA2, 0xD0, // LDY #0, STY $06, LDX #$D0
    0x86, 0x07, 0xA9, 0x02,             // STX $07, LDA #$02
    0xE0, 0xF8, 0x90, 0x02, 0xB1, 0x06, // from page $F8 up, LDA ($06),Y
    0x91, 0x06, 0xC8, 0xD0, 0xF1,       // STA ($06),Y, INY, BNE
    0xE8, 0xD0, 0xEE,                   // INX, BNE
    0xAD, 0x80, 0xC0,                   // read the card
    0x4C, 0x59, 0xFF,                   // JMP OLDRST
];

/// Every command but the cassette's, every editing key, a BRK, and calls of the graphics.
const KEYS: &str = "1000<F800.F8FFM 1010:0 1 N 1000<F800.F8FFV\n1000.1040\n\nF800LL\n7+9 7-9 I 0\x10 0\x0B N\n\
    junk\x18ab\x08\x08\x08Q\n\x1BA\x1BB\x1BC\x1BD\x1BE\x1BF\x1BIJKMM \x15\x18\x1B@\
    310:20 40 FB A9 9 20 64 F8 20 5F F8 A9 1E 85 2C 85 2D A0 5 98 20 19 F8 A9 3 20 28 F8\n\
    :A9 3 20 71 F8 20 DA FD A2 0 20 1E FB 20 A8 FC 20 2D FF 0\n310G\n\x05\n3F8:4C 32 F8\n\x19\nFB2FG 1000.1007\n";

fn switched_on(core: Core) -> Machine {
    let config = Config {
        core,
        language_card: true,
        ..Config::default()
    };
    let mut machine = Machine::new(&Rom::built_in(), config);
    assert_eq!(machine.run_for(1_000_000), Stop::WaitingForKey);
    machine
}

fn on_the_card(core: Core) -> Machine {
    let mut machine = switched_on(core);
    machine.poke(0x6000, &LOADER);
    jump(&mut machine, 0x6000);
    assert_eq!(machine.run_for(1_000_000), Stop::WaitingForKey);
    assert!((0xD000..0xF800).all(|address| machine.peek(address) == 0x02));
    machine
}

#[test]
fn the_copy_does_all_that_the_rom_does() {
    let dialogue = |mut machine: Machine| {
        machine.type_keys(KEYS);
        let printed = output(&mut machine);
        assert!(machine.is_waiting_for_key(), "{printed}");
        (printed, machine.screen_text())
    };
    let mut plain = switched_on(Core::Reference);
    jump(&mut plain, 0xFF59);
    assert_eq!(plain.run_for(1_000_000), Stop::WaitingForKey);
    let expected = dialogue(plain);
    for part in [
        "F800-   4A          LSR",
        "\nF810-",
        "=10=FE",
        "0CERR",
        "A=",
        "\n1000- 4A",
    ] {
        assert!(expected.0.contains(part), "no {part} in {}", expected.0);
    }
    for core in [Core::Reference, Core::Fast] {
        assert_eq!(dialogue(on_the_card(core)), expected);
    }
}

#[test]
fn the_copy_enters_the_basic_beneath_it() {
    for (keys, entry) in [("\x02\n", 0xE000), ("\x03\n", 0xE003)] {
        let mut machine = on_the_card(Core::Reference);
        machine.stop_at(entry);
        machine.type_keys(keys);
        assert_eq!(machine.run_for(1_000_000), Stop::Address(entry));
    }
}

#[test]
fn the_monitor_leaves_the_zero_page_of_another_basic_alone() {
    let mut machine = on_the_card(Core::Reference);
    machine.poke(0x00, &[0x55; 0x20]);
    machine.poke(0x50, &[0x55; 0xB0]);
    machine.type_keys(KEYS);
    output(&mut machine);
    assert!(
        (0..0x20)
            .chain(0x50..0x100)
            .all(|cell| machine.peek(cell) == 0x55)
    );
}
