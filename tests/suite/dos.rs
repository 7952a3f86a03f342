//! DOS 3.3, booted on our ROMs.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use xval::cpu::Core;
use xval::disk::Image;
use xval::harness::study::{Listing, ReplayOptions, Rig};
use xval::machine::{Config, DiskActivity, Machine, Rom, Stop};
use xval::stats::Model;

use crate::disk_support::{IMAGE_SIZE, two_img};
use crate::support::{Folder, assert_has};

#[test]
fn a_program_saved_in_each_format_is_there_next_time() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    for (name, kind) in [
        ("a.do", "do"),
        ("b.nib", "nib"),
        ("c.woz", "woz1"),
        ("d.woz", "woz2"),
        ("e.2mg", "2mg -w do"),
    ] {
        folder.dos_disk(name, kind);
        let catalog = folder.xval(
            &format!("run --disk {name}"),
            "10 PRINT 6*7\nSAVE HELLO\nCATALOG\n",
            0,
        );
        assert_has(&catalog, "DISK VOLUME 254\n\n A 002 HELLO");
        assert_has(
            &folder.xval(&format!("run --disk {name}"), "NEW\nLOAD HELLO\nLIST\n", 0),
            "42\n",
        );
        let tokens = folder.a2kit(&format!("get -t atok -f HELLO -d {name}"), "");
        assert_has(
            &String::from_utf8(folder.a2kit("detokenize -t atok", tokens)).unwrap(),
            "PRINT 6 * 7",
        );
    }
}

#[test]
fn text_files_exec_and_errors_work() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    let program = r#"10 D$ = CHR$(4): PRINT D$"OPEN T": PRINT D$"WRITE T"
        20 FOR I = 1 TO 99: PRINT "PRINT "I"*"I: NEXT: PRINT D$"CLOSE"
        30 PRINT D$"OPEN T": PRINT D$"READ T": ONERR GOTO 50
        40 INPUT A$: N = N + 1: GOTO 40
        50 PRINT D$"CLOSE": PRINT N" LINES TO "A$", ERROR "PEEK(222)"#;
    folder.write("text.bas", program);
    assert_eq!(
        folder.xval("run --disk dos.do text.bas", "", 0).trim(),
        "99 LINES TO PRINT 99*99, ERROR 5"
    );
    assert_has(
        &folder.xval("disk get dos.do T", "", 0),
        "PRINT 1*1\nPRINT 2*2\n",
    );
    assert_has(&folder.xval("run --disk dos.do", "EXEC T\n", 0), "9801\n");
    folder.write("fail.bas", r#"10 PRINT CHR$(4)"BLOAD NOTHING""#);
    assert_has(
        &folder.xval("run --disk dos.do fail.bas", "", 1),
        "FILE NOT FOUND",
    );
}

#[test]
fn dos_reports_a_protected_disk_and_an_empty_drive() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    let before = folder.read("dos.do");
    let output = folder.xval(
        "run --disk dos.do --read-only",
        "10 REM\nSAVE A\nCATALOG,D2\n",
        1,
    );
    assert_has(&output, "WRITE PROTECTED");
    assert_has(&output, "I/O ERROR");
    assert_eq!(folder.read("dos.do"), before);
}

#[test]
fn init_makes_a_disk_that_boots() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    for (name, size) in [("new.po", 143_360), ("new.nib", 232_960)] {
        folder.write(name, vec![0; size]);
        folder.xval(
            &format!("run --disk dos.do --disk2 {name}"),
            "10 PRINT \"FRESH\"\nINIT GREETING,D2\n",
            0,
        );
        assert_has(&folder.xval(&format!("run --disk {name}"), "", 0), "FRESH");
    }
}

#[test]
fn a_disk_boots_whatever_volume_init_gave_it() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    let blank = vec![0; IMAGE_SIZE];
    for (name, file) in [
        ("a.dsk", &blank),
        ("b.po", &blank),
        ("c.2mg", &two_img(0, 0x1FE, &blank)),
    ] {
        folder.write(name, file);
        let typed = "10 PRINT \"FRESH\"\nINIT HELLO,V17,D2\n";
        folder.xval(&format!("run --disk dos.do --disk2 {name}"), typed, 0);
        let said = folder.xval(&format!("run --disk {name}"), "SAVE B,V17\nCATALOG\n", 0);
        assert_has(&said, "FRESH");
        assert_has(&said, "DISK VOLUME 017");
    }
}

#[test]
fn a_prodos_disk_gets_the_language_card() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.a2kit("mkdsk -o prodos -v MINE -t po -d p.po", "");
    // A boot sector that stops the motor and starts BASIC.
    let mut image = folder.read("p.po");
    image[..7].copy_from_slice(&[1, 0xAD, 0xE8, 0xC0, 0x4C, 0x00, 0xE0]);
    folder.write("p.po", image);
    folder.dos_disk("dos.do", "do");
    // Machine code that writes to the card, and keeps what it reads back.
    let probe =
        "CALL -151\n300:AD 83 C0 AD 83 C0 A9 2A 8D 00 D0 AD 00 D0 85 06 AD 82 C0 60\n300G\n6\n";
    for (disk, has_card) in [("p.po", true), ("dos.do", false)] {
        let (_, output, errors) = folder.outcome(&format!("run --disk {disk}"), probe);
        assert_eq!(output.contains("0006- 2A"), has_card, "{output}");
        assert_eq!(errors.contains("language card"), has_card);
    }
}

#[test]
fn work_is_on_file_while_the_machine_waits() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    let mut command = folder.command("run --disk dos.do");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"10 REM\nSAVE FIRST\nPRINT 6*7\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "42"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_has(&folder.xval("disk list dos.do", "", 0), "FIRST");
}

#[test]
fn stopping_in_the_middle_of_a_save_leaves_a_readable_image() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    let (blank, keys) = (folder.read("dos.do"), "10 REM\nSAVE A\n");
    let mut machine = Machine::new(&Rom::built_in(), Config::default());
    machine.insert_disk(0, Image::read(&blank, "do").unwrap().disk().clone());
    machine.type_keys(keys);
    while machine.disk_activity() != DiskActivity::Writing {
        assert_eq!(machine.run_for(1000), Stop::CycleLimit);
    }
    folder.write("keys", keys);
    let halfway = machine.cycles() + 5000;
    folder.xval(
        &format!("run --disk dos.do --keys keys --max-cycles {halfway}"),
        "",
        1,
    );
    assert_ne!(folder.read("dos.do"), blank);
    assert_eq!(
        std::fs::read_dir(folder.root()).unwrap().count(),
        2,
        "nothing needed rescue"
    );
}

#[test]
fn the_cores_agree_through_a_save_and_a_load() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    let [reference, fast] = [Core::Reference, Core::Fast].map(|core| {
        let mut machine = Machine::new(
            &Rom::built_in(),
            Config {
                core,
                ..Config::default()
            },
        );
        machine.insert_disk(
            0,
            Image::read(&folder.read("dos.do"), "do")
                .unwrap()
                .disk()
                .clone(),
        );
        machine.type_keys("BSAVE A,A$D000,L$3000\nBLOAD A,A$2000\n");
        assert_eq!(machine.run_for(100_000_000), Stop::WaitingForKey);
        assert_eq!(machine.memory()[0x2000..0x5000], xval::rom::IMAGE[..]);
        machine.state()
    });
    assert!(reference == fast);
}

#[test]
fn the_exported_disk_gives_the_same_summary_as_replay() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("dos.do", "do");
    folder.xval("disk export xval.dsk", "", 0);
    let options = ReplayOptions {
        sources: vec![(Model::Threshold, Listing::replay(Model::Threshold))],
        noise: vec![425.0],
        blocks: 1,
        subjects: 4,
        ..ReplayOptions::default()
    };
    let replay = options.run(&Rig::default(), || ()).unwrap();
    let typed = format!(
        "RUN XVAL THRESHOLD SOURCE,D2\n425\n4\n{}\n",
        replay.block_seeds[0]
    );
    let screen = folder.xval("run --disk dos.do --disk2 xval.dsk --screen", &typed, 0);
    let expected = replay.example.screen.join("\n");
    assert_has(
        &screen,
        expected[expected.find("MEAN FIT").unwrap()..].trim_end(),
    );
}
