; Power-on, the Reset key and the search for a disk.

RESET_CHECK_KEY = $A5

; ---- reset (RESET, $FA62)
; Puts the console in order, then follows the reset vector if it is valid.
; Uses:  A, X, Y
#entry $FA62 RESET
reset:
    jsr reset_console
    sta KEYBOARD_STROBE
    sta RELEASE_CARD_ROM
    bit ANNUNCIATORS + 7        ; 3 and 2 on, 1 and 0 off; 80-column cards follow number 0
    bit ANNUNCIATORS + 5
    bit ANNUNCIATORS + 2
    bit ANNUNCIATORS
    jsr print_bell
    lda RESET_CHECK
    eor RESET_VECTOR + 1
    cmp #RESET_CHECK_KEY
    bne power_on
    lda #>BASIC_COLD_ENTRY
    eor RESET_VECTOR + 1
    ora RESET_VECTOR
    beq .start_basic
    jmp (RESET_VECTOR)
.start_basic:                   ; the next Reset must keep the program
    lda #<BASIC_WARM_ENTRY
    sta RESET_VECTOR
    jmp BASIC_COLD_ENTRY

#piece
; ---- power_on (PWRUP, $FAA6)
; Shows the banner and sets the page 3 vectors, then boots the highest slot with a disk controller,
; or else BASIC. The banner is stored, not printed, so that it is in no output.
; Uses:  A, X, Y, SLOT_POINTER
#entry $FAA6 PWRUP
power_on:
    jsr clear_window
    ldy #5
.byte:
    lda banner - 1,y
    sta TEXT_PAGE + 18 - 1,y
    lda first_vectors - 1,y
    sta BREAK_VECTOR - 1,y
    dey
    bne .byte
    sty SLOT_POINTER
    ldx #$C8
.slot:
    dex
    cpx #$C0
    beq reset.start_basic
    stx SLOT_POINTER + 1
    ldy #7
.signature:
    lda disk_signature - 1,y
    eor (SLOT_POINTER),y
    bne .slot
    dey
    dey
    bpl .signature
    jmp (SLOT_POINTER)

#piece
; ---- banner
; For the middle of the top row. It is as long as first_vectors, so that one loop copies both.
banner:
    #d40 "XVAL " | 0x8080808080

#piece
; ---- first_vectors
; BREAK_VECTOR, RESET_VECTOR and RESET_CHECK at power-on.
first_vectors:
    word report_break, BASIC_COLD_ENTRY
    byte (BASIC_COLD_ENTRY >> 8) ^ RESET_CHECK_KEY

#piece
; ---- disk_signature
; Bytes 1 to 7 of a disk controller's ROM. Only the odd ones count.
disk_signature:
    byte $20, 0, $00, 0, $03, 0, $3C

#piece
; ---- reset_console
; Makes the keyboard and a plain text screen the devices.
; Out:   carry clear
; Uses:  A, X, Y
reset_console:
    cld
    jsr use_keyboard
    jsr use_screen
    jsr set_normal_video
    jmp reset_display

#piece
; ---- validate_reset_vector (SETPWRC, $FB6F)
; Marks the reset vector as one to follow.
; Uses:  A
#entry $FB6F SETPWRC
validate_reset_vector:
    lda #RESET_CHECK_KEY
    eor RESET_VECTOR + 1
    sta RESET_CHECK
    rts
