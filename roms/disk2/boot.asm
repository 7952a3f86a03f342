; The boot ROM of a Disk II controller in slot 6.
;
; It reads track 0, sector 0 to $0800 and runs it. Boot sectors then call back for
; more, so the cells, the table and two addresses below are fixed. A nibble arrives
; every 32 cycles, which bounds the work between two reads of the latch.

DESTINATION   = $26     ; 2 bytes
SLOT_TIMES_16 = $2B
SCRATCH       = $3C
WANTED_SECTOR = $3D
SEEN_TRACK    = $40
WANTED_TRACK  = $41
LOW_BITS      = $0300   ; 86 values, each with the low two bits of three bytes
NIBBLE_VALUES = $02D6   ; indexed by a nibble, $96 to $FF
BOOT_SECTOR   = $0800   ; its first byte is the number of sectors to load

PHASE_OFF     = $C0E0
PHASE_ON      = $C0E1
MOTOR_ON      = $C0E9
DRIVE_1       = $C0EA
LATCH         = $C0EC
READ_MODE     = $C0EE
DELAY         = $FCA8

; ---- boot ($C600)
; Starts the drive, builds the table, finds track 0 and loads the boot sector.
; Uses:  A, X, Y, DESTINATION, SCRATCH, SLOT_TIMES_16, WANTED_SECTOR, WANTED_TRACK
#at $C600
boot:
    bit $20                     ; these four operands are the controller's signature
    lda #$00
    bit $03
    sta SCRATCH
    sta WANTED_TRACK
    sta WANTED_SECTOR
    sta DESTINATION
    ldx #>BOOT_SECTOR
    stx DESTINATION + 1
    ldx #$60
    stx SLOT_TIMES_16
    bit DRIVE_1
    bit READ_MODE
    bit MOTOR_ON

    ldx #63                     ; number the valid nibbles, from the top down
    ldy #$FF
.nibble:
    sty SCRATCH
    tya
    lsr
    and SCRATCH
    and #%0011_1111
    beq .invalid                ; it needs two adjacent ones below the top bit
    tya
    lsr
    ora SCRATCH                 ; now a zero marks each pair of adjacent zeros
    sta SCRATCH
    inc SCRATCH
    ora SCRATCH                 ; fill the lowest: one pair is allowed
    cmp #$FF
    bne .invalid
    txa
    sta NIBBLE_VALUES,y
    dex
.invalid:
    dey
    bmi .nibble

    ldy #80                     ; nothing senses track 0, so step out further than the head can be
.half_track:
    tya
    and #%11
    asl
    tax
    lda PHASE_ON,x
    lda #80
    jsr DELAY
    lda PHASE_OFF,x
    dey
    bpl .half_track
    bmi load_sectors            ; always

#piece
; ---- load_sectors ($C65C)
; Reads sectors to successive pages until WANTED_SECTOR reaches the boot sector's count, then runs
; it.
; In:    DESTINATION, WANTED_SECTOR, WANTED_TRACK
; Out:   A = WANTED_SECTOR, X = $60, Y = 0
; Uses:  A, X, Y
#at $C65C
load_sectors:
    jmp load_next_sector

; ProDOS copies this ROM from $C65E or $C663 on, patches it from $C666 on, and calls
; the copy with a status byte pushed. So both starts lead straight back here.
    byte SCRATCH                ; from $C65E, the JMP's last byte and this read as a harmless DEC
    nop
    nop
    nop
#at $C663
    jmp read_sector_for_prodos

; ---- read_sector, read_sector_for_prodos
; Reads one sector, and tries for ever.
; In:    DESTINATION, WANTED_SECTOR, WANTED_TRACK
; Out:   SEEN_TRACK; X = $60, Y = 0, carry clear
; Uses:  A, X, Y, SCRATCH, LOW_BITS
read_sector_for_prodos:
    pla
read_sector:
    jsr read_field_mark
    eor #$96
    bne read_sector
    ldy #3
.number:                        ; volume, track and sector: the odd bits, then the even
    jsr read_nibble
    sec
    rol
    sta SCRATCH
    jsr read_nibble
    and SCRATCH
    pha
    dey
    bne .number
    pla
    tay
    pla
    tax
    pla
    stx SEEN_TRACK
    cpx WANTED_TRACK
    bne read_sector
    cpy WANTED_SECTOR
    bne read_sector

    jsr read_field_mark
    eor #$AD                    ; leaves A at 0, to start the running XOR
    bne read_sector
    ldy #-86
.low_bits:
    ldx LATCH
    bpl .low_bits
    eor NIBBLE_VALUES,x
    sta LOW_BITS + 86 - 256,y
    iny
    bne .low_bits
.high_bits:
    ldx LATCH
    bpl .high_bits
    eor NIBBLE_VALUES,x
    sta (DESTINATION),y
    iny
    bne .high_bits
.checksum:
    ldx LATCH
    bpl .checksum
    cmp NIBBLE_VALUES,x
    bne read_sector

.third:                         ; each pass over LOW_BITS completes a third of the bytes
    ldx #-86
.join:
    lda (DESTINATION),y
    lsr LOW_BITS + 86 - 256,x
    rol
    lsr LOW_BITS + 86 - 256,x
    rol                         ; six bits and two: the carry comes out clear
    sta (DESTINATION),y
    iny
    beq .done
    inx
    bne .join
    beq .third
.done:
    ldx #$60
    rts

; ---- read_field_mark, read_nibble
; Returns the nibble after the next $D5 $AA, or just the next nibble.
; Out:   A
; Uses:  A
read_field_mark:
    jsr read_nibble
.first:
    cmp #$D5
    bne read_field_mark
    jsr read_nibble
    cmp #$AA
    bne .first                  ; else falls through
read_nibble:
    lda LATCH
    bpl read_nibble
    rts

; ---- load_next_sector
; The loop of load_sectors.
; Uses:  A, X, Y, DESTINATION, WANTED_SECTOR
load_next_sector:
    jsr read_sector
    inc WANTED_SECTOR
    inc DESTINATION + 1
    lda WANTED_SECTOR
    cmp BOOT_SECTOR
    bcc load_next_sector
    jmp BOOT_SECTOR + 1

#piece
; ---- driver_offset
; Any other value would tell ProDOS that the card has a driver of its own.
#at $C6FF
driver_offset:
    byte 0
