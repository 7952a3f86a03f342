; Power-on, the Reset key and the search for a disk.

BASIC_COLD_ENTRY = $E000
BASIC_WARM_ENTRY = $E003
RESET_CHECK_KEY  = $A5

; ---- reset (RESET, $FA62)
; Puts the console in order, then follows the reset vector if it is valid.
#entry $FA62 RESET
reset:
    jsr reset_console
    sta KEYBOARD_STROBE
    sta RELEASE_CARD_ROM
    bit ANNUNCIATORS + 7    ; 3 and 2 on, 1 and 0 off; 80-column cards follow number 0
    bit ANNUNCIATORS + 5
    bit ANNUNCIATORS + 2
    bit ANNUNCIATORS
    jsr print_bell
    lda RESET_CHECK
    eor RESET_VECTOR+1
    cmp #RESET_CHECK_KEY
    bne power_on
    lda #>BASIC_COLD_ENTRY
    eor RESET_VECTOR+1
    ora RESET_VECTOR
    beq start_basic_once
    jmp (RESET_VECTOR)
start_basic_once:           ; the next Reset must keep the program
    lda #<BASIC_WARM_ENTRY
    sta RESET_VECTOR
    jmp BASIC_COLD_ENTRY

; ---- power_on (PWRUP, $FAA6)
; Shows the banner and sets the page 3 vectors, then boots the highest slot with a disk controller, or else BASIC.
#piece
#entry $FAA6 PWRUP
power_on:
    jsr clear_window
    jsr show_banner
    ldy #RESET_CHECK - BREAK_VECTOR + 1
.vector:
    lda first_vectors - 1,y
    sta BREAK_VECTOR - 1,y
    dey
    bne .vector
    sty SLOT_POINTER
    ldx #$C8
.slot:
    dex
    cpx #$C0
    beq start_basic_once
    stx SLOT_POINTER+1
    ldy #7
.signature:
    lda disk_signature - 1,y
    eor (SLOT_POINTER),y
    bne .slot
    dey
    dey
    bpl .signature
    jmp (SLOT_POINTER)

; ---- show_banner
; Writes the name in the middle of the top row. It is stored, not printed, so that it is in no output.
; Uses:  A, Y
#piece
show_banner:
    ldy #.end - .text
.letter:
    lda .text - 1,y
    sta $0400 + (40 - (.end - .text)) / 2 - 1,y
    dey
    bne .letter
    rts
.text:
    #d32 "XVAL" | 0x80808080
.end:

#piece
first_vectors:
    word report_break, BASIC_COLD_ENTRY
    byte (BASIC_COLD_ENTRY >> 8) ^ RESET_CHECK_KEY

; Bytes 1 to 7 of a disk controller's ROM. Only the odd ones count.
#piece
disk_signature:
    byte $20, 0, $00, 0, $03, 0, $3C

; ---- reset_console
; Makes the keyboard and a plain text screen the devices.
; Uses:  A, X, Y, MONITOR_TEMP
#piece
reset_console:
    cld
    jsr use_keyboard
    jsr use_screen
    jsr set_normal_video
    jmp reset_display

; ---- validate_reset_vector (SETPWRC, $FB6F)
; Marks the reset vector as one to follow.
; Uses:  A
#piece
#entry $FB6F SETPWRC
validate_reset_vector:
    lda #RESET_CHECK_KEY
    eor RESET_VECTOR+1
    sta RESET_CHECK
    rts
