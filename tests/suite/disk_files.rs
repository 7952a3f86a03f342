//! Images and catalogs, read without booting.

use proptest::collection::vec;
use proptest::prelude::*;
use xval::applesoft::Program;
use xval::disk::{self, Image, NewFile, Volume};

use crate::disk_support::{IMAGE_SIZE, pattern, reordered, two_img};
use crate::support::{Folder, assert_has, seeded};

const LISTING: &str = "10 PRINT 6 * 7\n";
const VTOC: usize = 17 * 4096;
const CATALOG: usize = VTOC + 15 * 256;
const FIRST_NAME: usize = CATALOG + 14;
const FIRST_LIST: usize = 18 * 4096 + 15 * 256;

fn sample() -> Vec<u8> {
    let program = Program::read(LISTING.as_bytes()).unwrap().image();
    disk::data_disk(&[("ANSWER: 42", &program), ("BIG", &pattern(40_000))]).unwrap()
}

fn woz(sectors: &[u8]) -> Vec<u8> {
    Image::read(sectors, "do").unwrap().disk().to_woz()
}

fn volume(file: &[u8], extension: &str) -> Result<Volume, disk::Error> {
    Volume::read(Image::read(file, extension)?.disk())
}

#[test]
fn every_format_gives_the_same_files_whatever_its_name() {
    let (dos, prodos) = (sample(), reordered(&sample()));
    for file in [
        &dos,
        &prodos,
        &two_img(0, 0, &dos),
        &two_img(1, 0, &prodos),
        &woz(&dos),
    ] {
        for extension in ["dsk", "PO", "do", ""] {
            let volume = volume(file, extension).unwrap();
            assert_eq!(
                volume.contents(volume.find("big").unwrap()).unwrap(),
                pattern(40_000)
            );
        }
    }
}

#[test]
fn bad_images_are_refused_with_the_reason() {
    let (mut flipped, whole) = (woz(&sample()), woz(&sample()));
    flipped[5000] ^= 1;
    for (file, extension, reason) in [
        (&sample()[..IMAGE_SIZE - 256], "dsk", "truncated"),
        (&[][..], "dsk", "holds 0 bytes"),
        (&sample(), "nib", "truncated"),
        (&sample(), "woz", "lacks the header"),
        (&pattern(116_480), "d13", "13-sector"),
        (&pattern(819_200), "po", "not an image of a 5.25-inch disk"),
        (&two_img(0, 0, &sample())[..100_000], "2mg", "truncated"),
        (&two_img(7, 0, &sample()), "2mg", "unknown format 7"),
        (&whole[..100_000], "woz", "truncated"),
        (&flipped, "woz", "checksum"),
        (&pattern(IMAGE_SIZE), "dsk", "no DOS 3.3 or ProDOS catalog"),
    ] {
        assert_has(&volume(file, extension).unwrap_err().to_string(), reason);
    }
}

#[test]
fn loops_end_and_names_stay_text() {
    let (folder, mut image) = (Folder::new(), sample());
    image[FIRST_NAME..][..4].copy_from_slice(b"=\x9B[H");
    (2..7).for_each(|entry| image[CATALOG + 11 + 35 * entry] = 0xFF);
    image[CATALOG + 2] = 15;
    image[CATALOG + 13] = 0;
    image[FIRST_LIST + 1..][..2].copy_from_slice(&[18, 15]);
    folder.write("loop.dsk", image);
    let listed = folder.xval("disk list loop.dsk", "", 1);
    assert_has(&listed, "=^[[HER: 42");
    assert_has(&listed, "loop back to track 17, sector 15");
    assert_has(
        &folder.xval("disk list loop.dsk --format csv", "", 1),
        "\n'=^[[HER: 42,text,false,2\n",
    );
    assert_has(
        &folder.xval("disk get loop.dsk '=^[[HER: 42'", "", 2),
        "loop back to track 18",
    );
}

#[test]
fn a_program_comes_out_as_a_listing_and_runs_by_name() {
    let folder = Folder::new();
    folder.write("a:b.dsk", sample());
    let listing = folder.xval("disk get a:b.dsk 'answer: 42'", "", 0);
    assert_eq!(
        Program::read(listing.as_bytes()).unwrap(),
        Program::read(LISTING.as_bytes()).unwrap()
    );
    assert_eq!(folder.xval("run 'a:b.dsk:ANSWER: 42'", "", 0), "42\n");
    assert_has(
        &folder.xval("run a:b.dsk:QUESTION", "", 2),
        "no file called \"QUESTION\"",
    );
}

#[test]
fn export_holds_the_programs_and_spares_other_work() {
    let folder = Folder::new();
    for name in ["x.dsk", "x.dsk", "x.woz"] {
        folder.xval(&format!("disk export {name}"), "", 0);
        let volume = volume(&folder.read(name), "").unwrap();
        let names: Vec<_> = volume.entries.iter().map(|entry| &entry.name).collect();
        assert_eq!(
            names,
            [
                "XVAL LINEAR SOURCE",
                "XVAL THRESHOLD SOURCE",
                "MODEL SELECTION"
            ]
        );
        let source = Program::read(include_bytes!("../../basic/xval-linear-source.bas")).unwrap();
        assert_eq!(volume.contents(&volume.entries[0]).unwrap(), source.image());
    }
    assert!(
        folder.read("x.dsk")[256..3 * 4096]
            .iter()
            .all(|&byte| byte == 0),
        "the tracks for DOS are empty"
    );
    folder.write("mine.dsk", sample());
    assert_has(&folder.xval("disk export mine.dsk", "", 2), "--force");
    assert_eq!(folder.read("mine.dsk"), sample());
    folder.xval("disk export mine.dsk --force", "", 0);
    assert_eq!(folder.read("mine.dsk"), folder.read("x.dsk"));
}

#[test]
fn reads_what_a2kit_writes() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    for (name, options) in [
        ("a.nib", "-o dos33 -v 7 -t nib"),
        ("b.woz", "-o dos33 -v 7 -t woz1"),
        ("c.woz", "-o prodos -v WORK -t woz2"),
        ("d.2mg", "-o prodos -v WORK -t 2mg -w do"),
        ("e.dsk", "-o prodos -v WORK -t do"),
        ("f.po", "-o prodos -v WORK -t po"),
    ] {
        folder.a2kit(&format!("mkdsk {options} -d {name}"), "");
        let within = if options.contains("prodos") {
            "SUB/"
        } else {
            ""
        };
        if !within.is_empty() {
            folder.a2kit(&format!("mkdir -f SUB -d {name}"), "");
        }
        folder.a2kit(
            &format!("put -t txt -f {within}NOTE -d {name}"),
            "ONE\nTWO\n",
        );
        folder.a2kit(
            &format!("put -t bin -a 2048 -f DATA -d {name}"),
            pattern(30_000),
        );
        assert_eq!(
            folder.xval(&format!("disk get {name} {within}NOTE"), "", 0),
            "ONE\nTWO\n"
        );
        let volume = volume(&folder.read(name), "").unwrap();
        assert_eq!(
            volume.contents(volume.find("DATA").unwrap()).unwrap(),
            pattern(30_000),
            "{name}"
        );
    }
}

/// Reads all that can be read. What comes out must be printable, and bounded by what a file can claim.
fn read_everything(file: &[u8]) {
    let Ok(volume) = volume(file, "") else { return };
    for entry in volume.entries.iter().take(20) {
        assert!(entry.name.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
        assert!(volume.contents(entry).map_or(0, |contents| contents.len()) <= 20 << 20);
    }
}

/// Bytes that are often valid tracks, sectors or blocks.
fn plausible_byte() -> impl Strategy<Value = u8> {
    prop_oneof![0..4_u8, 14..20_u8, any::<u8>()]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn damaged_dos_catalogs_never_panic(changes in vec((0..3_usize, 0..90_usize, plausible_byte()), 1..40)) {
        let mut image = sample();
        for (sector, offset, byte) in changes {
            image[[VTOC, CATALOG, FIRST_LIST][sector] + offset] = byte;
        }
        read_everything(&image);
    }

    #[test]
    fn random_prodos_directories_never_panic(blocks in vec(plausible_byte(), 18 * 512)) {
        let mut image = [&[0; 1024], &blocks[..]].concat();
        image.resize(IMAGE_SIZE, 0);
        image[1024..1029].copy_from_slice(&[0, 0, 3, 0, 0xF4]);
        image[1028 + 0x1F] = 39;
        for entry in image[1028 + 39..1536].chunks_exact_mut(39) {
            (entry[0], entry[0x12]) = ([0x15, 0x25, 0x35, 0xD5][usize::from(entry[0] % 4)], 0);
        }
        prop_assert!(volume(&image, "").unwrap().title.starts_with("ProDOS"));
        read_everything(&image);
    }

    #[test]
    fn damaged_headers_never_panic(changes in vec((0..600_usize, plausible_byte()), 1..6), cut in 0..4_000_000_usize) {
        for mut file in [woz(&sample()), two_img(0, 0, &sample()), two_img(2, 0, &pattern(232_960))] {
            let header_size = if file.starts_with(b"WOZ") { 600 } else { 32 };
            changes.iter().for_each(|&(offset, byte)| file[offset % header_size] = byte);
            // No checksum, so that the damage is met further in.
            file[8..12].fill(0);
            file.truncate(cut);
            read_everything(&file);
            if let Ok(image) = Image::read(&file, "") {
                let rewritten = Image::read(&image.with_disk(image.disk()).unwrap(), "").unwrap();
                prop_assert!(rewritten.disk() == image.disk());
            }
        }
    }
}

fn names(file: &[u8], extension: &str) -> Vec<String> {
    let entries = volume(file, extension).unwrap().entries;
    entries.into_iter().map(|entry| entry.name).collect()
}

/// The sample's tracks as nibbles, `length` to a track.
fn nibble_image(length: usize) -> Vec<u8> {
    let blank = Image::read(&vec![0xFF; 35 * length], "").unwrap();
    blank
        .with_disk(Image::read(&sample(), "do").unwrap().disk())
        .unwrap()
}

#[test]
fn images_are_read_and_written_as_transfers_left_them() {
    let mut mac_binary = [0; 128];
    mac_binary[1..6].copy_from_slice(b"\x04DISK");
    mac_binary[83..87].copy_from_slice(&(IMAGE_SIZE as u32).to_be_bytes());
    for (form, file) in [
        ("short", sample()[..143_105].to_vec()),
        ("long", [sample(), vec![0x1A; 256]].concat()),
        ("headed", [vec![7; 30], sample()].concat()),
        (
            "MacBinary",
            [&mac_binary[..], &reordered(&sample()), &[0; 128]].concat(),
        ),
        ("nb2", nibble_image(6384)),
        ("WOZ and zeros", [woz(&sample()), vec![0; 100]].concat()),
        (
            "WOZ and end marks",
            [woz(&sample()), vec![0x1A; 100]].concat(),
        ),
    ] {
        let image = Image::read(&file, "dsk").expect(form);
        let disk = image
            .disk()
            .with_file("NOTE", NewFile::Text("HI"))
            .expect(form);
        let written = image.with_disk(&disk).expect(form);
        assert_eq!(
            names(&written, "dsk"),
            ["ANSWER: 42", "BIG", "NOTE"],
            "{form}"
        );
        let volume = volume(&written, "dsk").unwrap();
        assert_eq!(
            volume.contents(&volume.entries[1]).unwrap(),
            pattern(40_000),
            "{form}"
        );
    }
}

#[test]
fn a_disk_of_thirteen_sectors_is_named() {
    let sector = [&[0xFF; 20][..], &[0xD5, 0xAA, 0xB5], &[0xAB; 489]].concat();
    assert_has(
        &volume(&sector.repeat(13 * 35), "nib")
            .unwrap_err()
            .to_string(),
        "13-sector",
    );
}

#[test]
fn a_wrong_sector_count_hides_no_catalog() {
    for count in [0, 13, 0xFF] {
        let mut image = sample();
        image[VTOC + 0x35] = count;
        assert_eq!(names(&reordered(&image), "dsk"), ["ANSWER: 42", "BIG"]);
    }
}

#[test]
fn a_hybrid_disk_lists_both_catalogs() {
    let mut image = reordered(&sample());
    image[1028..1031].copy_from_slice(b"\xF2HY");
    image[1028 + 0x1F] = 39;
    image[1028 + 39..][..4].copy_from_slice(b"\x13BIG");
    let volume = volume(&image, "po").unwrap();
    let size = |name| volume.contents(volume.find(name).unwrap()).unwrap().len();
    assert_eq!((size("big"), size("dos:big")), (0, 40_000));
    let listed = Folder::with("h.po", image).run("disk list h.po");
    let (prodos, dos) = listed.split_once("DOS 3.3 volume 254").unwrap();
    assert!(prodos.starts_with("ProDOS volume /HY") && prodos.contains("BIG"));
    assert_has(dos, "ANSWER: 42");
}

#[test]
fn all_of_a_binary_file_can_be_had_whatever_its_stated_length() {
    let with_length = |length: u16| {
        let mut image = disk::data_disk(&[("GAME", &[b'x'; 1022])]).unwrap();
        image[CATALOG + 13] = 4;
        image[FIRST_LIST - 256 + 2..][..2].copy_from_slice(&length.to_le_bytes());
        Folder::with("g.dsk", image)
    };
    let (status, stated, note) = with_length(10).outcome("disk get g.dsk game --raw", "");
    assert_eq!((status, stated.len()), (0, 10));
    assert_has(&note, "its sectors hold 1020; --whole");
    assert_eq!(
        with_length(10)
            .run("disk get g.dsk game --raw --whole")
            .len(),
        1020
    );
    assert_eq!(
        with_length(9999).run("disk get g.dsk game --raw").len(),
        1020
    );
}

#[test]
fn put_spares_what_is_there() {
    let mut image = sample();
    // A free map that calls every sector free.
    image[VTOC + 0x38..VTOC + 0x38 + 4 * 35].fill(0xFF);
    let folder = Folder::with("a.dsk", image);
    folder.write("data.csv", "1,2\r\n\r\n3,4");
    folder.write("prog.txt", "10 print \"a\"");
    folder.write("long.txt", "X".repeat(100_000));
    folder.write("café.txt", "é");
    assert_has(
        &folder.xval("disk put a.dsk data.csv", "", 0),
        "as a text file",
    );
    assert_has(
        &folder.xval("disk put a.dsk prog.txt", "", 0),
        "as an Applesoft program",
    );
    let before = folder.read("a.dsk");
    for (words, cause) in [
        ("prog.txt big", "--force"),
        ("long.txt", "the disk is full"),
        ("café.txt cafe", "only ASCII"),
        ("prog.txt 1st", "no DOS name"),
    ] {
        assert_has(&folder.refusal(&format!("disk put a.dsk {words}")), cause);
    }
    assert!(folder.read("a.dsk") == before);
    let volume = volume(&before, "dsk").unwrap();
    assert_eq!(
        volume.contents(&volume.entries[1]).unwrap(),
        pattern(40_000)
    );
    assert_eq!(folder.run("disk get a.dsk data"), "1,2\n\n3,4\n");
    folder.run("disk put a.dsk long.txt big --force");
    assert_eq!(folder.run("disk get a.dsk big").len(), 100_001);
    folder.run("disk put a.dsk prog.txt --force --keep-case");
    assert_eq!(folder.run("run a.dsk:PROG"), "a\n");
}

#[test]
fn dos_reads_what_is_put_and_saves_around_it() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.write("data.txt", "20\n22\n");
    folder.write("sum.bas", "10 D$ = CHR$(4): PRINT D$;\"OPEN DATA\": PRINT D$;\"READ DATA\"\n20 INPUT A,B: PRINT D$;\"CLOSE\": PRINT A + B");
    for (name, kind) in [("a.do", "do"), ("a.woz", "woz2"), ("a.nib", "nib")] {
        folder.dos_disk(name, kind);
        folder.run(&format!("disk put {name} data.txt"));
        folder.run(&format!("disk put {name} sum.bas"));
        let typed = "BSAVE MORE,A0,L9000\nRUN SUM\n";
        assert_has(
            &folder.xval(&format!("run --disk {name}"), typed, 0),
            "42\n",
        );
    }
}
