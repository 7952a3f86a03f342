//! `xval rom`, and the forms of dump that `--rom` takes.

use std::collections::BTreeSet;

use xval::machine::Rom;
use xval::rom;

use crate::support::{Folder, assert_has};

#[test]
fn dumps_with_the_slots_space_give_the_same_rom() {
    for slots in [0, 0x1000, 0x2000] {
        let rom = Rom::from_dump(&[&vec![0x55; slots][..], rom::IMAGE].concat()).unwrap();
        assert!(rom.is_built_in());
    }
    assert_ne!(
        Rom::from_dump(rom::REPACKED_IMAGE).unwrap().sha256(),
        Rom::built_in().sha256()
    );
}

#[test]
fn other_dumps_are_refused_with_the_reason() {
    for (dump, reason) in [
        (&[0; 100][..], "100 bytes"),
        (&[0; 2048], "one chip"),
        (&[0x06; 0x4000], "Apple IIe"),
    ] {
        assert_has(&Rom::from_dump(dump).err().unwrap().to_string(), reason);
    }
}

#[test]
fn exported_chips_make_up_the_rom_and_can_be_run() {
    let folder = Folder::new();
    folder.xval("rom export whole.rom --chips chips", "", 0);
    let chips = ["d0", "d8", "e0", "e8", "f0", "f8"]
        .map(|socket| folder.read(&format!("chips/xval-{socket}.bin")));
    assert_eq!(
        (&chips.concat()[..], &folder.read("whole.rom")[..]),
        (&rom::IMAGE[..], &rom::IMAGE[..])
    );
    folder.write("a.bas", "10 PRINT 6*7");
    assert_eq!(folder.xval("run a.bas --rom chips", "", 0), "42\n");
    std::fs::remove_file(folder.path("chips/xval-e8.bin")).unwrap();
    assert_has(&folder.xval("run a.bas --rom chips", "", 2), "named for e8");
}

#[test]
fn the_docs_list_exactly_the_entry_points() {
    let page = include_str!("../../docs/rom-entry-points.md");
    let (entries, _) = page.split_once("## Data").unwrap();
    let cells = entries
        .lines()
        .filter_map(|row| row.strip_prefix("| ")?.split('|').next());
    let listed: BTreeSet<_> = cells
        .flat_map(|cell| cell.split(", "))
        .map(str::trim)
        .filter(|item| item.starts_with('$'))
        .map(str::to_owned)
        .collect();
    let describe = |entry: &rom::EntryPoint| {
        format!("${:02X} {}", entry.address, entry.name.unwrap_or_default())
            .trim()
            .to_owned()
    };
    let offered: BTreeSet<_> = rom::entry_points().iter().map(describe).collect();
    let odd: Vec<_> = listed.symmetric_difference(&offered).collect();
    assert!(odd.is_empty(), "{odd:?}");
}

#[test]
fn the_listing_accounts_for_every_byte() {
    let listing = Folder::new().xval("rom listing", "", 0);
    assert_has(&listing, "\nFDED  6C 36 00      jmp (OUTPUT_HOOK)\n");
    let free = (0xD000..=0xFFFF)
        .filter(|&address| rom::line_at(address).is_none())
        .count();
    assert_has(&listing, &format!(" {free} bytes  free\n"));
    assert_eq!(rom::name_at(0xFDF0), Some("show_character"));
}
