; Cold and warm start.

; ---- basic_entries ($E000, $E003)
; The cold start and the warm start. The JMP at $E000 is also how disk systems tell Applesoft from
; Integer BASIC.
; Out:   never returns
#entry $E000
basic_entries:
    jmp cold_start
#entry $E003
    jmp leave_program

#piece
; ---- cold_start
; Sets BASIC up with no program. The hooks stay as they are: a disk system may own them.
; Out:   never returns
; Uses:  CHRGET, CURRENT_LINE, MEMORY_END, OUTPUT_DELAY, PROGRAM_START, TRACING, USR_JUMP,
;        WARM_START_JUMP
cold_start:
    ldx #zero_page_image.end - zero_page_image
.install:
    lda zero_page_image - 1,x
    sta CHRGET - 1,x
    dex
    bne .install
    stx TRACING
    stx MEMORY_END
    stx $0800
    inx
    stx OUTPUT_DELAY
    stx PROGRAM_START
    ldx #2
.jumps:
    lda warm_start_image,x
    sta WARM_START_JUMP,x
    lda usr_image,x
    sta USR_JUMP,x
    dex
    bpl .jumps
    stx CURRENT_LINE + 1
    jsr statement_normal
    jmp size_memory

#piece
; ---- size_memory
; The rest of the cold start. RAM ends at the first page that cannot hold a changed byte.
; Out:   never returns
; Uses:  MEMORY_END, PROGRAM_START
size_memory:
    ldx #$08
    stx PROGRAM_START + 1
    ldy #0
.page:
    inx
    stx MEMORY_END + 1
    cpx #$C0
    beq .sized
    lda (MEMORY_END),y
    eor #$FF
    sta (MEMORY_END),y
    cmp (MEMORY_END),y
    bne .sized
    eor #$FF
    sta (MEMORY_END),y
    bcs .page                   ; always
.sized:
    lda #2
    jsr empty_program
    jsr print_new_line
    jmp prompt

#piece
; ---- warm_start_image, usr_image
; The jumps that a cold start puts in the zero page.
; Out:   never returns
warm_start_image:
    jmp prompt
usr_image:
    jmp illegal_quantity_entry

#piece
; ---- zero_page_image (CHRGET $B1, CHRGOT $B7)
; Fetches the next, or the current, byte of text that is not a space. It runs in the
; zero page, where the operand of its LDA is the text pointer.
; Programs patch it there, so its layout is fixed up to $C1. They put a JMP at $BA and come back
; at $BE, and they zero the distance of the branch at $C0 to be given the spaces too.
; Out:   A; Z set at a colon or 0; carry clear at a digit
; Uses:  A, TEXT_POINTER
#entry $00B1 CHRGET
zero_page_image:
    inc TEXT_POINTER
    bne .current
    inc TEXT_POINTER + 1
#entry $00B7 CHRGOT
.current:
    lda INPUT_BUFFER
    cmp #":"                    ; $BA
    bcs .done
    cmp #" "                    ; $BE
    beq zero_page_image         ; $C0
    eor #"0"                    ; digits become 0 to 9, and nothing else does
    cmp #10
    eor #"0"
.done:
    rts
    byte $80, $4F, $C7, $52     ; RND's seed follows at $C9; its last byte is left as found
.end:
