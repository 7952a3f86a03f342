; The string collector, worked through.
;
; New strings are taken from the top of the free space, and old ones are simply abandoned. When the
; space runs out, the live ones must be packed against HIMEM again. A string's text does not say
; who owns it, or even where it ends: only the descriptors know. And with memory full there is no
; room for a list of them. So each pass surveys every descriptor for the highest string not yet
; moved, and moves that one up. With dots for abandoned text, and | for STRINGS_START:
;
;                    ARRAYS_END                    HIMEM
;     at the start       ..CAT....HORSE..OX.....|
;     after one pass     ..CAT....HORSE.......|OX
;     after two          ..CAT...........|HORSEOX
;     after three        .............|CATHORSEOX      a fourth finds nothing
;
; Invariant: from STRINGS_START up, all is live and packed, and every other live string is below
; it. Since the highest goes first, a move overwrites only abandoned text or the string itself.
;
; So n strings take n passes of n descriptors each, which is why a program with a few thousand can
; seem to hang for minutes.

; ---- collect_strings (GARBAG, $E484)
; Packs the live strings against HIMEM, in the order that they have.
; Out:   STRINGS_START as high as it can be; ARRAY_POINTER at ARRAYS_END
; Uses:  A, X, Y
#entry $E484 GARBAG
collect_strings:
    lda MEMORY_END + 1          ; nothing has been moved yet
    sta STRINGS_START + 1
    lda MEMORY_END
    sta STRINGS_START
.pass:
    jsr survey_strings
    ldy HIGHEST_LENGTH
    beq .done                   ; none is left below the boundary
    lda STRINGS_START           ; lower the boundary by this one's length
    sec
    sbc HIGHEST_LENGTH
    sta STRINGS_START
    bcs .byte
    dec STRINGS_START + 1
.byte:
    dey                         ; the last byte first, since the two places may overlap
    lda (HIGHEST_STRING),y
    sta (STRINGS_START),y
    tya
    bne .byte
    ldy HIGHEST_OFFSET          ; tell its one owner where it now is
    lda STRINGS_START
    sta (HIGHEST_OWNER),y
    iny
    lda STRINGS_START + 1
    sta (HIGHEST_OWNER),y
    bne .pass                   ; always: no string is in page 0
.done:
    rts

#piece
; ---- survey_strings
; Finds the highest string that lies between the arrays and STRINGS_START.
; Out:   HIGHEST_LENGTH, 0 if there is none; HIGHEST_STRING, HIGHEST_OWNER, HIGHEST_OFFSET
; Uses:  A, X, Y, ARRAY_POINTER, SURVEY_END
survey_strings:
    lda ARRAYS_END              ; text below this is in the program, and stays there
    sta HIGHEST_STRING
    lda ARRAYS_END + 1
    sta HIGHEST_STRING + 1
    ldx #0
    stx HIGHEST_LENGTH          ; none found so far
    stx SURVEY_END + 1
    lda TEMPORARIES_END         ; first the temporaries, in page 0
    sta SURVEY_END
    lda #TEMPORARIES
    jsr survey_descriptors
    lda VARIABLES_START         ; then the simple variables
    ldx VARIABLES_START + 1
.variable:
    sta ARRAY_POINTER
    stx ARRAY_POINTER + 1
    cpx ARRAYS_START + 1        ; they end where the arrays begin
    bcc .simple
    cmp ARRAYS_START
    bcs .arrays
.simple:
    jsr holds_strings
    bpl .next
    ldy #4                      ; the descriptor follows the name's two bytes
    jsr survey_descriptor
.next:
    ldx ARRAY_POINTER + 1
    lda ARRAY_POINTER
    clc
    adc #VARIABLE_SIZE
    bcc .variable
    inx
    bcs .variable               ; always
.arrays:
    jmp survey_arrays           ; and last the arrays

#piece
; ---- survey_arrays
; The rest of survey_strings.
; In:    X:A the first array
; Uses:  A, X, Y, SURVEY_END
survey_arrays:
    jsr point_at_array
    bcs holds_strings.done
    jsr find_array_end          ; which is where the next one begins
    sta SURVEY_END
    stx SURVEY_END + 1
    jsr holds_strings
    bpl .next                   ; an array of numbers is passed at a stride
    jsr find_first_element
    jsr survey_descriptors
.next:
    lda SURVEY_END
    ldx SURVEY_END + 1
    bne survey_arrays           ; always

; ---- holds_strings
; Tells the type of the variable or array at ARRAY_POINTER.
; Out:   N set if its name is a string's
; Uses:  A, Y
holds_strings:
    ldy #0
    lda (ARRAY_POINTER),y
    eor #$80                    ; a string's first byte has bit 7 clear,
    iny
    and (ARRAY_POINTER),y       ; and its second has it set
.done:
    rts

#piece
; ---- survey_descriptors
; Surveys a row of descriptors, up to SURVEY_END.
; In:    X:A the first
; Uses:  A, X, Y, ARRAY_POINTER
survey_descriptors:
    stx ARRAY_POINTER + 1
.next:
    sta ARRAY_POINTER
    cmp SURVEY_END
    bne .survey
    ldx ARRAY_POINTER + 1
    cpx SURVEY_END + 1
    beq survey_descriptor.done
.survey:
    ldy #2
    jsr survey_descriptor
    lda ARRAY_POINTER
    clc
    adc #3
    bcc .next
    inc ARRAY_POINTER + 1
    bcs .next                   ; always

; ---- survey_descriptor
; Notes a string if it is the highest so far. The page alone rules most of them out.
; In:    Y the offset from ARRAY_POINTER of the descriptor's last byte
; Uses:  A, X, Y, HIGHEST_LENGTH, HIGHEST_OFFSET, HIGHEST_OWNER, HIGHEST_STRING
survey_descriptor:
    lda (ARRAY_POINTER),y       ; the string's page
    cmp HIGHEST_STRING + 1
    bcc .done                   ; below the best so far
    tax
    dey
    lda (ARRAY_POINTER),y       ; X:A = its address
    cpx STRINGS_START + 1       ; at or above the boundary, it has been moved
    bcc .not_moved
    bne .done
    cmp STRINGS_START
    bcs .done
.not_moved:
    cpx HIGHEST_STRING + 1      ; in the best one's page, the low byte decides
    bne .higher
    cmp HIGHEST_STRING
    bcc .done
.higher:
    dey
    lda (ARRAY_POINTER),y       ; its length
    beq .done                   ; an empty string has no text, whatever its address
    sta HIGHEST_LENGTH          ; a new best: note it,
    iny
    lda (ARRAY_POINTER),y
    sta HIGHEST_STRING
    stx HIGHEST_STRING + 1
    sty HIGHEST_OFFSET          ; and where its owner keeps that address
    lda ARRAY_POINTER
    sta HIGHEST_OWNER
    lda ARRAY_POINTER + 1
    sta HIGHEST_OWNER + 1
.done:
    rts
