//! The controller and its boot ROM, under boot sectors of our own.

use xval::disk::Image;
use xval::machine::{Config, DiskActivity, Machine, Rom, Stop};

use crate::disk_support::{IMAGE_SIZE, pattern, two_img};
use crate::support::{Folder, assert_has};

/// Where each physical sector lies in a track of a .do image.
const DOS_ORDER: [usize; 16] = [0, 7, 14, 6, 13, 5, 12, 4, 11, 3, 10, 2, 9, 1, 8, 15];

/// A disk whose boot sector asks for `sectors` and goes on with `code`.
fn disk_with(sectors: u8, code: &[u8]) -> Vec<u8> {
    let mut image = pattern(IMAGE_SIZE);
    image[..=code.len()].copy_from_slice(&[&[sectors], code].concat());
    image
}

fn boot_until(file: &[u8], extension: &str, address: u16) -> Machine {
    let mut machine = Machine::new(&Rom::built_in(), Config::default());
    machine.insert_disk(0, Image::read(file, extension).unwrap().disk().clone());
    machine.stop_at(address);
    assert_eq!(machine.run_for(30_000_000), Stop::Address(address));
    machine
}

#[test]
fn the_boot_rom_loads_a_track_and_leaves_what_boot_sectors_expect() {
    let image = disk_with(16, &[]);
    let machine = boot_until(&image, "do", 0x0801);
    let loaded: Vec<_> = DOS_ORDER
        .iter()
        .flat_map(|place| &image[256 * place..][..256])
        .copied()
        .collect();
    assert_eq!(machine.memory()[0x0800..0x1800], loaded);
    let registers = machine.registers();
    assert_eq!([registers.a, registers.x, registers.y], [16, 0x60, 0]);
    assert_eq!(
        [0x26, 0x27, 0x2B, 0x3D, 0x40, 0x41].map(|cell| machine.peek(cell)),
        [0, 0x18, 0x60, 16, 0, 0]
    );
    assert_eq!(
        [0x96, 0xD3, 0xD6, 0xFF].map(|nibble| machine.peek(0x02D6 + nibble)),
        [0, 0x1F, 0x20, 0x3F]
    );
    assert_eq!(machine.disk_activity(), DiskActivity::Turning);
}

#[test]
fn reset_during_a_boot_stops_the_motor_and_gives_basic() {
    let mut machine = boot_until(&disk_with(1, &[]), "do", 0x0801);
    machine.reset();
    assert_eq!(machine.run_for(5_000_000), Stop::WaitingForKey);
    assert_eq!(machine.peek(0x33), b']' | 0x80);
    machine.run_for(1_100_000);
    assert_eq!(machine.disk_activity(), DiskActivity::Stopped);
}

#[test]
fn a_stored_machine_goes_on_reading_where_it_left_off() {
    let mut machine = boot_until(&disk_with(16, &[]), "do", 0xFCA8);
    machine.clear_stop(0xFCA8);
    machine.run_for(1_700_000);
    assert!(
        (1..16).contains(&machine.peek(0x3D)),
        "the boot is under way"
    );
    let mut restored = Machine::new(&Rom::built_in(), Config::default());
    restored
        .restore(&serde_json::from_slice(&serde_json::to_vec(&machine.state()).unwrap()).unwrap());
    for machine in [&mut machine, &mut restored] {
        machine.stop_at(0x0801);
        assert_eq!(machine.run_for(9_000_000), Stop::Address(0x0801));
    }
    assert!(restored.state() == machine.state());
}

/// ProDOS's boot block copies part of the ROM from one of two places, patches the copy and calls it.
#[test]
fn a_copy_of_the_rom_reads_a_sector_as_prodos_expects() {
    let rom = include_bytes!(concat!(env!("OUT_DIR"), "/disk2.rom"));
    for from in [0x5E, 0x63] {
        let image = disk_with(1, &[0x20, 0x00, 0x20]);
        let mut machine = boot_until(&image, "do", 0x0801);
        machine.poke(
            0x2000,
            &[&[0x38, 0x08], &rom[from..0x66], &[0; 0x85]].concat(),
        );
        machine.poke(0x3D, &[2, 0, 0, 0xEE]);
        let spared = machine.memory()[0x41..0x62].to_vec();
        machine.stop_at(0x0804);
        assert_eq!(machine.run_for(1_000_000), Stop::Address(0x0804));
        assert_eq!(
            machine.memory()[0x0900..0x0A00],
            image[256 * DOS_ORDER[2]..][..256]
        );
        assert_eq!(
            [0x26, 0x27, 0x3D, 0x40].map(|cell| machine.peek(cell)),
            [0, 9, 2, 0]
        );
        assert_eq!(
            (machine.registers().x, machine.registers().p & 1),
            (0x60, 0)
        );
        assert_eq!(machine.memory()[0x41..0x62], spared);
    }
}

#[test]
fn the_real_prodos_boot_block_loads_a_system_file() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.a2kit("mkdsk -o prodos -v BOOT -t po -d boot.po", "");
    folder.a2kit("put -t bin -a 8192 -f PRODOS -d boot.po", pattern(15_000));
    folder.a2kit("retype -t sys -a 8192 -f PRODOS -d boot.po", "");
    let machine = boot_until(&folder.read("boot.po"), "po", 0x2000);
    assert_eq!(machine.memory()[0x2000..][..15_000], pattern(15_000));
}

/// Writes $D5 a few thousand times over track 0, stops the motor and starts BASIC.
#[rustfmt::skip]
const SCRIBBLE: [u8; 26] = [
    0xA9, 0xD5,       // LDA #$D5
    0x8D, 0xEF, 0xC0, // STA write mode
    0x8D, 0xED, 0xC0, // STA the latch
    0x88, 0xD0, 0xF5, // DEY, BNE to the top
    0xCA, 0xD0, 0xF2, // DEX, BNE to the top
    0xAD, 0xEE, 0xC0, // LDA read mode
    0xAD, 0xEC, 0xC0,
    0xAD, 0xE8, 0xC0, // LDA motor off
    0x4C, 0x00, 0xE0, // JMP BASIC
];

#[test]
fn what_an_image_cannot_hold_is_rescued() {
    let (folder, image) = (Folder::new(), disk_with(1, &SCRIBBLE));
    folder.write("odd.do", &image);
    assert_has(
        &folder.xval("run --disk odd.do", "", 2),
        "the machine wrote track 0 in a way that this format cannot hold",
    );
    assert_eq!(folder.read("odd.do"), image);

    let original = Image::read(&image, "do").unwrap().disk().to_woz();
    folder.write("odd.woz", &original);
    folder.xval("run --disk odd.woz", "", 0);
    assert_ne!(folder.read("odd.woz"), original);
    let names = std::fs::read_dir(folder.root())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let rescued: Vec<_> = names
        .filter(|name| name.starts_with("odd-rescued-"))
        .map(|name| folder.read(&name))
        .collect();
    assert_eq!(rescued, [folder.read("odd.woz")]);
}

#[test]
fn a_protected_disk_is_never_written() {
    let (folder, image) = (Folder::new(), disk_with(1, &SCRIBBLE));
    folder.write("locked.2mg", two_img(0, 1 << 31, &image));
    folder.write("asked.do", &image);
    folder.write("file.do", &image);
    let mut permissions = folder.path("file.do").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("file.do"), permissions).unwrap();
    for disk in ["locked.2mg", "asked.do --read-only", "file.do"] {
        assert_has(
            &folder.xval(&format!("run --disk {disk}"), "PRINT 6*7\n", 0),
            "42",
        );
    }
    assert_eq!(std::fs::read_dir(folder.root()).unwrap().count(), 3);
    assert_eq!(folder.read("asked.do"), image);
    assert_has(
        &folder.xval("run --disk asked.do --disk2 ./asked.do", "", 2),
        "in both drives",
    );
}

#[test]
fn the_exported_disk_says_that_it_has_no_dos() {
    let folder = Folder::new();
    folder.xval("disk export x.dsk", "", 0);
    assert_has(
        &folder.xval("run --disk x.dsk", "", 0),
        "THIS DISK HAS NO DOS",
    );
}

#[test]
fn a_disk_that_cannot_boot_is_reported() {
    let folder = Folder::new();
    folder.write("unformatted.nib", vec![0; 232_960]);
    folder.write("zeros.dsk", vec![0; IMAGE_SIZE]);
    assert_has(
        &folder.xval("run --disk unformatted.nib", "", 1),
        "no readable boot sector",
    );
    assert_has(
        &folder.xval("run --disk zeros.dsk", "", 1),
        "entered the Monitor",
    );
}
